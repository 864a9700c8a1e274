"""As faults.py, with numpy."""

from typing import Any

import numpy


class GlobalGenerator:
    """numpy.random's functions share a generator that nobody seeds."""

    def __init__(self, seed: int, fixed: bool = False) -> None:
        self.fixed = fixed
        self.rng = numpy.random.default_rng(seed)
        self.heat = numpy.zeros((8, 8))

    def tick(self) -> None:
        source: Any = self.rng if self.fixed else numpy.random
        self.heat += source.random((8, 8))


class GeneratorWithoutSeed:
    """default_rng() seeds itself from the system."""

    def __init__(self, seed: int, fixed: bool = False) -> None:
        self.rng = numpy.random.default_rng(seed if fixed else None)
        self.heat = numpy.zeros(8)

    def tick(self) -> None:
        self.heat += self.rng.random(8)


class EmptyArray:
    """The edges of an array from numpy.empty are never written."""

    def __init__(self, fixed: bool = False) -> None:
        self.fixed = fixed
        self.heat = numpy.arange(400.0)

    def tick(self) -> None:
        spread = numpy.zeros(400) if self.fixed else numpy.empty(400)
        spread[1:-1] = (self.heat[:-2] + self.heat[2:]) / 2
        self.heat = spread
