"""Exceptions, optional hooks, and the one call."""

import sys
import textwrap
from pathlib import Path
from typing import Any

import pytest
import sametick
from support import SAMETICK, finding, run, scenarios

GAME = """
import sys, threading

class Game:
    def __init__(self, run, size=3):
        if size < 0:
            run.refuse_param("size", "must not be negative")
        run.declare_phases("Move")
        self.ticks = 0

    def tick(self, run):
        self.ticks += 1
        with run.phase("Move"):
            self.move()

    def move(self):
        pass

"""


def game_with(members: str) -> list[Any]:
    Path("game.py").write_text(GAME + textwrap.indent(textwrap.dedent(members), "    "))
    return [*SAMETICK, "class", "game.py:Game", "--ticks", 8]


@pytest.mark.parametrize(
    "members, words",
    [
        ("def move(self): 1 / (self.ticks - 3)", ["tick 3, in system Move: ZeroDivisionError", 'game.py", line 19']),
        ("def move(self): sys.exit(0)", ["SystemExit"]),
        ("def show(self): return {}['missing'] if self.ticks == 2 else self", ["tick 2", "KeyError: 'missing'"]),
        ("def teardown(self): raise OSError('full')", ["teardown", "OSError: full"]),
        ("def move(self): t = threading.Thread(target=[].pop); t.start(); t.join()", ["IndexError"]),
        ("def move(self): self.locks = [threading.Lock()]", ["locks", "[0]` is a lock", "sametick_local"]),
        ("def show(self): print(self.ticks)", ["show() must return the state"]),
        ("def tick(self): yield", ["cannot be a generator"]),
    ],
)
def test_an_exception_ends_the_run(members: str, words: list[str]) -> None:
    (scenario,) = scenarios(*game_with(members), exit_code=3)
    assert [part for part in words if part not in scenario["error"]] == []
    assert "_driven.py" not in scenario["error"]


def test_a_save_must_be_bytes() -> None:
    command = game_with("def save(self): return [1]\ndef load(self, data): pass")
    assert "must return bytes, not list" in finding("restore", *command, "--checks", "restore")["message"]


def test_a_refused_parameter_is_bad_input() -> None:
    assert "`size` must not be negative" in run(*game_with(""), "--set", "size=-1", exit_code=2).stdout


@pytest.mark.parametrize(
    "words", [["class", "absent.py:Game"], ["class", "faults.py:NAMES"], ["class", "faults"], ["gym", "absent:make"]]
)
def test_a_target_that_is_not_there_is_bad_usage(words: list[str]) -> None:
    ended = run(*SAMETICK, *words, exit_code=2)
    assert ended.stderr.startswith("error: ") and "Traceback" not in ended.stderr


def test_the_games_own_loop_is_paced() -> None:
    frame = """
    backlog, sametick_local = 0.0, "backlog"
    def frame(self, run, seconds):
        self.backlog += seconds
        while self.backlog >= run.dt and run.step(lambda: self.tick(run)):
            self.backlog -= run.dt
        {}
    """
    assert scenarios(*game_with(frame.format("pass")), "--checks", "pacing")[0]["status"] == "pass"
    finding("pacing", *game_with(frame.format("self.seconds = seconds")), "--checks", "pacing", "--explain", 0)


def test_a_show_that_writes_is_not_taken_for_an_address() -> None:
    command = game_with("def show(self):\n    self.ticks += 1\n    return self")
    finding("show", *command, "--checks", "show", "--explain", 0)


def test_drawing_must_not_write() -> None:
    command = game_with("def present(self, player): self.ticks += 1")
    finding("presentation", *command, "--checks", "presentation", "--explain", 0)


def test_libm_is_not_passed_for_maths_that_cannot_be_varied() -> None:
    command = [*SAMETICK, "class", "numpy_faults.py:EmptyArray", "--set", "fixed=true", "--ticks", 3]
    assert "inside numpy cannot be varied" in run(*command, "--checks", "libm", exit_code=2).stdout


class Counter:
    matches = 0

    def __init__(self, leaks: bool = False) -> None:
        Counter.matches += leaks
        self.count = Counter.matches

    def tick(self) -> None:
        self.count += 1


def test_a_failure_is_an_assertion_with_the_finding() -> None:
    assert sametick.verify(Counter, ticks=2, args=["--checks", "reuse"])["status"] == "pass"
    with pytest.raises(AssertionError, match=r"(?s)error\[reuse\].*Counter\.matches") as failure:
        sametick.verify(Counter, ticks=2, params={"leaks": True}, args=["--checks", "reuse"])
    rerun = failure.value.result["scenarios"][0]["checks"][0]["reproduce"]
    run("sh", "-c", rerun + " --explain 0", exit_code=1)


def test_a_script_is_loaded_only_up_to_its_call() -> None:
    script = """
    import sametick
    ORDER = list({"ash", "birch", "cedar", "elm"})
    class Game:
        def __init__(self): self.names = []
        def tick(self): self.names.append(ORDER[len(self.names)])
    try:
        sametick.verify(Game, ticks=3, args=["--checks", "entropy"])
    finally:
        open("ran", "a").write("x")
    """
    Path("script.py").write_text(textwrap.dedent(script))
    assert (
        "`script.ORDER` has the same contents in another order" in run(sys.executable, "script.py", exit_code=1).stderr
    )
    assert Path("ran").read_text() == "x"
