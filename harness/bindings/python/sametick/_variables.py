"""Lists all that a paused simulation can reach, and copies single variables from one process into another.

A variable's key is the name of a root, then steps: an attribute, a subscript, or the n-th value of a dict whose key
has no literal. An object belongs to the shortest path that reaches it. A copy refers to such objects by their keys,
so that in the other process it points at that process's own.
"""

import ast
import collections
import contextlib
import io
import os
import pickle
import random
import sys
import types
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from . import _native
from ._lines import is_users_file
from ._native import Error, c, encoded
from ._spelling import (
    class_of,
    SEQUENCES,
    NotState,
    Speller,
    all_attributes,
    generator_state,
    is_array,
    is_atom,
    layout_of,
)
from ._spelling import is_bound, short_digest

Step = tuple[str, Any]
Key = tuple[Any, ...]

_VARIABLES_MAX = 200_000
_TEXT_MAX = 60
_ABSENT = object()

roots: dict[str, Any] = {}  # The simulation, by the name that findings give it.
_owners: dict[int, Key] = {}  # From the last listing.
_listed: list[Any] = []  # Keeps those ids in use.


def _all_roots() -> dict[str, Any]:
    found = {name: value for name, value in roots.items() if value is not None}
    found["random.getstate()"] = getattr(random, "_inst")
    if "numpy.random" in sys.modules:
        found["numpy.random.get_state()"] = sys.modules["numpy.random"].mtrand._rand
    for name, module in sorted(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and is_users_file(file):
            found.setdefault(os.path.basename(file).removesuffix(".py") if name.startswith("__") else name, module)
    return found


def array_properties(value: Any) -> dict[str, Any]:
    """The arrays and numbers that an extension's object, such as MuJoCo's MjData, offers as properties."""
    found = {}
    for name in dir(type(value)):
        if not name.startswith("_") and isinstance(getattr(type(value), name), (property, types.GetSetDescriptorType)):
            with contextlib.suppress(Exception):
                if is_array(member := getattr(value, name)) or type(member) in (bool, int, float):
                    found[name] = member
    return found


def _attributes_of(value: Any) -> dict[str, Any]:
    if isinstance(value, (types.ModuleType, type, types.FunctionType)):
        home = value if isinstance(value, types.ModuleType) else sys.modules.get(value.__module__)
        if not is_users_file(getattr(home, "__file__", None) or "<built in>"):
            return {}
        found = {name: each for name, each in vars(value).items() if not name.startswith(("__", "_abc_"))}
        if isinstance(value, types.FunctionType):
            found.update(__defaults__=value.__defaults__, __closure__=value.__closure__)
        return {name: each for name, each in found.items() if not isinstance(each, (types.ModuleType, property))}
    if isinstance(value, types.CellType):
        return {"cell_contents": value.cell_contents} if is_bound(value) else {}
    if type(value).__module__ in ("logging", "typing", "types") and not isinstance(value, types.SimpleNamespace):
        return {}
    is_opaque = not layout_of(class_of(value)).is_plain and type(value).__module__ not in sys.stdlib_module_names
    return {**(array_properties(value) if is_opaque else {}), **all_attributes(value)}


def _is_literal(key: object) -> bool:
    if type(key) is tuple:
        return all(map(_is_literal, key))
    return key is None or type(key) in (bool, int, str, bytes)


def _children(value: Any) -> Iterator[tuple[Step, Any]]:
    if is_atom(value) or is_array(value) or isinstance(value, (set, frozenset)) or generator_state(value) is not None:
        return
    if isinstance(value, dict):
        for number, (key, item) in enumerate(value.items()):
            yield (("[", key) if _is_literal(key) else ("#", number)), item
    elif isinstance(value, SEQUENCES):
        yield from ((("[", index), item) for index, item in enumerate(value) if not is_atom(item))
    else:
        yield from (((".", name), item) for name, item in _attributes_of(value).items())


def _walk() -> list[tuple[Key, Any]]:
    """Breadth first, and the simulation before the modules."""
    _owners.clear()
    found: list[tuple[Key, Any]] = []
    for name, root in _all_roots().items():
        waiting: collections.deque[tuple[Key, Any]] = collections.deque([((name,), root)])
        while waiting and len(found) < _VARIABLES_MAX:
            key, value = waiting.popleft()
            if isinstance(value, NotState):
                continue
            found.append((key, value))
            if not is_atom(value) and _owners.setdefault(id(value), key) is key:
                waiting.extend(((*key, step), child) for step, child in _children(value))
    _listed[:] = found
    return found


def _name_of(key: Key) -> str:
    forms = {".": ".{}", "[": "[{!r}]", "#": "[value {}]"}
    return str(key[0]) + "".join(forms[kind].format(part) for kind, part in key[1:])


def _follow(value: Any, steps: Iterable[Step]) -> Any:
    try:
        for kind, part in steps:
            if kind == "[" and isinstance(value, dict) and part not in value:
                return _ABSENT  # Asking a defaultdict would add it.
            value = getattr(value, part) if kind == "." else (value if kind == "[" else list(value.values()))[part]
    except (AttributeError, LookupError, TypeError, ValueError):
        return _ABSENT
    return value


def _fetch(key: Key) -> Any:
    root = roots[key[0]] if key[0] in roots else _all_roots().get(key[0])
    return _ABSENT if root is None else _follow(root, key[1:])


def _mention(value: Any) -> str:
    """An item of a container."""
    if id(value) in _owners and not isinstance(value, tuple):
        return _name_of(_owners[id(value)])
    with contextlib.suppress(Error, RecursionError):
        return Speller({}).spell(value)
    return type(value).__name__


def _describe(value: Any) -> tuple[str, list[str]]:
    """A few words for people, and the parts that make the value what it is. Raises an Error if it is opaque."""
    if isinstance(value, (*SEQUENCES, dict, set, frozenset)):
        parts = [_mention(item) for item in value]
        if isinstance(value, SEQUENCES) and all(map(is_atom, value)) and len(", ".join(parts)) < _TEXT_MAX:
            return f"[{', '.join(parts)}]", parts
        return f"{len(parts)} element{'s' * (len(parts) != 1)}", parts
    name = type(value).__name__
    if generator_state(value) is not None:
        return name, [Speller({}).spell(value)]
    if is_array(value):
        items = ", ".join(f"{item:.9g}" if value.dtype.kind == "f" else str(item) for item in value.flat[:3])
        return f"[{items}{', ...' * (value.size > 3)}]", [Speller({}).spell(value)]
    if not is_atom(value) and (layout_of(class_of(value)).is_plain or _attributes_of(value) or callable(value)):
        return name, [name, getattr(value, "__qualname__", "")]
    text = Speller({}).spell(value)
    return text if len(text) <= _TEXT_MAX else text[:_TEXT_MAX] + "...", [text]


def _digest(parts: list[str]) -> int:
    return int(short_digest(encoded(repr(parts))), 16)


def report_all() -> None:
    found = _walk()
    if len(found) >= _VARIABLES_MAX:
        c.report_unread(encoded(f"all but the first {_VARIABLES_MAX:,} variables"))
    for key, value in found:
        owner = _owners.get(id(value), key)
        try:
            is_reference = owner is not key and not isinstance(value, (tuple, frozenset))
            text, parts = (_name_of(owner), [_name_of(owner)]) if is_reference else _describe(value)
        except (Error, RecursionError):
            if key[0] in roots:
                c.report_unread(encoded(f"`{_name_of(key)}`, a {type(value).__name__}"))
            continue
        words = dict(key=encoded(repr(key)), name=encoded(_name_of(key)), text=encoded(text))
        c.report_variable(_native.Variable(**words, digest=_digest(parts), unordered_digest=_digest(sorted(parts))))


def names_of_objects() -> dict[int, str]:
    _walk()
    return {address: _name_of(key) for address, key in _owners.items()}


def digest_getter(key_text: bytes) -> Callable[..., int]:
    """Returns a function that digests the variable's value as it then is."""
    key = ast.literal_eval(key_text.decode())
    module = _all_roots().get(key[0])

    def digest(*_: object) -> int:
        value = _follow(roots.get(key[0], module), key[1:])
        if isinstance(value, (*SEQUENCES, dict, set, frozenset)):  # Without what the objects in it hold.
            return _digest([repr(item) if is_atom(item) or _is_literal(item) else "" for item in value])
        with contextlib.suppress(Error, RecursionError):
            return 0 if value is _ABSENT else _digest(_describe(value)[1])
        return 0

    return digest


class _SetInOrder(set[Any]):
    """A set that is iterated in the order that it had in another process."""

    __slots__ = ("_ranks",)  # Without a __dict__, it is shown as any set is.

    def __init__(self, items: Iterable[Any] = ()) -> None:
        self._ranks = {item: rank for rank, item in enumerate(items)}
        super().__init__(self._ranks)

    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(super().__iter__(), key=lambda item: self._ranks.get(item, len(self._ranks))))

    def pop(self) -> Any:
        item = next(iter(self)) if self else super().pop()
        self.remove(item)
        return item


