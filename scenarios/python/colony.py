"""Ants carry food home. Run it as: python3 colony.py verify colony.toml"""

import json
import random
import sys
from dataclasses import asdict, dataclass

import sametick


@dataclass
class Ant:
    position: int = 0
    load: int = 0


class Colony:
    """Ants on a line fetch food from a heap that the player moves"""

    ants: list[Ant]  # The list starts empty, so this says what its fields will be.

    def __init__(self, run: sametick.Run, seed: int, size: int = 20) -> None:
        run.declare_input("nudge", int, -1, 1)
        run.declare_phases("Hatch", "Walk")
        self.rng = random.Random(seed)
        self.size = size
        self.ants = []
        self.heap = 10
        self.store = 0

    def tick(self, run: sametick.Run) -> None:
        self.heap = max(1, self.heap + run.input("nudge"))
        with run.phase("Hatch"):
            if len(self.ants) < self.size and self.rng.random() < 0.3:
                self.ants.append(Ant())
        with run.phase("Walk"):
            for ant in self.ants:
                self.walk(ant)

    def walk(self, ant: Ant) -> None:
        ant.position += -1 if ant.load else self.rng.choice((0, 1, 1))
        if ant.position >= self.heap and not ant.load:
            ant.load = self.rng.randint(1, 3)
        if ant.position <= 0:
            self.store, ant.load = self.store + ant.load, 0

    def save(self) -> bytes:
        return json.dumps([self.rng.getstate(), [asdict(ant) for ant in self.ants], self.heap, self.store]).encode()

    def load(self, data: bytes) -> None:
        (version, words, gauss), ants, self.heap, self.store = json.loads(data)
        self.rng.setstate((version, tuple(words), gauss))
        self.ants = [Ant(**ant) for ant in ants]


if __name__ == "__main__":
    sys.exit(sametick.main(colony=Colony))
