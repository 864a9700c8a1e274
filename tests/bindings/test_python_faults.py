"""Each fault gets its cause, in Python's words, with its variable and its line. Its mended twin passes."""

import shlex
from typing import Any

import pytest
from support import SAMETICK, SEEDS, check_named, finding, lines, only, passes, run, scenarios

# The check, a part of the cause or its reason, then the origin: its variable, and a place's role and source.
FAULTS = {
    "faults.py:SetOrder": ("entropy", "order of a set", "SetOrder.tribes", "read", "for tribe in"),
    "faults.py:PassingSet": ("entropy", "order of a set", None, "read", "set(arrivals)"),
    "faults.py:UnseededRandom": ("entropy", "`random` module", "random.getstate()", "read", "self.rain +="),
    "faults.py:RandomIds": ("entropy", "uuid4", None, "called", "uuid.uuid4()"),
    "faults.py:WallClock": ("clock", "clock", None, "called", "time.time()"),
    "faults.py:ObjectSet": ("address", "set of objects", "ObjectSet.hungry", "read", "list(self.hungry)"),
    "faults.py:ClassCounter": ("reuse", "class's attribute", "faults.Ticket.issued", "written", "issued += 1"),
    "faults.py:UnsavedCache": ("restore", "load", "UnsavedCache.top_speed", "read", "+= self.top_speed"),
    "numpy_faults.py:GlobalGenerator": (
        "entropy",
        "numpy's global",
        "numpy.random.get_state()",
        "read",
        "source.random",
    ),
    "numpy_faults.py:GeneratorWithoutSeed": ("entropy", "default_rng", None, "called", "default_rng("),
    "numpy_faults.py:EmptyArray": ("memory", "numpy.empty", None, "read", "numpy.empty(400)"),
}


def command_for(target: str) -> list[Any]:
    return [*SAMETICK, "class", target, "--ticks", 12]


@pytest.mark.parametrize("target", FAULTS)
def test_a_fault_is_named(target: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PYTHONHASHSEED", "0")
    check, words, variable, role, source = FAULTS[target]
    found = finding(check, *command_for(target), *only(check))
    assert words in found["explanation"] + found["why"]
    (origin,) = found["origins"]
    assert origin.get("variable") == variable
    assert origin["proved"] == (variable is not None or role == "called")
    assert source in lines(origin, role)[0]


@pytest.mark.parametrize("target", FAULTS)
def test_its_twin_passes(target: str) -> None:
    check = FAULTS[target][0]
    passes(check, *command_for(target), *only(check), "--set", "fixed=true")


def test_the_commands_of_a_finding_work() -> None:
    found = finding("reuse", *command_for("faults.py:ClassCounter"), "--checks", "reuse", "--explain", 0)
    assert "error[reuse]" in run(*shlex.split(found["reproduce"]), "--explain", 0, exit_code=1).stdout
    stopped = run(*shlex.split(found["debug"]), input="p 'last:', self.last_ticket\ncontinue\n")
    assert "-> Ticket.issued += 1" in stopped.stdout
    assert "('last:', 0)" in stopped.stdout
    assert "Traceback" not in run(*shlex.split(found["debug"]), input="quit\n", exit_code=130).stderr


def test_no_advice_names_a_hook_that_python_lacks() -> None:
    (scenario,) = scenarios(*command_for("faults.py:SetOrder"), "--set", "fixed=true")
    assert check_named("restore", scenario)["help"] == "add save and load hooks"
    assert ["help" in check_named(name, scenario) for name in ("schedule", "order", "threads")] == [False] * 3


def test_the_example_passes_every_check() -> None:
    checks = "show,repeat,restore,rollback,reuse,memory,address,clock,entropy,host"
    passes(checks, SAMETICK[0], "colony.py", "verify", "colony.toml", *SEEDS)
