"""Prints the CPU time of a passing `verify`, in runs of `record --unpinned`, and fails if one is above its limit."""
import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

SETUPS_MAX = 50


@dataclass
class Case:
    name: str
    title: str
    program: str
    scenario: str
    limit: int


def scenario(simulation: str, ticks: int, rest: str = "") -> str:
    return f'simulation = "{simulation}"\nseed = 1\nticks = {ticks}\ngolden = false\n{rest}\n'


CASES = [
    Case("long", "`drift`, 1,000 entities, 36,000 ticks", "sametick",
         scenario("drift", 36000, "params.entities = 1000"), 40),
    Case("large", "`drift`, 100,000 entities, 600 ticks", "sametick",
         scenario("drift", 600, "params.entities = 100000"), 60),
    Case("chain", "300 chained systems, 600 ticks", "bench-verify", scenario("chain", 600), 60),
    Case("wide", "the C API: 500 components and 300 phases, 600 ticks", "bench-verify", scenario("wide", 600), 60),
    Case("churn", "the C API: 200,000 allocations a tick, 60 ticks", "bench-verify", scenario("churn", 60), 60),
    Case("box2d", "Box2D with 200 bodies, 600 ticks", "sametick-engines",
         scenario("box2d", 600, "portable = false"), 30),
]


def cpu_seconds(command: list[str], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL,
                   env={**os.environ, "COUNT_SETUPS": str(folder / "setups")})
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def is_within_limits(case: Case, own: Path, unit: Path) -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "case.toml").write_text(case.scenario)
        record = [str(unit / case.program), "record", "case.toml", "--unpinned", "-o", "case.trace"]
        one = statistics.median(cpu_seconds(record, folder) for _ in range(5))
        (folder / "setups").write_text("")
        whole = cpu_seconds([str(own / case.program), "verify", "case.toml"], folder)
        setups = len((folder / "setups").read_text())
    is_within = whole / one <= case.limit and setups <= SETUPS_MAX
    print(f"| {case.title} | {one:.3f} | {whole:.2f} | {whole / one:.0f} | {case.limit} | {setups or ''} |"
          + ("" if is_within else " above the limit"), flush=True)
    return is_within


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="only these: " + ", ".join(case.name for case in CASES))
    parser.add_argument("--unit", type=Path, default=Path("build/bin"),
                        help="the folder of the programs whose `record` is the unit, such as another version's")
    arguments = parser.parse_args()
    print("| Scenario | `record`, seconds | `verify`, seconds | Runs | At most | Set-ups |\n|---|---|---|---|---|---|")
    results = [is_within_limits(case, Path("build/bin").resolve(), arguments.unit.resolve())
               for case in CASES if case.name in arguments.cases or not arguments.cases]
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
