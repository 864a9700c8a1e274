"""Verifies a class or an environment that has no scenario file, by writing one."""

import contextlib
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from ._native import Error

Value = bool | int | float | str
_TICKS = 300


class VerificationError(AssertionError):
    """The verdict was not a pass. The message is the report, and `result` is the JSON of `verify`."""

    def __init__(self, report: str, result: dict[str, Any]) -> None:
        super().__init__(report)
        self.result = result

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.result)


def _file_name(name: str) -> str:
    return re.sub(r"[^\w-]+", "-", name).strip("-")[:100] or "simulation"


@contextlib.contextmanager
def verify_command(kind: str, target: str, flags: Sequence[str]) -> Iterator[list[str]]:
    """Gives the command that does what `python -m sametick KIND TARGET FLAGS` stands for."""
    import shlex
    import tempfile

    lines = [f'simulation = "{kind}"', "seed = 1", f"ticks = {_TICKS}", "golden = false"]
    lines += [] if "--portable" in flags else ["portable = false"]
    lines += ["[[input]]", "random = true", f"every = {1 if kind == 'gym' else 10}"]
    program = [sys.executable, "-m", "sametick", kind, target]
    is_file = target.endswith(".target")
    name = _file_name(os.path.basename(target).removesuffix(".target") if is_file else target.rpartition(":")[2])
    with tempfile.TemporaryDirectory(prefix="sametick-") as folder:
        scenario = os.path.join(folder, name + ".toml")
        with open(scenario, "w", encoding="utf-8") as file:
            file.write("\n".join(lines) + "\n")
        others = [flag for flag in flags if flag != "--portable"]
        yield [*program, "verify", scenario, "--rerun-as", shlex.join(program), *others]


def _flags(seed: int, ticks: int, portable: bool, params: Mapping[str, Value]) -> list[str]:
    flags = ["--seed", str(seed), "--ticks", str(ticks), *["--portable"] * portable]
    for name, value in params.items():
        flags += ["--set", f"{name}={str(value).lower() if isinstance(value, bool) else value}"]
    return flags


def _verify(kind: str, name: str, target: object, flags: list[str]) -> dict[str, Any]:
    __tracebackhide__ = True  # pytest then shows the caller's line, and not ours.
    import json
    import shutil
    import subprocess
    import tempfile

    from . import _targets

    if _targets.is_loading:
        return {}
    with tempfile.TemporaryDirectory(prefix="sametick-") as folder:
        path = os.path.join(folder, _file_name(name) + _targets.SUFFIX)
        try:
            _targets.write(path, target)
        except Exception as error:
            raise Error(f"`{name}` cannot be handed to another process, so define it in a module: {error}") from error
        package_folder = os.path.dirname(os.path.dirname(__file__))
        search_path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), package_folder]))
        with verify_command(kind, path, [*flags, "--json"]) as command:
            environment = {**os.environ, "PYTHONPATH": search_path}
            ended = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", errors="replace")
        try:
            result: dict[str, Any] = json.loads(ended.stdout[ended.stdout.find("{") :])
        except ValueError:
            raise Error(f"sametick ended with exit code {ended.returncode}:\n{ended.stderr}") from None
        if ended.returncode == 0:
            return result
        # The commands in the report need the target, so it is kept beside the failing traces.
        traces = [trace for each in _findings(result) for trace in each.get("traces", ())]
        report = re.sub(r"(?m)^\d+ of \d+ done, after .*\n", "", ended.stderr)
        if traces:
            kept = shutil.copy(path, os.path.dirname(traces[0]))
            report = report.replace(path, kept)
            result = json.loads(json.dumps(result).replace(json.dumps(path)[1:-1], json.dumps(kept)[1:-1]))
    raise VerificationError(report.strip(), result)


def _findings(result: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for scenario in result.get("scenarios", ()):
        yield from [scenario, *scenario["checks"]]


def _without_repeats(flags: list[str], args: Sequence[str]) -> list[str]:
    """A flag in `args` replaces ours."""
    given = {word.partition("=")[0] for word in args}
    for flag, replacements in (("--seed", {"--seed", "--seeds"}), ("--ticks", {"--ticks"})):
        if given & replacements:
            del flags[flags.index(flag) : flags.index(flag) + 2]
    return [*flags, *args]


def verify(
    cls: type,
    *,
    seed: int = 1,
    ticks: int = _TICKS,
    params: Mapping[str, Value] | None = None,
    portable: bool = False,
    args: Sequence[str] = (),
) -> dict[str, Any]:
    """Runs every check on a class with `tick`, with random inputs, and returns the JSON of `verify`.

    `portable` adds the check `libm`, and `args` are further flags, such as ["--seeds", "1..20"].
    Raises a VerificationError, which is an AssertionError, unless the verdict is a pass.
    """
    __tracebackhide__ = True
    if not isinstance(cls, type):
        raise Error(f"each run makes its own simulation, so verify takes a class, not a {type(cls).__name__}")
    return _verify("class", cls.__name__, cls, _without_repeats(_flags(seed, ticks, portable, params or {}), args))


def verify_env(
    make_env: str | Callable[[], Any],
    *,
    seed: int = 1,
    ticks: int = _TICKS,
    episode_ticks: int = 100,
    info: bool = True,
    save: Callable[[Any], Any] | None = None,
    load: Callable[[Any, Any], object] | None = None,
    portable: bool = False,
    args: Sequence[str] = (),
) -> dict[str, Any]:
    """As `verify`, for the Gymnasium environment that has this id, or that this function returns.

    A tick is one reset or one step, and an episode is cut off after `episode_ticks` steps. Without `info`, the info
    dict is not compared. `save(env)` and `load(env, saved)` turn on `restore` and `rollback`, or replace the way in
    which a MuJoCo environment is saved.
    """
    __tracebackhide__ = True
    if not isinstance(make_env, str) and not callable(make_env):
        raise Error("each run makes its own environment, so verify_env takes an id or a function that returns one")
    if (save is None) != (load is None):
        raise Error("give both `save` and `load`, or neither")
    name = make_env if isinstance(make_env, str) else getattr(make_env, "__name__", "env")
    flags = _flags(seed, ticks, portable, {"episode_ticks": episode_ticks, "info": info})
    return _verify("gym", name, (make_env, save, load), _without_repeats(flags, args))
