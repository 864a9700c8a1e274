"""Keeps the last days of a trading game in a ring, and dumps them.

Usage: traders.py LIBRARY TRACE [TICK_OF_A_BUG]
"""

import ctypes as c
import sys
from typing import Any

SAMETICK_I64 = 8
TRADERS = (1001, 42, 7_000_000_000)


class Options(c.Structure):
    _fields_ = [
        ("struct_size", c.c_size_t),
        ("simulation", c.c_char_p),
        ("path", c.c_char_p),
        ("ring_bytes", c.c_size_t),
        ("seed", c.c_uint64),
        ("tick_rate", c.c_uint32),
        ("detail", c.c_int),
        ("rollback_ticks", c.c_uint32),
        ("build", c.c_char_p),
    ]


def load(path: str) -> c.CDLL:
    """Loads the library, so that a call that fails raises an error."""
    library = c.CDLL(path)
    library.sametick_last_error.restype = c.c_char_p

    def check(result: Any, *_: Any) -> Any:
        if result is None or result < 0:
            raise RuntimeError(library.sametick_last_error().decode())
        return result

    pointer, text, i32, u32 = c.c_void_p, c.c_char_p, c.c_int32, c.c_uint32
    signatures: dict[str, list[Any]] = {
        "recorder_open": [pointer, c.POINTER(Options)],
        "recorder_schema": [pointer, pointer],
        "declare_component": [i32, pointer, text, u32],
        "declare_field": [i32, pointer, i32, text, i32, u32, u32],
        "recorder_begin": [pointer, pointer, c.c_uint64],
        "put_int": [i32, pointer, i32, c.c_uint64, c.c_int64],
        "recorder_end": [i32, pointer, c.POINTER(c.c_uint64)],
        "recorder_dump": [i32, pointer, text],
        "recorder_close": [i32, pointer],
    }
    for name, (result, *arguments) in signatures.items():
        function = getattr(library, "sametick_" + name)
        function.restype, function.argtypes = result, arguments
        function.errcheck = check
    return library


def play(lib: c.CDLL, trace: str, bug_tick: int) -> None:
    options = Options(c.sizeof(Options), b"traders", ring_bytes=16384)
    recorder = lib.sametick_recorder_open(options)
    schema = lib.sametick_recorder_schema(recorder)
    purse = lib.sametick_declare_component(schema, b"Purse", 0)
    gold_field = lib.sametick_declare_field(
        schema, purse, b"gold", SAMETICK_I64, 1, 0)

    gold = dict.fromkeys(TRADERS, 100)
    for tick in range(3001):
        for trader in TRADERS:
            gold[trader] += (trader + tick * gold[trader]) % 7 - 3
        if tick == bug_tick:
            gold[42] += 1
        state = lib.sametick_recorder_begin(recorder, tick)
        for trader, amount in gold.items():
            lib.sametick_put_int(state, gold_field, trader, amount)
        lib.sametick_recorder_end(recorder, None)

    lib.sametick_recorder_dump(recorder, trace.encode())
    lib.sametick_recorder_close(recorder)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    play(load(sys.argv[1]), sys.argv[2],
         int(sys.argv[3]) if len(sys.argv) > 3 else -1)
