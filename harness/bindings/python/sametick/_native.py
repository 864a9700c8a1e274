"""The C API of <sametick/sametick.h> and <sametick/runtime.h>, through ctypes."""

import ctypes
import os
import sys
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_double, c_int, c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

BOOL, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, ID, TEXT, BYTES = range(1, 15)
LOCAL, GLOBAL = 1, 2
VARIABLE = 0
TIME_PER_SECOND = 705_600_000


class Error(Exception):
    """A call was out of place, a file could not be written, or some state cannot be shown."""


def _members(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Growable(ctypes.Structure):
    """A struct that begins with its own size."""

    _fields_ = _members(c_size_t, "struct_size")

    def __init__(self, **members: Any) -> None:
        super().__init__(struct_size=ctypes.sizeof(self), **members)


class Span(ctypes.Structure):
    _fields_ = [("items", c_void_p), ("count", c_size_t)]


class Column(ctypes.Structure):
    _fields_ = [("data", c_void_p), *_members(c_size_t, "stride item_offset item_stride")]


class Table(Growable):
    _fields_ = [
        ("component", c_int),
        ("rows", c_size_t),
        ("columns", POINTER(Column)),
        ("column_count", c_size_t),
        ("ids", c_void_p),
        ("id_stride", c_size_t),
        *_members(c_void_p, "present enabled changed_pages"),
    ]


class RecorderOptions(Growable):
    _fields_ = [
        *_members(c_char_p, "simulation path"),
        ("ring_bytes", c_size_t),
        ("seed", c_uint64),
        *_members(c_uint32, "tick_rate detail rollback_ticks"),
        ("build", c_char_p),
    ]


class PhaseInfo(Growable):
    _fields_ = [*_members(c_char_p, "name reads writes after group rate"), *_members(c_uint32, "batch flags")]


class Simulation(Growable):
    _fields_ = [
        *_members(c_char_p, "name summary"),
        ("context", c_void_p),
        ("build", c_char_p),
        ("setup", CFUNCTYPE(c_void_p, c_void_p, c_void_p)),
        *_members(CFUNCTYPE(None, c_void_p, c_void_p), "tick show"),
        ("teardown", CFUNCTYPE(None, c_void_p)),
        ("frame", CFUNCTYPE(None, c_void_p, c_void_p, c_int64)),
        ("present", CFUNCTYPE(None, c_void_p, c_void_p, c_uint32)),
        ("edit", c_void_p),
        ("save", CFUNCTYPE(None, c_void_p, c_void_p)),
        ("load", CFUNCTYPE(None, c_void_p, c_void_p, c_void_p, c_size_t)),
        *_members(c_void_p, "set_workers reorder"),
    ]


class Topic(ctypes.Structure):
    _fields_ = _members(c_char_p, "name check varied cause why help")


class Runtime(Growable):
    _fields_ = [
        ("name", c_char_p),
        ("flags", c_uint32),
        *_members(c_char_p, "environment hash_seed_variable"),
        ("topics", POINTER(Topic)),
        ("topic_count", c_size_t),
        ("vary", CFUNCTYPE(None, c_char_p, c_uint32)),
        ("follow_lines", CFUNCTYPE(None, c_int, c_char_p)),
        ("list_variables", CFUNCTYPE(None)),
        ("get_variable", CFUNCTYPE(None, c_char_p)),
        ("set_variable", CFUNCTYPE(None, c_char_p, c_void_p, c_size_t)),
        ("list_suspects", c_void_p),
        ("stop_debugger", CFUNCTYPE(None)),
    ]


class Variable(Growable):
    _fields_ = [*_members(c_char_p, "key name text"), *_members(c_uint64, "digest unordered_digest")]


_kept_hooks: list[Any] = []  # The library keeps only their addresses.


def set_hook(struct: Simulation | Runtime, name: str, function: Any) -> None:
    hook = type(getattr(struct, name))(function)
    _kept_hooks.append(hook)
    setattr(struct, name, hook)


def encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


# The result, then the arguments. A result of _STATUS or _HANDLE raises an Error if the call failed.
_STATUS, _HANDLE = object(), object()
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "last_error": (c_char_p,),
    "version": (c_char_p,),
    "declare_component": (_STATUS, c_void_p, c_char_p, c_uint32),
    "declare_field": (_STATUS, c_void_p, c_int, c_char_p, c_int, c_uint32, c_uint32),
    "declare_input": (_STATUS, c_void_p, c_char_p, c_int, c_double, c_double),
    "declare_players": (_STATUS, c_void_p, c_uint32),
    "put_table": (_STATUS, c_void_p, POINTER(Table)),
    "put_component": (_STATUS, c_void_p, c_int, c_uint64, c_int),
    "recorder_open": (_HANDLE, POINTER(RecorderOptions)),
    "recorder_schema": (_HANDLE, c_void_p),
    "recorder_param": (_STATUS, c_void_p, c_char_p, c_char_p),
    "recorder_begin": (_HANDLE, c_void_p, c_uint64),
    "recorder_input_int": (_STATUS, c_void_p, c_int, c_uint32, c_int64),
    "recorder_input_f64": (_STATUS, c_void_p, c_int, c_uint32, c_double),
    "recorder_input_bytes": (_STATUS, c_void_p, c_int, c_uint32, c_char_p, c_size_t),
    "recorder_wants_save": (c_int, c_void_p),
    "recorder_write_save": (_STATUS, c_void_p, c_char_p, c_size_t),
    "recorder_end": (_STATUS, c_void_p, POINTER(c_uint64)),
    "recorder_confirm": (_STATUS, c_void_p, c_uint64),
    "recorder_dump": (_STATUS, c_void_p, c_char_p),
    "recorder_close": (_STATUS, c_void_p),
    "register": (_STATUS, POINTER(Simulation)),
    "main": (c_int, c_int, POINTER(c_char_p)),
    "fail": (None, c_void_p, c_char_p),
    "run_schema": (_HANDLE, c_void_p),
    "param_bool": (c_int, c_void_p, c_char_p, c_int),
    "param_int": (c_int64, c_void_p, c_char_p, c_int64),
    "param_f64": (c_double, c_void_p, c_char_p, c_double),
    "param_text": (c_char_p, c_void_p, c_char_p, c_char_p),
    "refuse_param": (None, c_void_p, c_char_p, c_char_p),
    "skip_check": (None, c_void_p, c_char_p, c_char_p),
    "seed": (c_uint64, c_void_p),
    "step": (c_int64, c_void_p),
    "input_int": (c_int64, c_void_p, c_int, c_uint32),
    "input_f64": (c_double, c_void_p, c_int, c_uint32),
    "input_bytes": (Span, c_void_p, c_int, c_uint32),
    "tick_begin": (c_int, c_void_p),
    "tick_end": (None, c_void_p),
    "write_save": (None, c_void_p, c_char_p, c_size_t),
    "declare_phase": (_STATUS, c_void_p, POINTER(PhaseInfo)),
    "phase_begin": (None, c_void_p, c_int),
    "phase_end": (None, c_void_p),
    "register_runtime": (_STATUS, POINTER(Runtime)),
    "declare_place": (c_uint32, c_char_p, c_uint32, c_char_p, c_uint32),
    "at_place": (None, c_uint32, c_uint64),
    "report_variable": (_STATUS, POINTER(Variable)),
    "report_unread": (_STATUS, c_char_p),
    "report_value": (_STATUS, c_char_p, c_size_t),
}


