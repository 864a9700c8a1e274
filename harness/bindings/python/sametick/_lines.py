"""Tells the user's code from libraries, and follows its lines with sys.settrace for the harness."""

import collections
import functools
import itertools
import os
import sys
import threading
import zlib
from collections.abc import Callable, Mapping
from types import FrameType, ModuleType
from typing import Any

from ._native import c, encoded
from ._spelling import SEQUENCES, is_array, is_atom

# Each line of a tick costs a look at so many values, and a tick may be long.
_VALUES_FOR_EACH_LINE = 300
_LINES_MAX = 30_000

_LIBRARY_FOLDERS = tuple(os.path.dirname(file) + os.sep for file in (os.__file__, __file__))
_claimed_folders: list[str] = []


def claim_package_of(module_name: str) -> None:
    """An installed package counts as a library, unless it holds the simulation."""
    parts = module_name.split(".")
    package = sys.modules.get(".".join(parts[: 2 if parts[0] == "gymnasium" else 1]))
    if parts[0] != __package__ and package is not None:
        folders = [os.path.join(folder, "") for folder in getattr(package, "__path__", ())]
        _claimed_folders.extend(folders or filter(None, [getattr(package, "__file__", None)]))
        is_users_file.cache_clear()


@functools.cache
def is_users_file(file: str) -> bool:
    if file.startswith(tuple(_claimed_folders)):
        return True
    is_installed = any(os.sep + folder + os.sep in file for folder in ("site-packages", "dist-packages"))
    return not (is_installed or file.startswith(("<", *_LIBRARY_FOLDERS)))


def _users_frame(frame: FrameType | None) -> FrameType | None:
    """The innermost, within the hook that is running."""
    while frame is not None and not is_users_file(frame.f_code.co_filename):
        if frame.f_code.co_name == "run_command" and frame.f_globals.get("__package__") == __package__:
            return None
        frame = frame.f_back
    return frame


_working_folder = os.path.join(os.getcwd(), "")


@functools.cache
def _declared_place(file: str, line: int, function: str, caller: int) -> int:
    return int(c.declare_place(os.fsencode(file.removeprefix(_working_folder)), line, encoded(function), caller))


def _place_of(frame: FrameType | None, with_caller: bool) -> int:
    if frame is None:
        return 0
    caller = _place_of(_users_frame(frame.f_back), False) if with_caller else 0
    code = frame.f_code
    line = frame.f_lineno or code.co_firstlineno
    return _declared_place(code.co_filename, line, getattr(code, "co_qualname", code.co_name), caller)


def _glance(value: Any, names: Mapping[int, str]) -> Any:
    """What can be told of a value without looking at the objects in it. It holds no address."""
    if is_atom(value):
        return value if type(value) in (int, str, bytes) else repr(value)
    if is_array(value) and not value.dtype.hasobject:
        return zlib.crc32(value.tobytes()) if value.nbytes <= 1 << 16 else value.shape
    if isinstance(value, (*SEQUENCES, dict, set, frozenset)):
        return (len(value),)
    return names.get(id(value), type(value).__name__)


def _reachable_values(frame: FrameType, known: Mapping[int, str]) -> dict[str, Any]:
    """The nearest values that the function has names for, by their paths."""
    names = frame.f_code.co_names
    waiting = collections.deque(frame.f_locals.items())
    waiting.extend((name, frame.f_globals[name]) for name in names if name in frame.f_globals)
    found: dict[str, Any] = {}
    while waiting and len(found) < _VALUES_FOR_EACH_LINE:
        path, value = waiting.popleft()
        found[path] = _glance(value, known)
        if isinstance(value, (*SEQUENCES, dict)):
            items = itertools.islice(value.values() if isinstance(value, dict) else value, _VALUES_FOR_EACH_LINE)
            if len(waiting) < _VALUES_FOR_EACH_LINE:
                waiting.extend((f"{path}.{index}", item) for index, item in enumerate(items))
        elif not is_atom(value) and not isinstance(value, ModuleType):
            attributes = getattr(value, "__dict__", {})
            slots = getattr(type(value), "__slots__", ())
            waiting.extend((f"{path}.{name}", attributes[name]) for name in names if name in attributes)
            waiting.extend((f"{path}.{name}", getattr(value, name, None)) for name in names if name in slots)
    return found


class Effects:
    """Digests what each line changed. Values that differed all along do not count, until a line passes them on."""

    def __init__(self, names: Mapping[int, str]) -> None:
        self._names = names  # Of objects, by their ids.
        self._before: dict[int, dict[str, Any]] = {}
        self._lines = 0

    def __call__(self, frame: FrameType, event: str, returned: object) -> int:
        self._lines += 1
        if self._lines > _LINES_MAX:
            sys.settrace(None)
        now = _reachable_values(frame, self._names)
        before = self._before.pop(id(frame), None)
        if before is None:
            changed = [(name, now.get(name)) for name in frame.f_locals]
        else:
            changed = [(path, value) for path, value in now.items() if before.get(path, self) != value]
        if event == "return":
            items = returned if isinstance(returned, tuple) else [returned]
            changed.append(("return", [_glance(item, self._names) for item in items]))
        else:
            self._before[id(frame)] = now
        return zlib.crc32(encoded(repr(changed)))


def _start_tracing(on_event: Callable[[FrameType, str, Any], Any]) -> Callable[[FrameType, str, Any], Any]:
    def on_call(frame: FrameType, _event: str, _argument: Any) -> Any:
        return on_event if is_users_file(frame.f_code.co_filename) else None

    frame = _users_frame(sys._getframe())  # With a frame hook, the user's loop is running already.
    while frame is not None:
        frame.f_trace = on_event
        frame = _users_frame(frame.f_back)
    sys.settrace(on_call)
    return on_call


def follow(digest_of_line: Callable[[FrameType, str, Any], int] | None) -> None:
    """Reports each line to the harness: with this digest, or else with its caller."""
    names_callers = digest_of_line is None

    def on_event(frame: FrameType, event: str, argument: Any) -> Any:
        if event in ("line", "return"):
            digest = digest_of_line(frame, event, argument) if digest_of_line else 0
            c.at_place(_place_of(frame if event == "line" else _users_frame(frame.f_back), names_callers), digest)
        return on_event

    on_call = _start_tracing(on_event)
    if names_callers:
        threading.settrace(on_call)


def stop_at_next_line() -> None:
    import pdb

    def enter_debugger(frame: FrameType, event: str, argument: Any) -> Any:
        debugger = pdb.Pdb()
        debugger.set_trace(frame)
        debugger.set_step()
        return debugger.trace_dispatch(frame, event, argument)

    _start_tracing(enter_debugger)
