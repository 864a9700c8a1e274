"""Shows the state of a Python object as components and fields.

The harness needs a fixed schema, and Python has none. So the schema is planned once, from the values and the
annotations that the state has after set-up. The object becomes a global component, and each list or dict in it a
component with an entity for each item. Whatever later does not fit the plan, such as a new attribute or a float where
an int was, is spelled out in its component's field "(other)". So nothing is ever left out in silence.
"""

import array
import collections
import ctypes
import functools
import itertools
import typing
from collections.abc import Sequence
from typing import Any

from . import _native
from ._native import Column, Error, c, encoded
from ._spelling import class_of, SEQUENCES, Entry, Speller, is_array, is_atom, layout_of, numpy, shown_attributes

_DEPTH_MAX = 8
_NAMED_KEYS_MAX = 64  # A dict with more keys is a table.
_FIELDS_MAX = 2000  # Beyond so many in a component, objects are spelled out.
_INHERITED = object()  # In place of a value whose holder has been spelled out already.
_ABSENT = object()
_SIZE_CODE = "Q" if ctypes.sizeof(ctypes.c_size_t) == 8 else "I"
_NUMBER_FORMS = {bool: (_native.BOOL, "B"), int: (_native.I64, "q"), float: (_native.F64, "d")}
_ARRAY_TYPES = {
    **dict(zip("int8 uint8 int16 uint16 int32 uint32 int64 uint64".split(), range(_native.I8, _native.F32))),
    **{"bool": _native.BOOL, "float32": _native.F32, "float64": _native.F64},
}


@functools.cache
def _number_kind(cls: type) -> type | None:
    if cls in _NUMBER_FORMS:
        return cls
    if numpy() is not None and issubclass(cls, numpy().generic) and (dtype := numpy().dtype(cls)).itemsize <= 8:
        return {"b": bool, "i": int, "u": int, "f": float}.get(dtype.kind)
    return None


def _packed(kind: type, values: Sequence[Any]) -> "array.array[Any] | None":
    """None unless every value is a number that this kind holds exactly."""
    kinds = {_number_kind(cls) for cls in set(map(type, values))}
    if kind is float and int in kinds and all(abs(each) <= 2**53 for each in values if _is_integer(each)):
        kinds.remove(int)
    if not kinds <= {kind}:
        return None
    try:
        return array.array(_NUMBER_FORMS[kind][1], map(bool, values) if kind is bool else values)
    except OverflowError:
        return None


def _is_integer(value: object) -> bool:
    return _number_kind(class_of(value)) is int


def _common_kind(values: Sequence[Any], hint: Any) -> type | None:
    kinds = {_number_kind(cls) for cls in set(map(type, values))}
    if hint in (bool, int, float):
        kinds.add(hint)
    return float if kinds == {int, float} else kinds.pop() if len(kinds) == 1 else None


def _is_bare(value: object, kinds: Any) -> bool:
    """Whether it is such a container, and has no attributes besides."""
    return isinstance(value, kinds) and not getattr(value, "__dict__", None)


def _is_unordered_dict(value: object) -> bool:
    return _is_bare(value, dict) and not isinstance(value, collections.OrderedDict)


