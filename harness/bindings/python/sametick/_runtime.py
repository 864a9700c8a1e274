"""Registers Python as a runtime: its words for each cause, and the generators that it can seed."""

import ctypes
import os
import random
import site
import sys
import traceback
from collections.abc import Callable, Iterable
from typing import Any

from . import _lines, _native, _variables
from ._native import c, encoded

_SEEDS_HASHES = 1
_FOLLOW_VARIABLE, _FOLLOW_EFFECTS = 2, 3
_OWN_GENERATOR = "random.Random(seed) or numpy.random.default_rng(seed)"

_needs_malloc_variable = True  # Python's own allocator would hide objects from `address`.

_TOPICS = {
    "hashes": dict(
        varied="PYTHONHASHSEED, and so the hashes of strings",
        cause="the order of a set, or the hash() of a string, reaches the simulation's state",
        why="Python hashes str and bytes differently in each process, and a set is in the order of its hashes",
        help="iterate over sorted(the_set), or use a dict, which keeps its order; for hash(), use zlib.crc32",
    ),
    "random": dict(
        check="entropy",
        varied="the `random` module's own generator started from another seed",
        cause="the simulation draws from the `random` module without seeding it",
        why="random.random(), random.choice() and the rest share one generator, which each process seeds by chance",
        help="give the simulation a generator of its own: self.rng = random.Random(seed)",
    ),
    "numpy.random": dict(
        check="entropy",
        varied="numpy's global generator started from another seed",
        cause="the simulation draws from numpy's global generator without seeding it",
        why="numpy.random.rand(), numpy.random.choice() and the rest share one generator, which each process seeds "
        "by chance",
        help="draw from self.rng = numpy.random.default_rng(seed); in a Gymnasium environment, from self.np_random",
    ),
    "entropy": dict(
        why="random.Random() and numpy.random.default_rng() without a seed, uuid4, secrets, os.urandom and os.getpid "
        "give every process different numbers",
        help=f"draw from {_OWN_GENERATOR}; in a Gymnasium environment, call super().reset(seed=seed) and draw from "
        "self.np_random",
    ),
    "start-up": dict(
        cause="a random number that was drawn while a module was imported reaches the simulation's state",
        why="a generator that a module makes without a seed, and whatever it draws, differs in every process",
        help=f"draw in the simulation's constructor, from {_OWN_GENERATOR}",
    ),
    "clock": dict(
        help="count ticks instead of calling time.time() or datetime.now(), and seed generators from the match's "
        'seed. If a timing only informs, name its attribute in the class: sametick_local = ("name",)',
    ),
    "address": dict(
        varied="objects lay at other addresses",
        cause="the id() of an object, or the order of a set of objects, reaches the simulation's state",
        why="an object without __hash__ is hashed by its address, which differs between processes, and a set is in "
        "the order of its hashes",
        help="keep objects in a list or a dict, or sort them by a number of their own; let no id() reach the state",
    ),
    "memory": dict(
        why="numpy.empty() and extension modules give out memory that holds whatever was there before",
        help="use numpy.zeros() or numpy.full() in place of numpy.empty(), or write each item before it is read",
    ),
    "reuse": dict(
        why="a module's variable, a class's attribute, a default argument or what reset() leaves alone outlives the "
        "match, so the next one starts from other state",
        help="set it afresh for each match: in reset() for a Gymnasium environment, or else in the constructor",
    ),
    "libm": dict(
        help="math.sin, math.exp, ** and their kin call the platform's library: use tables, or + - * / and math.sqrt. "
        "If you need only one kind of machine, say `portable = false` in the scenario, or leave out --portable",
    ),
    "locale": dict(help="use float(), str() and sorted(), which ignore the locale, and not the `locale` module"),
    "time-zone": dict(help="give datetimes a tzinfo, such as datetime.timezone.utc, and use time.gmtime()"),
    "listing": dict(help="put sorted() round os.listdir(), os.scandir(), glob() and Path.iterdir()"),
}


def _vary(factor: bytes, value: int) -> None:
    if factor == b"random":
        random.seed(f"sametick {value}")
    elif "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(0x5A3E0000 + value)


def _follow_lines(what: int, key: bytes) -> None:
    if what == _FOLLOW_VARIABLE:
        _lines.follow(_variables.digest_getter(key))
    else:
        _lines.follow(_lines.Effects(_variables.names_of_objects()) if what == _FOLLOW_EFFECTS else None)


def _or_exit(hook: Callable[..., None]) -> Callable[..., None]:
    """These hooks have no run to fail, and an experiment that was not made must not count as made."""

    def call(*arguments: Any) -> None:
        try:
            hook(*arguments)
        except BaseException:
            traceback.print_exc()
            os._exit(3)

    return call


class _Allocator(ctypes.Structure):
    _fields_ = [(name, ctypes.c_void_p) for name in ("context", "malloc", "calloc", "realloc", "free")]


def allocate_with_malloc_from_now_on() -> None:
    """Does what PYTHONMALLOC=malloc would, but spares the imports so far its cost, which is a quarter of theirs."""
    global _needs_malloc_variable
    raw, objects = _Allocator(), _Allocator()
    raw_domain, object_domain = 0, 2
    if sys.implementation.name != "cpython" or "PYTHONMALLOC" in os.environ or "t" in getattr(sys, "abiflags", "t"):
        return
    ctypes.pythonapi.PyMem_GetAllocator(raw_domain, ctypes.byref(raw))
    ctypes.pythonapi.PyMem_GetAllocator(object_domain, ctypes.byref(objects))
    if raw.context is None and objects.context is None:  # Otherwise a debugging hook or tracemalloc is in the way.
        # Python's realloc and free stay: they pass on any block that is not their own.
        objects.malloc, objects.calloc = raw.malloc, raw.calloc
        ctypes.pythonapi.PyMem_SetAllocator(object_domain, ctypes.byref(objects))
        _needs_malloc_variable = False


def register(classes: Iterable[type]) -> None:
    for cls in classes:
        _lines.claim_package_of(cls.__module__)
    if "numpy" in sys.modules:
        __import__("numpy.random")  # numpy 2 would seed its global generator only on first use, too late to vary.
    topics = [
        _native.Topic(name=encoded(name), **{part: encoded(text) for part, text in words.items()})
        for name, words in _TOPICS.items()
    ]
    environment = [
        *["PYTHONMALLOC=malloc"] * _needs_malloc_variable,
        "OPENBLAS_THREAD_TIMEOUT=4",  # Its idle threads would spin for 0.1 s in every run.
        f"PYTHONUSERBASE={site.getuserbase()}",  # What `pip install --user` put there stays when `host` moves $HOME.
    ]
    runtime = _native.Runtime(
        name=b"Python",
        flags=_SEEDS_HASHES,
        environment=os.fsencode("\n".join(environment)),
        hash_seed_variable=b"PYTHONHASHSEED",
        topics=(_native.Topic * len(topics))(*topics),
        topic_count=len(topics),
    )
    hooks: dict[str, Callable[..., None]] = {
        "vary": _vary,
        "follow_lines": _follow_lines,
        "list_variables": _variables.report_all,
        "get_variable": _variables.report_value,
        "set_variable": lambda key, data, size: _variables.assign(key, ctypes.string_at(data, size)),
        "stop_debugger": _lines.stop_at_next_line,
    }
    for name, hook in hooks.items():
        _native.set_hook(runtime, name, _or_exit(hook))
    c.register_runtime(runtime)
