"""With SAMETICK_THOROUGH set, each fault and twin gets every check, and each honest example 20 seeds."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SAMETICK = [sys.executable, "-m", "sametick"]
IS_THOROUGH = bool(os.environ.get("SAMETICK_THOROUGH"))
SEEDS = ["--seeds", "1..20"] if IS_THOROUGH else []


def only(checks: str) -> list[str]:
    return [] if IS_THOROUGH else ["--checks", checks]


def run(*command: Any, exit_code: int = 0, **options: Any) -> subprocess.CompletedProcess[str]:
    ended = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert ended.returncode == exit_code, ended.stderr + ended.stdout
    return ended


def scenarios(*command: Any, exit_code: int = 0) -> list[dict[str, Any]]:
    return json.loads(run(*command, "--json", exit_code=exit_code).stdout)["scenarios"]


def check_named(name: str, scenario: dict[str, Any]) -> dict[str, Any]:
    return next(check for check in scenario["checks"] if check["name"] == name)


def finding(cause: str, *command: Any) -> dict[str, Any]:
    """Runs a command that must fail for this cause alone."""
    (scenario,) = scenarios(*command, exit_code=1)
    assert scenario["causes"] == [cause]
    return check_named(cause, scenario)


def passes(checks: str, *command: Any) -> None:
    """Runs a command that must pass, without skipping these checks."""
    for scenario in scenarios(*command):
        assert [check_named(name, scenario)["status"] for name in checks.split(",")] == ["pass"] * len(
            checks.split(",")
        )


def lines(origin: dict[str, Any], role: str) -> list[str]:
    """The source of its places that have this role, read from their files."""
    places = [place for place in origin["places"] if place["role"] == role]
    return [Path(place["file"]).read_text().splitlines()[place["line"] - 1].strip() for place in places]