def _library_path() -> str:
    """The build writes the library's path, relative to the package, into a file of the package."""
    package = os.path.dirname(os.path.abspath(__file__))
    try:
        with open(os.path.join(package, "library-path"), encoding="utf-8") as file:
            return os.path.join(package, file.read().strip())
    except FileNotFoundError:
        raise ImportError(f"{package} is only the source; use pip install, or PYTHONPATH=build/python") from None


def _raise_on_failure(result: int | None, *_: Any) -> int:
    if result is None or result < 0:
        raise Error(c.last_error().decode(errors="replace"))
    return result


class _Functions:
    """Has each function without its prefix: c.seed is sametick_seed."""

    def __init__(self) -> None:
        self._library = ctypes.CDLL(_library_path())

    def __getattr__(self, name: str) -> Any:
        if name not in _SIGNATURES:
            raise AttributeError(name)
        result, *arguments = _SIGNATURES[name]
        function = getattr(self._library, "sametick_" + name)
        function.argtypes = arguments
        function.restype = c_int if result is _STATUS else c_void_p if result is _HANDLE else result
        if result is _STATUS or result is _HANDLE:
            function.errcheck = _raise_on_failure
        setattr(self, name, function)
        return function


c = _Functions()
BUILD = encoded(f"compiler={sys.implementation.name} {sys.version_info.major}.{sys.version_info.minor}")

_INPUT_TYPES = {bool: BOOL, int: I64, float: F64, bytes: BYTES}


class Inputs:
    """The inputs that a run or a recorder has declared."""

    def __init__(self, schema: int) -> None:
        self.can_be_drawn = False  # Whether a scenario can ask for random input.
        self._schema = schema
        self._declared: dict[str, tuple[int, type]] = {}

    def declare(self, name: str, kind: type, low: float, high: float) -> None:
        if kind not in _INPUT_TYPES:
            raise Error(f"the input `{name}` must be bool, int, float or bytes, not {kind!r}")
        self._declared[name] = c.declare_input(self._schema, encoded(name), _INPUT_TYPES[kind], low, high), kind
        self.can_be_drawn |= kind is bool or low < high

    def find(self, name: str) -> tuple[int, type]:
        if name not in self._declared:
            raise Error(f"the input `{name}` was not declared")
        return self._declared[name]
