"""Spells any value as text that is the same in every process: without addresses, and with sets in order."""

import array
import collections
import copyreg
import enum
import functools
import hashlib
import marshal
import random
import sys
import types
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ._native import Error

ITEMS_SPELLED_MAX = 64  # A longer array is spelled as a digest.
SEQUENCES = (list, tuple, collections.deque)


class NotState:
    """A part of sametick that a simulation may hold on to."""


class Unshowable(Error):
    """An object hides its contents even from pickle."""

    def __init__(self, value: object) -> None:
        self.kind = type(value).__qualname__
        self.path = ""

    def __str__(self) -> str:
        return (
            f"`{self.path}` is a {self.kind}, whose state cannot be shown. If it does not affect the simulation, name "
            'its attribute in the class: sametick_local = ("name",). Otherwise return its state from a show() method'
        )


class Entry(NamedTuple):
    """An item of a dict, as one value."""

    key: object
    value: object


def numpy() -> Any:
    """The module, if the program has imported it. If not, nothing can be an array."""
    return sys.modules.get("numpy")


def class_of(value: object) -> Any:
    """Not value.__class__, which a proxy may forge."""
    return type(value)


def is_array(value: object) -> bool:
    return (module := numpy()) is not None and isinstance(value, module.ndarray)


def is_atom(value: object) -> bool:
    """Whether it cannot change, and holds nothing that can."""
    if value is None or isinstance(value, (int, float, complex, str, bytes, enum.Enum)):
        return True
    return (module := numpy()) is not None and isinstance(value, module.generic)


def is_bound(cell: types.CellType) -> bool:
    try:
        cell.cell_contents
    except ValueError:
        return False
    return True


def short_digest(data: Any) -> str:
    return hashlib.blake2b(data, digest_size=8).hexdigest()


class Layout(NamedTuple):
    """What reflection knows of a class."""

    is_plain: bool  # All the state of an instance is in its attributes.
    slots: tuple[str, ...]
    local: frozenset[str]
    is_frozen: bool
    reduces_itself: bool  # It has a __reduce__, which says what its state is.


@functools.cache
def layout_of(cls: Any) -> Layout:
    members = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
    local = {name for name, member in members.items() if isinstance(member, functools.cached_property)}
    for base in cls.__mro__:
        names = vars(base).get("sametick_local", ())
        local.update([names] if isinstance(names, str) else names)
    is_written_in_c = any(
        isinstance(vars(base).get("__new__"), types.BuiltinFunctionType) or not base.__flags__ & 1 << 9  # A heap type.
        for base in cls.__mro__
        if base not in (object, types.SimpleNamespace) and base.__module__ != "typing"
    )
    slots = [name for name, member in members.items() if _is_slot(member)]
    return Layout(
        is_plain=not is_written_in_c and _holds_only_attributes(cls) and not issubclass(cls, enum.Enum),
        slots=tuple(slots),
        local=frozenset(local),
        reduces_itself=members["__reduce__"] is not vars(object)["__reduce__"],
        is_frozen=issubclass(cls, tuple) or getattr(members.get("__dataclass_params__"), "frozen", False),
    )


def _is_slot(member: object) -> bool:
    return isinstance(member, types.MemberDescriptorType) and "__slots__" in vars(member.__objclass__)


def _holds_only_attributes(cls: type) -> bool:
    """A type written in C need not have a __new__ of its own, but its instances are larger than their slots."""
    word = (sys.maxsize.bit_length() + 1) // 8
    slots = sum(_is_slot(member) for base in cls.__mro__ for member in vars(base).values())
    pointers = (cls.__dictoffset__ > 0) + (cls.__weakrefoffset__ > 0)
    return cls.__basicsize__ <= object.__basicsize__ + word * (slots + pointers)


def all_attributes(value: object) -> dict[str, Any]:
    found = dict(getattr(value, "__dict__", ()))
    for name in layout_of(class_of(value)).slots:
        if hasattr(value, name):
            found[name] = getattr(value, name)
    return found


def shown_attributes(value: object) -> dict[str, Any]:
    """Without those that the class calls local."""
    local = layout_of(class_of(value)).local
    found = all_attributes(value)
    if isinstance(value, tuple):
        found.update(zip(getattr(value, "_fields", ()), value))
    return {name: each for name, each in found.items() if name not in local and not isinstance(each, NotState)}


def generator_state(value: Any) -> Any:
    """The state of a random generator of the standard library or numpy; None for any other value."""
    if isinstance(value, random.Random):
        return None if isinstance(value, random.SystemRandom) else value.getstate()
    module = sys.modules.get("numpy.random")
    if module is not None and isinstance(value, module.Generator):
        return value.bit_generator.state
    if module is not None and isinstance(value, module.RandomState):
        return value.get_state(legacy=False)
    return None


