"""A simulation in Python, as it was written against version 1.1. `hive.py play TRACE` uses the recorder."""
import sys

import sametick


class Hive:
    sametick_local = ("drawn",)

    def __init__(self, seed: int, bees: int = 3) -> None:
        self.honey = [seed] * bees
        self.drawn = 0

    def tick(self) -> None:
        self.honey = [(cell * 5 + index) % 97 for index, cell in enumerate(self.honey)]

    def present(self, player: int) -> None:
        self.drawn += 1

    def save(self) -> bytes:
        return bytes(self.honey)

    def load(self, data: bytes) -> None:
        self.honey = list(data)


def play(path: str) -> None:
    hive = Hive(1)
    with sametick.Recorder(hive, path, seed=1) as recorder:
        for tick in range(6):
            recorder.record(tick)
            hive.tick()


if __name__ == "__main__":
    sys.exit(play(sys.argv[2]) if sys.argv[1:2] == ["play"] else sametick.main(hive=Hive))
