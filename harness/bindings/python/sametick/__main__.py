"""python -m sametick gym ID [FLAG...]               verify a Gymnasium environment
python -m sametick gym MODULE:FUNCTION [FLAG...]  verify the one that a function returns
python -m sametick class MODULE:CLASS [FLAG...]   verify a class with `tick`
python -m sametick COMMAND ...                    a command that runs no simulation, such as diff

MODULE may be a file, as in game.py:Game. The flags are those of `verify --help`, and --portable, which adds `libm`.
An environment has the parameters episode_ticks (100), info (true) and save (all, warmstart or positions), for --set.
In place of the flags may come any other command, as in: gym CartPole-v1 replay TRACE"""

import gc
import importlib.util
import os
import sys
from typing import Any

from . import _driven, _runtime, _targets
from ._native import Error, c
from ._one_call import verify_command

_BAD_USAGE = 2


def _verify_in_another_process(kind: str, target: str, flags: list[str]) -> int:
    """The tool starts its caller's command line again for each run, so that must end in the whole command."""
    import signal
    import subprocess

    with verify_command(kind, target, flags) as command:
        signal.signal(signal.SIGINT, lambda *_: None)  # The terminal sends it to the other process too.
        with subprocess.Popen(command) as process:
            signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    return process.returncode if process.returncode >= 0 else 128 - process.returncode


def _is_missing(module: str) -> bool:
    if module.endswith(".py"):
        return not os.path.isfile(module)
    try:
        return importlib.util.find_spec(module.partition(".")[0]) is None
    except ValueError:
        return True


def _environment(target: str) -> type:
    from . import _gym

    def find_recipe() -> _gym.Recipe:
        found: Any = [target]
        if target.endswith(_targets.SUFFIX):
            found = _targets.read(target)
        elif ":" in target and callable(function := _targets.find(target)):
            found = [function]
        if not isinstance(found[0], str):
            return _gym.Recipe(*found)
        return _gym.Recipe(_gym.recipe_for_id(found[0]).make_env, *found[1:])

    # Imports come before the run, so that the checks of the start-up see them. The caller of the tool needs none.
    if _driven.is_child() or any(word.startswith("--break") for word in sys.argv):
        gc.disable()
        importlib.import_module("gymnasium")
        _runtime.allocate_with_malloc_from_now_on()
        recipe = find_recipe()
        gc.freeze()
        gc.enable()
        _gym.Environment.recipe = staticmethod(lambda: recipe)
    return _gym.Environment


def _simulation(kind: str, target: str) -> type:
    if kind == "gym":
        return _environment(target)
    cls = _targets.read(target) if target.endswith(_targets.SUFFIX) else _targets.find(target)
    if not isinstance(cls, type):
        raise Error(f"`{target}` is not a class")
    return cls


def _refuse_missing(kind: str, target: str) -> None:
    if target.endswith(_targets.SUFFIX):
        if not os.path.isfile(target):
            raise Error(f"there is no file {target}")
    elif ":" in target:
        if _is_missing(module := target.rpartition(":")[0]):
            raise Error(f"there is no module or file `{module}`")
    elif kind == "class":
        raise Error(f"`{target}` is not of the form MODULE:CLASS")
    if kind == "gym" and _is_missing("gymnasium"):
        raise Error(f"Gymnasium is not installed for {sys.executable}")


def _main(words: list[str]) -> int:
    if words[:1] not in ([], ["gym"], ["class"], ["--help"], ["-h"]):
        return _driven.run_command({}, words)
    if len(words) < 2 or words[1].startswith("-"):
        wants_help = "--help" in words or "-h" in words
        print(__doc__, file=sys.stdout if wants_help else sys.stderr)
        return 0 if wants_help else _BAD_USAGE
    kind, target, *rest = words
    if not _driven.is_child():
        _refuse_missing(kind, target)
        if not rest or rest[0].startswith("-"):
            return _verify_in_another_process(kind, target, rest)
    return _driven.run_command({kind: _simulation(kind, target)}, rest, gets_random_input=True)


def _report_bad_usage(error: Error) -> int:
    print(f"error: {error}", file=sys.stderr)
    if "--json" in sys.argv:
        import json

        version = c.version().decode()
        header = {"format": 1, "version": version, "command": "verify", "status": "error", "exit_code": _BAD_USAGE}
        print(json.dumps({**header, "error": str(error)}))
    return _BAD_USAGE


if __name__ == "__main__":
    try:
        sys.exit(_main(sys.argv[1:]))
    except Error as refusal:
        sys.exit(_report_bad_usage(refusal))
