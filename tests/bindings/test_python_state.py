"""Reflection and the recorder: every change to the state changes the digest, and nothing else does."""

import array
import collections
import copy
import dataclasses
import datetime
import decimal
import enum
import functools
import itertools
import json
import random
import sys
import threading
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import pytest
import sametick
from support import SAMETICK, run


class Team(enum.Enum):
    RED = 1
    BLUE = 2


class Point(NamedTuple):
    x: float
    y: float


@dataclasses.dataclass(eq=False)
class Unit:
    health: int
    at: Point
    target: "Unit | None" = None
    path: list[int] = dataclasses.field(default_factory=list)


class Slotted:
    __slots__ = ("value", "unset")

    def __init__(self) -> None:
        self.value = 1


class Tagged(list[int]):
    tag = ""


class World:
    sametick_local = ("lock",)
    shots: list[Unit]

    def __init__(self) -> None:
        self.count, self.ratio, self.flag, self.name, self.blob, self.nothing = 0, 0.0, False, "a", b"b", None
        self._private, self.team, self.lock = 1, Team.RED, threading.Lock()
        self.units = [Unit(health, Point(0.0, 1.0)) for health in (1, 2, 3)]
        self.units[0].target = self.units[1]
        self.units[1].target = self.units[0]
        self.shots, self.unknown = [], []
        self.by_id = {7: Unit(4, Point(0.0, 0.0))}
        self.stock = {"gold": 1, "wood": 2}
        self.by_cell = {(0, 1): "wall"}
        self.recent = collections.OrderedDict(a=1, b=2)
        self.names = {"ash", "elm"}
        self.grid = [[0, 1], [2, 3]]
        self.queue = collections.deque([1.5])
        self.packed = array.array("i", [1, 2])
        self.heat = numpy.zeros((40, 3), numpy.float32)
        self.empty = numpy.zeros((0, 3))
        self.records = numpy.zeros(100, [("a", "u1"), ("b", "f8")])
        self.waves = numpy.zeros(100, complex)
        self.rng, self.generator = random.Random(1), numpy.random.default_rng(1)
        self.slotted, self.space, self.tagged = Slotted(), types.SimpleNamespace(a=1), Tagged([1])
        self.date, self.price = datetime.date(2020, 1, 1), decimal.Decimal(1)
        self.cycle = iter([1, 2])
        self.callback = functools.partial(max, 1)
        self.me = self

    @functools.cached_property
    def cached(self) -> int:
        return 1


CHANGES = """
w.count = 1 | w.count = 0.5 | w.count = 2**70 | w.count = None | w.count = False | del w.count | w.ratio = -0.0
w.ratio = 2**53 + 1 | w.ratio = 2**53 | w.flag = True | w.name = "b" | w.name = "\\ud800" | w.name = None | w.blob = b""
w.nothing = 0 | w._private = 2 | w.team = Team.BLUE | w.added = 0 | w.units.pop() | w.units.reverse() | w.units = None
w.units[2].health = 9 | w.units[2].at = Point(0.0, 2.0) | w.units[2].added = 1 | w.units[2].path.append(1)
w.units[0].target = w.units[2] | w.units[2] = None | w.units[2].at = None | w.shots.append(Unit(0, Point(0.0, 0.0)))
w.unknown.append(0) | w.unknown.append([]) | w.by_id[7].health = 5 | w.by_id[8] = w.by_id.pop(7) | w.by_id["a"] = 1
w.by_id[-1] = 1 | w.stock["gold"] = 2 | w.stock["iron"] = 0 | w.stock[1] = 0 | del w.stock["wood"]
w.by_cell[0, 1] = "door"
w.by_cell[0, 2] = w.by_cell.pop((0, 1)) | w.recent.move_to_end("a") | w.names.add("oak") | w.grid[1][1] = 4
w.grid[0].append("a") | w.queue.append(0.0) | w.packed[1] = 3 | w.heat[39, 2] = 1 | w.heat = w.heat.reshape(3, 40)
w.heat = w.heat.astype("f8") | w.empty = numpy.zeros((0, 2)) | w.records["b"][99] = 1 | w.waves[99] = 1j
w.rng.random()
w.generator.random() | w.slotted.value = 2 | w.slotted.unset = 1 | w.space.a = 2 | w.tagged.tag = "x" | w.price += 1
w.date = datetime.date(2020, 1, 2) | next(w.cycle) | w.callback = functools.partial(max, 2) | w.me = None
"""