def _pickled(key: Key, value: Any) -> bytes:
    class Pickler(pickle.Pickler):
        def persistent_id(self, held: Any) -> Any:
            owner = _owners.get(id(held))
            if owner is None or owner == key or isinstance(held, (tuple, frozenset, type, types.FunctionType)):
                return None
            # The other process may lack what this value owns, so that goes along.
            return repr(owner), _pickled(owner, held) if owner[: len(key)] == key else None

    file = io.BytesIO()
    is_own_set = isinstance(value, (set, frozenset)) and _owners.get(id(value)) == key
    Pickler(file).dump((is_own_set, list(value) if is_own_set else value))
    return file.getvalue()


def _unpickled(data: bytes) -> Any:
    """The data comes from another run of this same program, and never from a file."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, reference: Any) -> Any:
            owner, copy = reference
            value = _fetch(ast.literal_eval(owner))
            return _unpickled(copy) if value is _ABSENT or value is None else value

    is_set, value = Unpickler(io.BytesIO(data)).load()
    return _SetInOrder(value) if is_set else value


def report_value(key_text: bytes) -> None:
    key = ast.literal_eval(key_text.decode())
    value = _fetch(key)
    try:
        data = _pickled(key, value.copy() if is_array(value) else value)
    except Exception:  # Pickling runs the classes' own code.
        return
    c.report_value(data, len(data))


def _copy_into(target: Any, value: Any) -> bool:
    """So that all who hold the target see the change."""
    if type(target) is not type(value) or target is value:
        return False
    if is_array(target) and target.shape == value.shape and target.flags.writeable:
        target[...] = value
    elif isinstance(target, random.Random):
        target.setstate(value.getstate())
    elif hasattr(target, "bit_generator"):
        target.bit_generator.state = generator_state(value)
    elif generator_state(target) is not None:
        target.set_state(generator_state(value))
    elif isinstance(target, (list, collections.deque, dict)):
        target.clear()
        if isinstance(target, dict):
            for key, item in value.items():
                target[key] = item
        else:
            target.extend(value)
    else:
        return False
    return True


def assign(key_text: bytes, data: bytes) -> None:
    """A variable that cannot be set stays as it is. The trial then shows that copying did not help."""
    key = ast.literal_eval(key_text.decode())
    with contextlib.suppress(Exception):
        value = _unpickled(data) if data else _ABSENT
        is_reference = bool(data) and _unpickled(data) is value
        if (not is_reference and _copy_into(_fetch(key), value)) or len(key) == 1:
            return
        holder, (kind, part) = _fetch(key[:-1]), key[-1]
        if kind == "#":
            part = list(holder)[part]
        if kind == ".":
            owner: Any = type if isinstance(holder, type) else object  # Which also sets a frozen dataclass's field.
            owner.__delattr__(holder, part) if value is _ABSENT else owner.__setattr__(holder, part, value)
        elif value is not _ABSENT:
            holder[part] = value
