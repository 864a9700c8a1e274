"""Reads each kind of input at one size and at ten times that: bench_inputs.py SAMETICK [WORD...].

Words select the cases whose titles have them.
"""
import contextlib
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

PROGRAM = Path(sys.argv[1]).absolute()
GROWTH_MAX = 15  # For ten times the work. Quadratic growth would be 100.
LOG_MIB_MAX = 64
CSV_SECONDS_MAX = 2
PYTHON_LOOP = """import json
for a, b in zip(open("a.log"), open("b.log")):
    json.loads(a) == json.loads(b)
"""


class Command(NamedTuple):
    words: list[str]
    exit_code: int
    says: str  # Shows that it read to the end.


class Case(NamedTuple):
    title: str
    size: int
    prepare: Callable[[int], Command]
    mib_max: float = float("inf")
    seconds_max: Callable[[], float] = lambda: float("inf")  # Asked while the larger files are there.


def write(name: str, lines: Iterable[str]) -> str:
    with open(name, "w") as file:
        file.writelines(line + "\n" for line in lines)
    return name


def diff_logs(lines: Callable[[int], Iterator[str]], last_tick: int) -> Command:
    """`lines` adds its argument to a value of the last tick."""
    return Command(["diff", write("a.log", lines(0)), write("b.log", lines(1))], 1, f"tick {last_tick}")


def hash_logs(ticks: int) -> Command:
    def lines(change: int) -> Iterator[str]:
        yield "tick,hash"
        for tick in range(1, ticks + 1):
            yield f"{tick},{(tick * 0x9E3779B97F4A7C15 + change * (tick == ticks)) % 2**64:016x}"
    return diff_logs(lines, ticks)


CSV_ROW = "{},{},{},{},{}"
JSON_ROW = '{{"tick":{},"entity":{},"Position":{{"x":{},"y":{}}},"hp":{}}}'


def state_logs(row: str, entities: int, rows: int, rolls_back: bool = False) -> Command:
    """Entities 0 means one tick that holds all the rows."""
    entities = entities or rows
    ticks = list(range(1, rows // entities + 1))
    if rolls_back:  # 1, 2, 1, 2, 3, 4, 3, 4...
        ticks = [2 * (n // 4) + n % 2 + 1 for n in range(len(ticks))]

    def lines(change: int) -> Iterator[str]:
        if row == CSV_ROW:
            yield "tick,entity,Position.x,Position.y,hp"
        for tick in ticks:
            for entity in range(entities):
                hp = 100 + change * (tick == ticks[-1] and entity == 0)
                yield row.format(tick, entity, entity + tick / 7, tick / 64, hp)
    return diff_logs(lines, ticks[-1])


def wide_logs(columns: int) -> Command:
    def lines(change: int) -> Iterator[str]:
        yield "tick,entity," + ",".join(f"C{column // 4}.f{column}" for column in range(columns))
        for tick in range(1, 1001):
            yield f"{tick},1" + f",{tick + change * (tick == 1000)}" * columns
    return diff_logs(lines, 1000)


def scenario(ticks: int, entities: int, tables: Iterable[str] = ()) -> str:
    head = f'simulation = "drift"\nticks = {ticks}\n[params]\nentities = {entities}'
    return write("drift.toml", [head, *tables])


def long_script(tables: int) -> Command:
    def pairs() -> Iterator[str]:
        for n in range(tables // 2):
            yield f'[[spawn]]\ntick = {n % 10}\nlabel = "unit {n}"\nPosition = {{ x = {n / 7}, y = 2 }}'
            yield f'[[set]]\ntick = 10\nentity = "unit {n}"\nPosition = {{ z = 1.5 }}'
    return Command(["record", scenario(10, 1, pairs()), "-o", "a.trace"], 0, "10 ticks")


def traces(ticks: int, entities: int) -> Command:
    paths = ["a.trace", "b.trace"]
    last_edit = f"[[spawn]]\ntick = {ticks}\nPosition = {{}}"
    for path, table in zip(paths, ("", last_edit)):
        source = scenario(ticks, entities, [table])
        subprocess.check_output([PROGRAM, "record", source, "--detail", "state", "-o", path])
    return Command(["diff", *paths], 1, f"tick {ticks}")


def half_of_python() -> float:
    seconds = cost_of(Command(["-c", PYTHON_LOOP], 0, ""), Path(sys.executable))[0]
    print(f"A Python loop over json.loads takes {seconds:.2f} s", file=sys.stderr)
    return seconds / 2


CASES = [
    Case("scenario: tables", 10_000, long_script),
    Case("traces of 1,000 entities: ticks", 3_600, partial(traces, entities=1000)),
    Case("traces of 600 ticks: entities", 5_000, partial(traces, 600)),
    Case("hash logs: rows", 100_000, hash_logs, LOG_MIB_MAX),
    Case("CSV, 1 entity a tick: rows", 100_000, partial(state_logs, CSV_ROW, 1), LOG_MIB_MAX),
    Case("CSV, 1,000 a tick: rows", 100_000, partial(state_logs, CSV_ROW, 1000), LOG_MIB_MAX,
         lambda: CSV_SECONDS_MAX),
    Case("CSV, 100,000 a tick: rows", 100_000, partial(state_logs, CSV_ROW, 100_000), LOG_MIB_MAX),
    Case("CSV, 10 a tick, each tick rolled back: rows", 100_000,
         partial(state_logs, CSV_ROW, 10, rolls_back=True), LOG_MIB_MAX),
    Case("JSON Lines, 1,000 a tick: rows", 100_000, partial(state_logs, JSON_ROW, 1000), LOG_MIB_MAX, half_of_python),
    Case("CSV, all in one tick: rows", 100_000, partial(state_logs, CSV_ROW, 0)),
    Case("CSV of 1,000 rows: columns", 200, wide_logs),
]


def cost_of(command: Command, program: Path = PROGRAM) -> tuple[float, float]:
    """CPU seconds and peak resident MiB. A child of Python's would begin with Python's peak."""
    result = subprocess.run(["time", "-f", "%U %S %M", program, *command.words],
                            capture_output=True, text=True, check=False)
    if result.returncode != command.exit_code or command.says not in result.stdout:
        sys.exit(f"sametick {command.words[0]} gave the wrong answer:\n{result.stdout}{result.stderr}")
    user, system, kib = map(float, result.stderr.splitlines()[-1].split())
    return user + system, kib / 1024


def main() -> int:
    missed = []
    print("| Input: what grows | From | Seconds | At 10 times | MiB | At 10 times |")
    print("|---" * 6 + "|")
    for case in CASES:
        if not all(word in case.title for word in sys.argv[2:]):
            continue
        (seconds, mib), (seconds_10, mib_10) = (cost_of(case.prepare(case.size * n)) for n in (1, 10))
        figures = f"{seconds:.2f} | {seconds_10:.2f} | {mib:.0f} | {mib_10:.0f}"
        print(f"| {case.title} | {case.size:,} | {figures} |", flush=True)
        if seconds_10 > GROWTH_MAX * seconds or mib_10 > GROWTH_MAX * mib:
            missed.append(f"{case.title}: the cost grew more than {GROWTH_MAX} times")
        if seconds_10 > (seconds_max := case.seconds_max()):
            missed.append(f"{case.title}: it took more than {seconds_max:.2f} s")
        if mib_10 >= case.mib_max:
            missed.append(f"{case.title}: it took {case.mib_max} MiB or more")
    for miss in missed:
        print("missed: " + miss)
    return 1 if missed else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        sys.exit(main())
