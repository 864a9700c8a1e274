"""A Gymnasium environment with a mistake, and its mended twin.

python3 -m sametick gym gym_faults.py:leaky
"""

from typing import Any

import gymnasium
import numpy


class Sailing(gymnasium.Env[Any, Any]):
    """The boat's drift builds up slowly, and reset() forgets it."""

    def __init__(self, fixed: bool = False) -> None:
        self.observation_space = gymnasium.spaces.Box(-1000.0, 1000.0, (1,), numpy.float64)
        self.action_space = gymnasium.spaces.Discrete(3)
        self.fixed = fixed
        self.position = 0.0
        self.drift = 0.0

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.position = float(self.np_random.uniform(-1, 1))
        if self.fixed:
            self.drift = 0.0
        return numpy.array([self.position]), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self.drift = 0.9 * self.drift + 0.1 * (int(action) - 1)
        self.position += self.drift
        return numpy.array([self.position]), -abs(self.position), abs(self.position) > 3, False, {}


def leaky() -> Sailing:
    return Sailing()


def mended() -> Sailing:
    return Sailing(fixed=True)
