"""Simulations with one mistake each. With --set fixed=true, each is its mended twin.

python3 -m sametick class faults.py:SetOrder
"""

import pickle
import random
import time
import uuid
from dataclasses import dataclass, field

NAMES = ["ash", "birch", "cedar", "elm", "fir", "oak"]


class SetOrder:
    """Whoever comes first in a set of names gets the largest share."""

    def __init__(self, fixed: bool = False) -> None:
        self.fixed = fixed
        self.tribes = set(NAMES)
        self.food = dict.fromkeys(NAMES, 0)

    def tick(self) -> None:
        share = 32
        for tribe in sorted(self.tribes) if self.fixed else self.tribes:
            self.food[tribe] += share
            share //= 2


class PassingSet:
    """The set lives for one line only, so no variable holds the fault."""

    def __init__(self, fixed: bool = False) -> None:
        self.fixed = fixed
        self.queue = list(NAMES)

    def tick(self) -> None:
        arrivals = self.queue[1:] + self.queue[:2]
        self.queue = list(dict.fromkeys(arrivals) if self.fixed else set(arrivals))


class UnseededRandom:
    """Its own generator is seeded, but one line uses the module's."""

    def __init__(self, seed: int, fixed: bool = False) -> None:
        self.fixed = fixed
        self.rng = random.Random(seed)
        self.wind = 0
        self.rain = 0

    def tick(self) -> None:
        self.wind += self.rng.randint(-3, 3)
        self.rain += self.rng.randint(0, 1000) if self.fixed else random.randint(0, 1000)


class RandomIds:
    """Orders get their ids from uuid4."""

    def __init__(self, fixed: bool = False) -> None:
        self.fixed = fixed
        self.orders: list[str] = []

    def tick(self) -> None:
        self.orders.append(str(len(self.orders) if self.fixed else uuid.uuid4()))


class WallClock:
    """A timer that only informs, and a cooldown in real time."""

    sametick_local = ("busy_seconds",)

    def __init__(self, fixed: bool = False) -> None:
        self.fixed = fixed
        self.busy_seconds = 0.0
        self.ticks = 0
        self.ready_at = 0.0

    def tick(self) -> None:
        began = time.perf_counter()
        self.ticks += 1
        self.ready_at = 0.5 + (self.ticks / 60 if self.fixed else time.time())
        self.busy_seconds += time.perf_counter() - began


@dataclass(eq=False)
class Wolf:
    number: int
    meals: int = 0


class ObjectSet:
    """A set of objects is in the order of their addresses."""

    def __init__(self, fixed: bool = False) -> None:
        self.fixed = fixed
        self.wolves = [Wolf(number) for number in range(12)]
        self.hungry = set(self.wolves)

    def tick(self) -> None:
        pack = sorted(self.hungry, key=lambda wolf: wolf.number) if self.fixed else list(self.hungry)
        for place, wolf in enumerate(pack):
            wolf.meals += place


class Ticket:
    issued = 0


class ClassCounter:
    """A class's attribute outlives the match."""

    def __init__(self, fixed: bool = False) -> None:
        if fixed:
            Ticket.issued = 0
        self.last_ticket = 0

    def tick(self) -> None:
        Ticket.issued += 1
        self.last_ticket = Ticket.issued


@dataclass
class Train:
    distance: float = 0.0
    wagons: int = 0


@dataclass
class UnsavedCache:
    """The top speed is worked out when a wagon is coupled, and is neither shown nor saved."""

    fixed: bool = False
    ticks: int = 0
    train: Train = field(default_factory=Train)
    top_speed: float = 2.0

    sametick_local = ("top_speed",)

    def tick(self) -> None:
        self.ticks += 1
        if self.ticks % 10 == 0:
            self.train.wagons += 1
            self.top_speed = 2 / (1 + self.train.wagons)
        self.train.distance += self.top_speed

    def save(self) -> bytes:
        return pickle.dumps((self.ticks, self.train))

    def load(self, data: bytes) -> None:
        self.ticks, self.train = pickle.loads(data)
        if self.fixed:
            self.top_speed = 2 / (1 + self.train.wagons)