def digest_after(change: Callable[[Any], object]) -> int:
    world = World()
    with sametick.Recorder(world, ring_bytes=1 << 20) as recorder:
        change(world)
        return recorder.record(0)


def digest_of(statement: str) -> int:
    return digest_after(lambda world: exec(statement.strip(), globals(), {"w": world, "deepcopy": copy.deepcopy}))


def test_every_change_gives_another_digest() -> None:
    statements = ["pass", *itertools.chain.from_iterable(line.split("|") for line in CHANGES.strip().splitlines())]
    by_digest = collections.defaultdict(list)
    for statement in statements:
        by_digest[digest_of(statement)].append(statement)
    assert [same for same in by_digest.values() if len(same) > 1] == []


@pytest.mark.parametrize(
    "statement",
    [
        "w.lock = None",
        "w.cached",
        "w.stock = dict(reversed(w.stock.items()))",
        "w.names = {'elm'} | {'ash'}",
        "w.heat = numpy.asfortranarray(w.heat)",
        "w.units = deepcopy(w.units)",
        "w.rng = deepcopy(w.rng)",
        "w.count = numpy.int32(0)",
    ],
)
def test_what_is_not_state_leaves_the_digest(statement: str) -> None:
    assert digest_of(statement) == digest_of("pass")


def test_fields_have_the_attributes_names() -> None:
    for path, health in (("a.trace", 3), ("b.trace", 4)):
        world = World()
        with sametick.Recorder(world, path) as recorder:
            recorder.record(0)
            world.shots.append(Unit(health, Point(0.0, 0.0)))
            world.heat[1, 2] = health
            recorder.record(1)
    divergence = json.loads(run(*SAMETICK, "diff", "a.trace", "b.trace", "--json", exit_code=1).stdout)["divergence"]
    found = {(each["component"], each["field"]) for each in divergence["differences"]}
    assert (divergence["tick"], found) == (1, {("shots", "health"), ("World", "heat[5]")})


def test_traces_with_fields_of_their_own_do_not_agree() -> None:
    class Bag:
        def __init__(self, **items: int) -> None:
            vars(self).update(size=1, **items)

    for name, items in {"a": {"gold": 1}, "b": {"gems": 1}, "both": {"gold": 1, "gems": 1}}.items():
        with sametick.Recorder(Bag(**items), f"{name}.trace") as recorder:
            recorder.record(0)
    assert "each has fields" in run(*SAMETICK, "diff", "a.trace", "b.trace", "--json", exit_code=2).stdout
    run(*SAMETICK, "diff", "a.trace", "b.trace", "--ignore", "Bag.g*")
    run(*SAMETICK, "diff", "a.trace", "both.trace")


def test_a_tick_that_cannot_be_shown_is_not_recorded() -> None:
    world = World()
    with pytest.raises(sametick.Error, match="tick"), sametick.Recorder(world, "a.trace") as recorder:
        recorder.record(0)
        world.units[1].target = (each for each in "ab")
        with pytest.raises(sametick.Error, match=r"`units\[1\]\.target` is a generator"):
            recorder.record(1)
    with pytest.raises(sametick.Error, match="closed"):
        recorder.record(2)
    run(*SAMETICK, "diff", "a.trace", "a.trace", exit_code=2)


def test_a_dump_replays_from_its_save() -> None:
    script = """
import sys, sametick
class Walk:
    def __init__(self, run=None, stride=1):
        if run: run.declare_input("push", int, -5, 5)
        self.x, self.stride = 0, stride
    def tick(self, run): self.step(run.input("push"))
    def step(self, push): self.x = (self.x * 31 + push * self.stride) % 1000003
    def save(self): return str(self.x).encode()
    def load(self, data): self.x = int(data)
if sys.argv[1:]:
    sys.exit(sametick.main(Walk))
walk = Walk(stride=3)
with sametick.Recorder(walk, ring_bytes=8192, params={"stride": 3}) as recorder:
    recorder.declare_input("push", int, -5, 5)
    recorder.record(0)
    for tick in range(1, 1500):
        walk.step(tick % 7 - 3)
        recorder.record(tick, {"push": tick % 7 - 3})
    recorder.dump("dump.trace")
"""
    Path("walk.py").write_text(script)
    run(sys.executable, "walk.py")
    first, last = json.loads(run(sys.executable, "walk.py", "replay", "dump.trace", "--json").stdout)["compared"]
    assert 0 < first < last == 1499