class _Rows:
    """The columns of one component, as they are gathered."""

    def __init__(self, component: str, ids: Sequence[int] | None, labels: dict[int, str]) -> None:
        self.columns: list[Column] = []
        self.others: dict[int, list[str]] = {}
        self._component = component
        self._ids = ids
        self._labels = labels
        self._buffers: list[Any] = []  # What the columns point into.

    def spell(self, row: int, name: str, value: object) -> str:
        holder = self._component if self._ids is None else f"{self._component}[{self._ids[row]}]"
        return Speller(self._labels).spell(value, f"{holder}.{name}" if name else holder)

    def add_misfit(self, row: int, name: str, value: object) -> None:
        if value is not _INHERITED:
            text = "absent" if value is _ABSENT else self.spell(row, name, value)
            self.others.setdefault(row, []).append(f"{name}={text}" if name else text)

    def add_fixed(self, items: "array.array[Any]", words: int = 1) -> None:
        self._buffers.append(items)
        self.columns.append(Column(items.buffer_info()[0], items.itemsize * words))

    def add_variable(self, chunks: Sequence[Any], item_bytes: int) -> None:
        data = b"".join(chunks)
        self._buffers.append(data)
        address = ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p).value or 0
        sizes = [memoryview(chunk).nbytes for chunk in chunks]
        spans = zip(itertools.accumulate(sizes, initial=address), (size // item_bytes for size in sizes))
        self.add_fixed(array.array(_SIZE_CODE, itertools.chain.from_iterable(spans)), 2)


class _Node:
    """A part of the plan. Its `name` is its path within the component."""

    def __init__(self, name: str) -> None:
        self.name = name

    def fields(self) -> list[tuple[str, int, int, int]]:
        """The name, type, count and flags of each field, in the order in which `gather` adds their columns."""
        return []

    def claim(self, value: Any, showing: "_Showing") -> None:
        """Labels the objects of a global component, and finds its tables."""

    def gather(self, values: list[Any], rows: _Rows) -> None:
        raise NotImplementedError


class _Local(_Node):
    def fields(self) -> list[tuple[str, int, int, int]]:
        return [(self.name, _native.BYTES, _native.VARIABLE, _native.LOCAL)]

    def gather(self, values: list[Any], rows: _Rows) -> None:
        rows.columns.append(Column())


class _Number(_Node):
    def __init__(self, name: str, kind: type) -> None:
        super().__init__(name)
        self._kind = kind

    def fields(self) -> list[tuple[str, int, int, int]]:
        return [(self.name, _NUMBER_FORMS[self._kind][0], 1, 0)]

    def gather(self, values: list[Any], rows: _Rows) -> None:
        items = _packed(self._kind, values)
        if items is None:
            items = array.array(_NUMBER_FORMS[self._kind][1])
            for row, value in enumerate(values):
                item = _packed(self._kind, [value])
                items.extend([0] if item is None else item)
                if item is None:
                    rows.add_misfit(row, self.name, value)
        rows.add_fixed(items)


class _Items(_Node):
    """A field whose length varies. `to_items` gives a value's buffer, or None if the value does not fit."""

    def __init__(self, name: str, item_type: int, item_bytes: int, to_items: typing.Callable[[Any], Any]) -> None:
        super().__init__(name)
        self._type = item_type
        self._item_bytes = item_bytes
        self._to_items = to_items

    def fields(self) -> list[tuple[str, int, int, int]]:
        return [(self.name, self._type, _native.VARIABLE, 0)]

    def gather(self, values: list[Any], rows: _Rows) -> None:
        chunks = list(map(self._to_items, values))
        for row, chunk in enumerate(chunks):
            if chunk is None:
                chunks[row] = b""
                rows.add_misfit(row, self.name, values[row])
        rows.add_variable(chunks, self._item_bytes)


class _Array(_Items):
    def __init__(self, name: str, sample: Any) -> None:
        super().__init__(name, _ARRAY_TYPES[str(sample.dtype)], sample.itemsize, self._flat)
        self._dtype = sample.dtype
        self._is_flat = sample.ndim == 1

    def _fits(self, value: Any) -> bool:
        return type(value) is numpy().ndarray and value.dtype == self._dtype and (value.ndim == 1 or not self._is_flat)

    def _flat(self, value: Any) -> Any:
        return value.ravel() if self._fits(value) else None

    def fields(self) -> list[tuple[str, int, int, int]]:
        return super().fields() + ([] if self._is_flat else [(self.name + ".shape", _native.I64, _native.VARIABLE, 0)])

    def gather(self, values: list[Any], rows: _Rows) -> None:
        super().gather(values, rows)
        if not self._is_flat:
            rows.add_variable([array.array("q", value.shape if self._fits(value) else ()) for value in values], 8)


class _Spelled(_Node):
    def fields(self) -> list[tuple[str, int, int, int]]:
        return [(self.name, _native.TEXT, _native.VARIABLE, 0)]

    def gather(self, values: list[Any], rows: _Rows) -> None:
        texts = [
            "" if value is _INHERITED else "absent" if value is _ABSENT else rows.spell(row, self.name, value)
            for row, value in enumerate(values)
        ]
        rows.add_variable(list(map(encoded, texts)), 1)


class _Record(_Node):
    """An object of one class; or, if that is dict, one whose keys are names."""

    def __init__(self, name: str, cls: type, members: dict[str, _Node]) -> None:
        super().__init__(name)
        self._class = cls
        self._members = members

    def fields(self) -> list[tuple[str, int, int, int]]:
        return [field for member in self._members.values() for field in member.fields()]

    def _contents(self, value: Any) -> dict[Any, Any] | None:
        if self._class is dict:
            return value if _is_unordered_dict(value) else None
        return shown_attributes(value) if type(value) is self._class else None

    def claim(self, value: Any, showing: "_Showing") -> None:
        if (contents := self._contents(value)) is not None:
            showing.label(value, self.name or "self")
            for key, member in self._members.items():
                member.claim(contents.get(key), showing)

    def gather(self, values: list[Any], rows: _Rows) -> None:
        records = list(map(self._contents, values))
        for row, record in enumerate(records):
            if record is None:
                rows.add_misfit(row, self.name, values[row])
            elif not record.keys() <= self._members.keys():
                extra = {key: value for key, value in record.items() if key not in self._members}
                rows.add_misfit(row, _joined(self.name, "+"), extra)
        for key, member in self._members.items():
            member.gather([_INHERITED if record is None else record.get(key, _ABSENT) for record in records], rows)


class _Component:
    def __init__(self, schema: int, name: str, flags: int, plan: _Node) -> None:
        self.name = name
        self.plan = plan
        self._handle = c.declare_component(schema, encoded(name), flags)
        for field, *form in [*plan.fields(), ("(other)", _native.TEXT, _native.VARIABLE, 0)]:
            c.declare_field(schema, self._handle, encoded(field), *form)

    def show(self, state: int, ids: Sequence[int] | None, values: list[Any], labels: dict[int, str]) -> None:
        rows = _Rows(self.name, ids, labels)
        self.plan.gather(values, rows)
        rows.add_variable([encoded(", ".join(rows.others.get(row, ()))) for row in range(len(values))], 1)
        id_words = array.array("Q", ids or [0])
        table = _native.Table(
            component=self._handle,
            rows=len(values),
            columns=(Column * len(rows.columns))(*rows.columns),
            column_count=len(rows.columns),
            ids=id_words.buffer_info()[0],
        )
        c.put_table(state, table)


def _has_ids_as_keys(mapping: dict[Any, Any]) -> bool:
    return all(_is_integer(key) and 0 <= key < 2**64 for key in mapping)


class _Table(_Node):
    """A list or dict of a global component. An entity's id is its index, or its key if those are numbers."""

    def __init__(self, name: str, is_dict: bool, component: _Component) -> None:
        super().__init__(name)
        self._is_dict = is_dict
        self._component = component

    def _fits(self, value: object) -> bool:
        return _is_unordered_dict(value) if self._is_dict else _is_bare(value, SEQUENCES)

    def claim(self, value: Any, showing: "_Showing") -> None:
        if not self._fits(value):
            return
        if self._is_dict and not _has_ids_as_keys(value):
            keys = sorted(value, key=lambda key: Speller(showing.labels).spell(key, self.name))
            showing.tables.append((self._component, range(len(keys)), [Entry(key, value[key]) for key in keys]))
            return
        ids = sorted(value) if self._is_dict else range(len(value))
        items = [value[key] for key in ids] if self._is_dict else list(value)
        for key, item in zip(ids, items):
            showing.label(item, f"{self.name}[{key}]")
        showing.tables.append((self._component, ids, items))

    def gather(self, values: list[Any], rows: _Rows) -> None:
        if not self._fits(values[0]):
            rows.add_misfit(0, self.name, values[0])


class _Showing:
    def __init__(self) -> None:
        self.labels: dict[int, str] = {}
        self.tables: list[tuple[_Component, Sequence[int], list[Any]]] = []

    def label(self, value: object, name: str) -> None:
        """Other objects then refer to this one by its name, and do not spell it out again."""
        layout = layout_of(class_of(value))
        if layout.is_plain and not layout.is_frozen:
            self.labels.setdefault(id(value), name)


def _joined(holder: str, name: str) -> str:
    return f"{holder}.{name}" if holder else name


def _hints_of(cls: type) -> dict[str, Any]:
    try:
        return typing.get_type_hints(cls)
    except Exception:  # An annotation is any expression, and may name what only a type checker imports.
        return {}


def _is_record_class(cls: Any) -> bool:
    if not isinstance(cls, type) or typing.get_origin(cls) is not None or cls in (object, Any):
        return False
    is_named_tuple = issubclass(cls, tuple) and hasattr(cls, "_fields")
    return is_named_tuple or (layout_of(cls).is_plain and not layout_of(cls).reduces_itself)


class _Planner:
    """Plans one component. Each method gets the values that one place holds in all its rows, and its annotation."""

    def __init__(self, schema: int, is_global: bool, planned: set[int]) -> None:
        self._schema = schema
        self._is_global = is_global
        self._planned = planned
        self._holders: list[type] = []
        self._fields = 0

    def plan(self, name: str, samples: list[Any], hint: Any) -> _Node:
        self._fields += 1
        classes = set(map(type, samples)) or {typing.get_origin(hint) or hint}
        cls = classes.pop() if len(classes) == 1 else None
        leaf = name or "value"
        if kind := _common_kind(samples, hint):
            return _Number(leaf, kind)
        if cls is str:
            return _Items(leaf, _native.TEXT, 1, lambda value: encoded(value) if type(value) is str else None)
        if cls in (bytes, bytearray):
            return _Items(leaf, _native.BYTES, 1, lambda value: value if type(value) is cls else None)
        if samples and is_array(samples[0]) and str(samples[0].dtype) in _ARRAY_TYPES:
            return _Array(leaf, samples[0])
        has_room = len(self._holders) < _DEPTH_MAX and self._fields < _FIELDS_MAX
        node = self._plan_holder(name, cls, samples, hint) if has_room and isinstance(cls, type) else None
        return node or _Spelled(leaf)

    def _plan_holder(self, name: str, cls: type, samples: list[Any], hint: Any) -> _Node | None:
        item_hint = next((each for each in reversed(typing.get_args(hint)) if each is not ...), None)
        if _is_record_class(cls):
            is_reference = cls in self._holders and not self._is_global
            is_reference |= bool(name) and any(id(sample) in self._planned for sample in samples)
            return None if is_reference else self._plan_record(name, cls, samples)
        if issubclass(cls, (*SEQUENCES, array.array)):
            items = [item for sample in samples for item in sample]
            if kind := _common_kind(items, item_hint):
                return self._plan_numbers(name or "value", kind)
            return self._plan_table(name, False, items, item_hint)
        if not issubclass(cls, dict) or not samples or not _is_unordered_dict(samples[0]):
            return None
        keys = {key for sample in samples for key in sample}
        if 0 < len(keys) <= _NAMED_KEYS_MAX and all(isinstance(key, str) and key.isidentifier() for key in keys):
            return self._plan_members(name, dict, samples, dict.fromkeys(keys, item_hint))
        key_hint = next(iter(typing.get_args(hint)), int)
        has_ids = _has_ids_as_keys(samples[0]) and key_hint is int
        return self._plan_table(name, True, list(samples[0].values()) if has_ids else [], has_ids and item_hint)

    @staticmethod
    def _plan_numbers(name: str, kind: type) -> _Node:
        def to_items(value: Any) -> Any:
            return _packed(kind, value) if _is_bare(value, (*SEQUENCES, array.array)) else None

        return _Items(name, _NUMBER_FORMS[kind][0], 1 if kind is bool else 8, to_items)

    def _plan_record(self, name: str, cls: type, samples: list[Any]) -> _Node:
        if not layout_of(cls).is_frozen:
            self._planned.update(map(id, samples))
        records = list(map(shown_attributes, samples))
        hints = {key: hint for key, hint in _hints_of(cls).items() if typing.get_origin(hint) is not typing.ClassVar}
        if samples:
            hints = {key: hints.get(key) for record in records for key in record}
        return self._plan_members(name, cls, records, hints)

    def _plan_members(self, name: str, cls: type, records: list[Any], hints: dict[str, Any]) -> _Node:
        local = layout_of(cls).local
        members: dict[str, _Node] = {key: _Local(_joined(name, key)) for key in local}
        self._holders.append(cls)
        for key in sorted(hints.keys() - local):
            members[key] = self.plan(_joined(name, key), [each[key] for each in records if key in each], hints[key])
        self._holders.pop()
        return _Record(name, cls, dict(sorted(members.items())))

    def _plan_table(self, name: str, is_dict: bool, items: list[Any], hint: Any) -> _Node | None:
        if not self._is_global:
            return None
        name = name or "items"
        self._planned.update(id(item) for item in items if not is_atom(item) and not isinstance(item, tuple))
        plan = _Planner(self._schema, False, self._planned).plan("", items, hint)
        return _Table(name, is_dict, _Component(self._schema, name, 0, plan))


class Reflection:
    """Declares the schema of a simulation, and then shows its state."""

    def __init__(self, schema: int, simulation: object) -> None:
        state = self._state_of(simulation)
        name = type(state if _is_record_class(type(state)) else simulation).__name__
        plan = _Planner(schema, True, set()).plan("", [state], None)
        self._root = _Component(schema, name.lstrip("_"), _native.GLOBAL, plan)

    @staticmethod
    def _state_of(simulation: Any) -> object:
        if not callable(getattr(type(simulation), "show", None)):
            return simulation
        state = simulation.show()
        if state is None:
            raise Error(f"{type(simulation).__name__}.show() must return the state to compare, but it returned None")
        return state

    def show(self, handle: int, simulation: object) -> None:
        """Raises an Error if some part cannot be shown."""
        state = self._state_of(simulation)
        showing = _Showing()
        try:
            self._root.plan.claim(state, showing)
            self._root.show(handle, None, [state], showing.labels)
            for component, ids, items in showing.tables:
                if items:
                    component.show(handle, ids, items, showing.labels)
        except RecursionError:
            raise Error("the state is nested too deeply to be shown; keep linked objects in a list too") from None
