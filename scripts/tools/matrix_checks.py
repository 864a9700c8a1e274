"""Holds the builds that scripts/matrix made to the release build, and prints the table: matrix_checks.py NAME..."""
import json
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

TOOL = "build/bin/sametick"
FAULTS = "build/bin/sametick-faults"
EXAMPLE = "projectiles"
BUG_TICK = 70

# Where each two-build fault shows against GCC with libstdc++ on x86-64. On the other toolchains it must not.
SHOWS_ON = {
    "argument-order": {"clang", "clang-libcxx", "aarch64"},
    "char-marker": {"aarch64"},
    "distribution": {"clang-libcxx"},
    "fused-multiply-add": {"aarch64", "gcc-native"},
    "sort-ties": {"clang-libcxx"},
}


class Failure(Exception):
    pass


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Failure(complaint)


def call(*command: str, code: int = 0) -> str:
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace",
                            check=False)
    require(result.returncode == code, f"`{' '.join(command)}` exited with {result.returncode}, not {code}\n"
            + (result.stdout + result.stderr)[-2000:])
    return result.stdout


def report(*command: str, code: int = 0) -> Any:
    return json.loads(call(*command, "--json", code=code))


def result_of(scenario: Any, check: str) -> Any:
    return next(each for each in scenario["checks"] if each["name"] == check)


class Toolchain:
    def __init__(self, name: str) -> None:
        self.name = name
        self.folder = f"build/matrix/{name}"
        self.tool = f"{self.folder}/sametick"
        self.trace = f"{self.folder}/{EXAMPLE}.trace"
        self.dump = f"{self.folder}/balls.trace"
        self.build: dict[str, str] = {}
        # A guest of qemu-user cannot start itself.
        self.own_runs = ["--exec", self.tool] if name == "aarch64" else []

    def record(self) -> str:
        require(Path(self.tool).exists(), f"it was not built; see {self.folder}/build.log")
        call(self.tool, "record", f"scenarios/{EXAMPLE}.toml", "-o", self.trace, "--detail", "state",
             *self.own_runs)
        call(f"{self.folder}/record-balls", self.dump)
        self.build = report(TOOL, "inspect", self.trace)["build"]
        keys = ("compiler", "library", "architecture", "system")
        require(all(key in self.build for key in keys), f"its trace does not say which build made it: {self.build}")
        return ", ".join(self.build[key] for key in keys)

    def match_goldens(self) -> str:
        portable = [each["path"] for each in report(TOOL, "list")["scenarios"]
                    if each["portable"] and not each["manual"]]
        require(portable, "there is no portable example")
        runs = report(TOOL, "verify", *portable, "--exec", self.tool, "--checks", "golden")["scenarios"]
        return f"{sum(result_of(run, 'golden')['status'] == 'pass' for run in runs)} of {len(portable)}"

    def verify_alone(self) -> str:
        run = report(self.tool, "verify", f"scenarios/{EXAMPLE}.toml", "--artifacts", f"{self.folder}/artifacts",
                     *self.own_runs)["scenarios"][0]
        return f"{sum(check['status'] == 'pass' for check in run['checks'])} pass"

    def read_traces(self, writers: list["Toolchain"]) -> str:
        """Its `diff` reads what each build wrote, and the release build's reads what it wrote."""
        for reader, theirs in ((self.tool, writers), (TOOL, [self])):
            call(reader, "diff", f"golden/{EXAMPLE}.trace", *(each.trace for each in theirs))
            call(reader, "diff", "build/matrix/balls.trace", *(each.dump for each in theirs))
            found = report(reader, "diff", self.dump, "build/matrix/bug.trace", code=1)["divergence"]
            require((found["tick"], found["entity"], found["field"]) == (BUG_TICK, "5", "speed"),
                    f"{reader} misplaced the bug in the recorder's trace: {found}")
        return f"{len(writers) + 1} builds'"

    def show_fault(self, path: Path) -> bool:
        against = (FAULTS, "verify", str(path), "--checks", "build", "--against", self.tool,
                   "--artifacts", f"{self.folder}/artifacts")
        bisect = (FAULTS, "bisect", str(path), "--exec-a", FAULTS, "--exec-b", self.tool)
        call(*against, "--set", "fixed=true")
        lacks_fma = self.name == "gcc-native" and "FMA available" not in self.build["floats"]
        if self.name not in SHOWS_ON[path.stem] or lacks_fma:
            call(*against)
            return False
        scenario = report(*against, code=1)["scenarios"][0]
        require(scenario["causes"] == ["build"], f"{path} was blamed on {scenario['causes']}")
        place = re.findall(r"Found in: (\w+), by (\w+)", path.read_text())[0]
        for finding in (result_of(scenario, "build"), report(*bisect, code=1)):
            found = finding["divergence"]
            require((found["component"], found["system"]) == place and "field" in found,
                    f"{path} was misplaced: {found}")
            require(finding.get("builds"), f"the report of {path} does not say how the builds differ")
        call(*bisect, "--set", "fixed=true")
        return True

    def show_faults(self) -> str:
        paths = sorted(Path("scenarios/faults/build").glob("*.toml"))
        require({path.stem for path in paths} == set(SHOWS_ON), "the list of two-build faults is out of date")
        return ", ".join(path.stem for path in paths if self.show_fault(path)) or "none, as expected"


def main() -> int:
    toolchains = [Toolchain(name) for name in dict.fromkeys(sys.argv[1:])]
    rows = {each.name: [each.name] for each in toolchains}
    failures = []

    def fill(toolchain: Toolchain, step: Callable[..., str], *arguments: object) -> None:
        try:
            rows[toolchain.name].append(step(*arguments))
        except Failure as failure:
            rows[toolchain.name].append("FAILED")
            failures.append(f"error: {toolchain.name}: {failure}")

    call("build/bin/record-balls", "build/matrix/balls.trace")
    call("build/bin/record-balls", "build/matrix/bug.trace", str(BUG_TICK))
    for each in toolchains:
        fill(each, each.record)
    working = [each for each in toolchains if each.build]
    for each in working:
        print(f"checking {each.name}", file=sys.stderr)
        fill(each, each.match_goldens)
        fill(each, each.verify_alone)
        fill(each, each.read_traces, working)
        fill(each, each.show_faults)

    table = [["toolchain", "build", "goldens", "own checks", "reads traces", "two-build faults caught"],
             *rows.values()]
    widths = [max(len(row[at]) for row in table if at < len(row)) for at in range(len(table[0]))]
    for row in table:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip(), flush=True)
    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
