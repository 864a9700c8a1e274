"""SAMETICK_CSHARP is the command that runs the program NAME, on Mono or on .NET."""

import json
import os
import shlex
from typing import Any

import pytest
from support import SEEDS, finding, lines, only, passes, run, scenarios

COMMAND = os.environ["SAMETICK_CSHARP"]
IS_MONO = COMMAND.endswith(".exe")

# The check, a part of the cause or its reason, and a part of the guilty line.
FAULTS = {
    "random": ("entropy", "new Random()", "new Random()"),
    "guid": ("entropy", "Guid.NewGuid", "Guid.NewGuid()"),
    "now": ("clock", "clock", "DateTime.Now"),
    "string-hash": ("entropy", "hash code of a string", "NameOf(monster).GetHashCode()"),
    "object-hash": ("address", "hash code of an object", "monster.GetHashCode()"),
    "culture": ("host", "culture", 'double.Parse("1.5")'),
}
# On .NET this fails a second check, which must not be called a cause.
ALSO_FAILING = {"random": "entropy,clock"}


@pytest.fixture(autouse=True)
def library_for_mono(monkeypatch: pytest.MonkeyPatch) -> None:
    if IS_MONO:
        monkeypatch.setenv("LD_LIBRARY_PATH", os.environ["SAMETICK_BUILD_DIR"] + "/lib")


def program(name: str) -> list[str]:
    return shlex.split(COMMAND.replace("NAME", name))


def command_for(fault: str) -> list[Any]:
    return [*program("Faults"), "verify", "faults.toml", "--set", f"fault={fault}"]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named(fault: str) -> None:
    check, words, source = FAULTS[fault]
    if IS_MONO and fault == "string-hash":  # Mono's are the same in every process.
        return passes(check, *command_for(fault), *only(check))
    found = finding(check, *command_for(fault), *only(ALSO_FAILING.get(fault, check)))
    assert words in found["explanation"] + found["why"]
    suspects = [line for origin in found["origins"] for line in lines(origin, "called")]
    assert any(source in line for line in suspects) and len(suspects) == (2 if fault in ("random", "guid") else 1)
    assert not any(origin["proved"] for origin in found["origins"]) and "callers" not in found


@pytest.mark.parametrize("fault", FAULTS)
def test_its_twin_passes(fault: str) -> None:
    check = FAULTS[fault][0]
    passes(check, *command_for(fault), *only(check), "--set", "fixed=true")


def test_the_example_passes_every_check() -> None:
    checks = "show,repeat,pacing,restore,rollback,reuse,memory,address,clock,entropy,host"
    passes(checks, *program("Arena"), "verify", "arena.toml", *SEEDS)


@pytest.mark.skipif(IS_MONO, reason="Mono has no apphost")
def test_the_apphost_gives_the_same_run() -> None:
    apphost = program("Arena")[1].removesuffix(".dll")
    flags = ["verify", "arena.toml", "--checks", "repeat"]
    assert scenarios(apphost, *flags)[0]["digest"] == scenarios(*program("Arena"), *flags)[0]["digest"]


@pytest.mark.parametrize(
    "mistake, words",
    [
        ("null", ["tick 3, in system Move", "NullReferenceException", "Probes.cs:"]),
        ("handle", ["Thrower.held", "pointer or a handle", "[Sametick.Local]"]),
    ],
)
def test_an_exception_ends_the_run(mistake: str, words: list[str]) -> None:
    with open("thrower.toml", "w") as file:
        file.write(f'simulation = "thrower"\nticks = 5\n[params]\nmistake = "{mistake}"\n')
    (scenario,) = scenarios(*program("Probes"), "verify", "thrower.toml", exit_code=3)
    assert [part for part in words if part not in scenario["error"]] == []


@pytest.mark.parametrize("probe", ["changes", "non-changes", "tables", "allocations", "misuse"])
def test_reflection_and_the_recorder(probe: str) -> None:
    assert run(*program("Probes"), probe).stdout == "holds\n"


def test_fields_have_the_members_names() -> None:
    run(*program("Probes"), "traces")
    compared = json.loads(run(*program("Probes"), "diff", "a.trace", "b.trace", "--json", exit_code=1).stdout)
    found = {(each["component"], each["field"], each["b"]) for each in compared["divergence"]["differences"]}
    assert found == {("Units", "Health", "9"), ("Cells", "Weights[2]", "7"), ("World", "Origin.Y", "0.5")}
