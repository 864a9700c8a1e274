"""A Gymnasium environment as a simulation. A tick is one reset or one step."""

import atexit
import copy
import dataclasses
import importlib
from collections.abc import Callable
from typing import Any

from . import _lines, _saves, _variables
from ._driven import Run
from ._spelling import Entry, Speller, numpy


@dataclasses.dataclass
class Recipe:
    """How to make an environment, and how its user saves it."""

    make_env: Callable[[], Any]
    save: Callable[[Any], Any] | None = None
    load: Callable[[Any, Any], object] | None = None


class UnknownEnvironment(Exception):
    """The command line names no environment."""


def recipe_for_id(env_id: str) -> Recipe:
    """Imports the environment's module. Raises UnknownEnvironment."""
    gymnasium = importlib.import_module("gymnasium")
    module, _, name = env_id.rpartition(":")
    if module:
        importlib.import_module(module)
    spec = gymnasium.registry.get(name)
    if spec is not None and isinstance(spec.entry_point, str):
        _lines.claim_package_of(importlib.import_module(spec.entry_point.partition(":")[0]).__name__)

    def make_env() -> Any:
        try:
            return gymnasium.make(env_id)
        except (gymnasium.error.UnregisteredEnv, gymnasium.error.DeprecatedEnv) as error:
            raise UnknownEnvironment(str(error)) from None

    return Recipe(make_env)


def layers_of(env: Any) -> list[Any]:
    """The wrappers, outermost first, then the environment itself."""
    inner = getattr(env, "__dict__", {}).get("env")
    return [env, *(layers_of(inner) if hasattr(inner, "step") else [])]


@dataclasses.dataclass
class Step:
    """What the agent did and saw."""

    action: Any
    observation: Any
    reward: Any = 0.0
    terminated: Any = False
    truncated: Any = False
    info: list[str] = dataclasses.field(default_factory=list)
    episode: int = 0
    steps: int = 0  # Of this episode.


class _StepWithoutInfo(Step):
    sametick_local = ("info",)


_StepWithoutInfo.__name__ = "Step"


def _spelled_info(info: Any) -> list[str]:
    if not isinstance(info, dict):
        return [Speller({}).spell(info, "info")]
    if isinstance(info.get("episode"), dict):  # RecordEpisodeStatistics notes the real time that has passed.
        info = {**info, "episode": {key: value for key, value in info["episode"].items() if key not in ("t", "_t")}}
    return sorted(Speller({}).spell(Entry(*item), "info") for item in info.items())


def _sample_of(space: Any, seed: int) -> Any:
    space.seed(seed)
    return space.sample()


def _zeroed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _zeroed(item) for key, item in value.items()}
    if type(value) is tuple:
        return tuple(map(_zeroed, value))
    if isinstance(value, numpy().number):
        return type(value)(0)
    return numpy().zeros_like(value) if isinstance(value, numpy().ndarray) else value


class Environment:
    """A Gymnasium environment, on random actions"""

    recipe: Callable[[], Recipe]
    env: Any = None  # Every match of a process resets this one, as training does.

    def __init__(self, run: Run, episode_ticks: int = 100, info: bool = True, save: str = "all") -> None:
        if episode_ticks < 1:
            run.refuse_param("episode_ticks", "must be above 0")
        if save not in _saves.MUJOCO_SAVES:
            run.refuse_param("save", "must be one of " + ", ".join(_saves.MUJOCO_SAVES))
        run.declare_input("action", int, 0, 2**31 - 1)
        run.declare_phases("reset", "step")
        try:
            recipe = Environment.recipe()
            if Environment.env is None:
                Environment._make(recipe)
        except UnknownEnvironment as error:
            run.refuse_param("env", f"names no environment: {error}")
        _variables.roots.pop(type(self).__name__)  # The origin of a fault is never in this class.
        self._saver = _saves.saver_for(layers_of(self.env), save, recipe.save, recipe.load)
        if self._saver is None:
            for check in ("restore", "rollback"):
                run.skip_check(check, "only MuJoCo's state is known; for another, give verify_env `save` and `load`")
        self._episode_ticks = episode_ticks
        self._shows_info = info
        self._seed = run.seed
        # Sampling from the environment's own spaces would move generators that it may use.
        self._actions = copy.deepcopy(self.env.action_space)
        # There is no observation before the first reset. This one only gives the fields their shape.
        observation = _zeroed(_sample_of(copy.deepcopy(self.env.observation_space), 0))
        self._step = (Step if info else _StepWithoutInfo)(_sample_of(self._actions, 0), observation)

    @staticmethod
    def _make(recipe: Recipe) -> None:
        env = Environment.env = recipe.make_env()
        if not all(hasattr(env, name) for name in ("reset", "step", "action_space", "observation_space")):
            raise UnknownEnvironment(f"it gives a {type(env).__name__}, which has no reset, step and spaces")
        atexit.register(getattr(env, "close", lambda: None))
        layers = layers_of(env)
        for layer in layers:
            if not type(layer).__module__.startswith("gymnasium.wrappers"):
                _lines.claim_package_of(type(layer).__module__)
        _variables.roots.update({"env.unwrapped": layers[-1], "env": env} if len(layers) > 1 else {"env": env})

    def tick(self, run: Run) -> None:
        step = self._step
        # A vector of environments has arrays here, and resets its members itself.
        has_ended = any(numpy().ndim(flag) == 0 and flag for flag in (step.terminated, step.truncated))
        if step.episode == 0 or has_ended or step.steps >= self._episode_ticks:
            with run.phase("reset"):
                step.observation, info = self.env.reset(seed=self._seed if step.episode == 0 else None)
                step.reward, step.terminated, step.truncated = 0.0, False, False
                step.episode, step.steps = step.episode + 1, 0
                self._note(info)
            self._copy_action_space()
            return
        with run.phase("step"):
            step.action = _sample_of(self._actions, run.input("action"))
            result = self.env.step(copy.deepcopy(step.action))
            step.observation, step.reward, step.terminated, step.truncated, info = result
            step.steps += 1
            self._note(info)

    def _note(self, info: Any) -> None:
        if self._shows_info:
            self._step.info = _spelled_info(info)

    def _copy_action_space(self) -> None:
        """An environment may have another in each episode."""
        if self._actions != self.env.action_space:
            self._actions = copy.deepcopy(self.env.action_space)

    def show(self) -> Step:
        return self._step

    def save(self) -> bytes:
        assert self._saver is not None
        return _saves.to_bytes((vars(self._step), self._saver.save(self._step.episode > 0)))

    def load(self, data: bytes) -> None:
        assert self._saver is not None
        step, saved = _saves.from_bytes(data)
        if step["episode"] > 0 and self._step.episode == 0:
            self.env.reset(seed=self._seed)  # Whoever loads a checkpoint must do that first.
        self._saver.load(saved)
        self._copy_action_space()
        vars(self._step).update(step)
