"""Gymnasium and MuJoCo. scripts/test-runtimes installs them."""

import pickle
from typing import Any

import gymnasium
import numpy
import pytest
import sametick
from sametick import _saves
from support import SAMETICK, SEEDS, check_named, finding, lines, only, passes, run

GYM = [*SAMETICK, "gym"]
HOPPER = [*GYM, "Hopper-v5", "--ticks", 40, "--checks", "restore"]


def test_cartpole_passes_every_check() -> None:
    passes("show,repeat,reuse,memory,address,clock,entropy,host", *GYM, "CartPole-v1", *SEEDS)


def test_portable_adds_libm() -> None:
    found = finding("libm", *GYM, "Acrobot-v1", "--ticks", 20, "--portable", *only("libm"), "--explain", 0)
    assert "acrobot.py" in found["callers"][0]


def test_what_reset_forgets_is_named() -> None:
    found = finding("reuse", *GYM, "gym_faults.py:leaky", "--ticks", 10, *only("reuse"))
    (origin,) = found["origins"]
    assert (origin["proved"], origin["variable"]) == (True, "env.drift")
    assert "0.9 * self.drift" in lines(origin, "read")[0]
    passes("reuse", *GYM, "gym_faults:mended", "--ticks", 10, *only("reuse"))


def test_mujoco_needs_its_warm_start() -> None:
    (origin,) = finding("restore", *HOPPER, "--set", "save=positions")["origins"]
    assert (origin["proved"], origin["variable"]) == (True, "env.unwrapped.data.qacc_warmstart")
    passes("restore", *HOPPER, "--set", "save=warmstart")


def test_a_wrapped_mujoco_environment_is_saved_whole() -> None:
    def make() -> Any:
        env = gymnasium.make("Ant-v5", max_episode_steps=12)  # Ant reads what the step before has derived.
        return gymnasium.wrappers.RecordEpisodeStatistics(gymnasium.wrappers.NormalizeObservation(env))

    assert sametick.verify_env(make, ticks=30, args=["--checks", "restore,rollback"])["status"] == "pass"


def test_the_users_own_save_is_checked() -> None:
    def verify(load: Any) -> Any:
        flags = ["--checks", "restore", "--explain", "0"]
        return sametick.verify_env("CartPole-v1", ticks=12, save=lambda env: env.unwrapped.state, load=load, args=flags)

    result = verify(lambda env, state: setattr(env.unwrapped, "state", state))
    assert check_named("restore", result["scenarios"][0])["status"] == "pass"
    with pytest.raises(AssertionError, match=r"error\[restore\]"):
        verify(lambda env, state: setattr(env.unwrapped, "state", state.astype(numpy.float32)))


class Noisy(gymnasium.Wrapper):
    def step(self, action: Any) -> Any:
        observation, reward, *rest = super().step(action)
        return observation, reward + numpy.random.random(), *rest


def test_an_environment_that_the_test_registers_is_found() -> None:
    gymnasium.register("Noisy-v0", lambda: Noisy(gymnasium.make("CartPole-v1")))
    with pytest.raises(AssertionError, match=r"(?s)numpy's global generator.*test_gym\.py:\d+ in Noisy\.step"):
        sametick.verify_env(lambda: gymnasium.make("Noisy-v0"), ticks=3, args=["--checks", "entropy"])


class Crowded(gymnasium.Wrapper):
    def step(self, action: Any) -> Any:
        observation, _, *rest = super().step(action)
        crowd = [object() for _ in range(9)]
        return observation, sum(10**place * crowd.index(each) for place, each in enumerate(set(crowd))), *rest


def test_an_environments_objects_are_moved() -> None:
    with pytest.raises(AssertionError, match=r"error\[address\]"):
        flags = ["--checks", "address", "--explain", "0"]
        sametick.verify_env(lambda: Crowded(gymnasium.make("CartPole-v1")), ticks=2, args=flags)


def test_an_unknown_id_is_bad_input() -> None:
    assert "Did you mean: `CartPole`" in run(*GYM, "CartPol-v1", exit_code=2).stdout


def test_a_save_from_a_trace_cannot_call_functions() -> None:
    with pytest.raises(sametick.Error, match="not builtins.print"):
        _saves.from_bytes(pickle.dumps(print))