class Speller:
    """`labels` has the names of objects that are shown elsewhere, by their ids."""

    def __init__(self, labels: Mapping[int, str]) -> None:
        self._labels = labels
        self._open: list[object] = []
        self._met: dict[int, tuple[int, object]] = {}  # The objects are kept, or their ids could be reused.

    def spell(self, value: Any, path: str = "") -> str:
        """Raises Unshowable, whose path begins with `path`."""
        try:
            return self._spell(value)
        except Unshowable as error:
            error.path = path + error.path
            raise

    def _spell(self, value: Any) -> str:
        if value is None or type(value) in (bool, int, float, complex, str, bytes):
            return hex(value) if type(value) is int and value.bit_length() > 4096 else repr(value)
        if isinstance(value, enum.Enum):
            return f"{type(value).__name__}.{value.name or value.value}"
        if id(value) in self._labels:
            return f"<{self._labels[id(value)]}>"
        if id(value) in self._met:
            return f"<object {self._met[id(value)][0]}>"
        for depth, holder in enumerate(self._open):
            if holder is value:
                return f"<holder {depth}>"
        self._open.append(value)
        try:
            return self._spell_container(value) or self._spell_code(value) or self._spell_object(value)
        finally:
            self._open.pop()

    def _spell_items(self, items: Iterable[Any]) -> str:
        return ", ".join(self.spell(item, f"[{index}]") for index, item in enumerate(items))

    def _spell_attributes(self, value: object) -> list[str]:
        return [f"{name}={self.spell(each, f'.{name}')}" for name, each in sorted(shown_attributes(value).items())]

    def spell_alone(self, value: object) -> str:
        """As if nothing had been spelled before it, so that the text can decide an order."""
        met = self._met
        self._met = {id(holder): met[id(holder)] for holder in self._open if id(holder) in met}
        try:
            return self._spell(value)
        finally:
            self._met = met

    def _spell_container(self, value: Any) -> str | None:
        if isinstance(value, Entry):
            key = self.spell_alone(value.key)
            return f"{key}: {self.spell(value.value, f'[{key}]')}"
        if isinstance(value, collections.OrderedDict):
            text = "{" + ", ".join(self._spell(Entry(*item)) for item in value.items()) + "}"
        elif isinstance(value, (dict, types.MappingProxyType)):
            text = "{" + ", ".join(self._spell(Entry(k, value[k])) for k in sorted(value, key=self.spell_alone)) + "}"
        elif isinstance(value, (set, frozenset)):
            text = "{" + ", ".join(sorted(map(self.spell_alone, value))) + "}"
        elif isinstance(value, tuple):
            return f"({', '.join([self._spell_items(value), *self._spell_extras(value)])})"
        elif isinstance(value, SEQUENCES):
            text = f"[{self._spell_items(value)}]"
        elif isinstance(value, (array.array, bytearray, memoryview)):
            is_short = len(value) <= ITEMS_SPELLED_MAX
            text = repr(memoryview(value).tolist()) if is_short else f"bytes({short_digest(bytes(value))})"
        elif is_array(value):
            text = self._spell_array(value)
        else:
            return None
        return " with ".join([text, *self._spell_extras(value)])

    def _spell_extras(self, container: object) -> list[str]:
        return self._spell_attributes(container) if getattr(container, "__dict__", None) else []

    def _spell_array(self, value: Any) -> str:
        value = numpy().asarray(value)
        if value.dtype.names:  # Its bytes may include padding.
            return self._spell({name: value[name] for name in value.dtype.names})
        if value.size <= ITEMS_SPELLED_MAX or value.dtype.kind not in "biufc" or value.dtype.char in "gG":
            items = self._spell(value.tolist())
        else:
            items = short_digest(numpy().ascontiguousarray(value))
        return f"{value.dtype}{list(value.shape)}({items})"

    def _spell_code(self, value: Any) -> str | None:
        if isinstance(value, (type, types.ModuleType)):
            return str(getattr(value, "__qualname__", value.__name__))
        if isinstance(value, (types.MethodType, types.BuiltinMethodType)):
            return f"{self.spell(value.__self__, '.__self__')}.{value.__name__}"
        if not isinstance(value, types.FunctionType):
            return None
        captured = [value.__defaults__, value.__kwdefaults__, *(value.__closure__ or ())]
        name = value.__qualname__
        if value.__name__ == "<lambda>":
            name += repr(value.__code__.co_names + tuple(filter(is_atom, value.__code__.co_consts)))
        return f"{name}({self._spell_items(each for each in captured if each is not None)})"

    def _spell_object(self, value: Any) -> str:
        name = type(value).__name__
        if isinstance(value, NotState):
            return name
        if isinstance(value, types.CellType):
            return self._spell(value.cell_contents) if is_bound(value) else "unbound"
        if numpy() is not None and isinstance(value, numpy().generic):
            item = value.item()
            return str(value) if isinstance(item, numpy().generic) else self._spell(item)
        if (state := generator_state(value)) is not None:
            # marshal is quick, and its version 2 does not depend on which objects are shared.
            is_standard = type(value) is random.Random
            data = marshal.dumps(state, 2) if is_standard else self._spell(state).encode()
            return f"{name}({', '.join([short_digest(data), *([] if is_standard else self._spell_extras(value))])})"
        layout = layout_of(class_of(value))
        if not layout.is_plain or layout.reduces_itself:
            return f"{name}({self._spell_as_pickle_would(value)})"
        # Whether equal constants are one object is no part of the state.
        if not layout.is_frozen:
            self._met[id(value)] = len(self._met), value
        return f"{name}({', '.join(self._spell_attributes(value))})"

    def _spell_as_pickle_would(self, value: Any) -> str:
        try:
            reduce = copyreg.dispatch_table.get(type(value))
            parts = reduce(value) if reduce else value.__reduce_ex__(4)
        except Exception:
            raise Unshowable(value) from None
        if isinstance(parts, str):
            return parts
        _, arguments, state, items, entries = (*parts, None, None, None)[:5]
        contents = [*arguments, state, items and list(items), entries and dict(entries)]
        return self._spell_items(each for each in contents if each is not None and each is not type(value))
