"""Plants one ULP three quarters into a long run of `drift`, and times `bisect` against one `record`.

Exits with 1 if a target is missed: 3 times the wall time of `record`, 256 MiB in any one process, and
less than twice the memory at ten times the ticks.
"""
import argparse
import json
import os
import struct
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

TIME_RATIO_MAX = 3
MEBIBYTES_MAX = 256
MEMORY_RATIO_MAX = 2


@dataclass
class Cost:
    wall_seconds: float
    cpu_seconds: float  # Of all its processes together.
    mebibytes: float  # Of the largest.
    output: str


def measure(program: str, folder: Path, words: list[str], expected_exit: int = 0) -> Cost:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryDirectory() as scratch:
        # GNU time starts the program, which would otherwise inherit the interpreter's peak memory.
        usage = Path(scratch) / "usage"
        began = time.monotonic()
        code = subprocess.call(["time", "-q", "-o", usage, "-f", "%U %S %M", program, *words],
                               cwd=folder, stdout=output)
        wall_seconds = time.monotonic() - began
        output.seek(0)
        if code != expected_exit:
            sys.exit(f"`{' '.join(words)}` exited with {code}:\n{output.read()}")
        user, system, kibibytes = map(float, usage.read_text().split())
        return Cost(wall_seconds, user + system, kibibytes / 1024, output.read())


def next_float32(value: float) -> float:
    bits = struct.unpack("<I", struct.pack("<f", value))[0]
    return float(struct.unpack("<f", struct.pack("<I", bits + 1))[0])


def write_scenarios(program: str, folder: Path, ticks: int, entities: int) -> dict[str, object]:
    """Returns the divergence that `bisect` must find."""
    text = f'simulation = "drift"\nseed = 7\nticks = {ticks}\ntick_rate = 30\n'
    text += f"[params]\nentities = {entities}\n"
    (folder / "a.toml").write_text(text)
    measure(program, folder, ["record", "a.toml", "--ticks", "1", "--detail", "state", "-o", "start.trace"])
    rows = measure(program, folder, ["inspect", "start.trace", "--tick", "0"]).output.splitlines()
    row = [json.loads(line) for line in rows if '"Velocity"' in line][entities // 2]
    tick, value = ticks * 3 // 4, next_float32(row["Velocity"]["y"])  # No system writes Velocity.
    text += f"[[set]]\ntick = {tick}\nentity = {row['entity']}\nVelocity = {{ y = {value!r} }}\n"
    (folder / "b.toml").write_text(text)
    return {"tick": tick, "entity": str(row["entity"]), "component": "Velocity", "field": "y"}


def run_at(program: str, ticks: int, entities: int) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        planted = write_scenarios(program, folder, ticks, entities)
        costs = {"record": measure(program, folder, ["record", "a.toml", "-o", "a.trace"])}
        measure(program, folder, ["record", "b.toml", "-o", "b.trace"])
        for operands in ("a.toml b.toml", "a.trace b.trace"):
            cost = measure(program, folder, ["bisect", *operands.split(), "--json"], expected_exit=1)
            found = json.loads(cost.output)["divergence"]
            if not planted.items() <= found.items():
                sys.exit(f"bisect {operands} found {found}, and not {planted}")
            costs[f"bisect {operands}"] = cost
    record = costs["record"]
    print(f"\n{ticks} ticks of {entities} entities; found {planted}")
    print(f"{'':24}{'wall s':>8}{'ratio':>7}{'CPU s':>8}{'ratio':>7}{'MiB':>7}")
    for name, cost in costs.items():
        print(f"{name:24}{cost.wall_seconds:8.2f}{cost.wall_seconds / record.wall_seconds:7.2f}"
              f"{cost.cpu_seconds:8.2f}{cost.cpu_seconds / max(record.cpu_seconds, 0.01):7.2f}"
              f"{cost.mebibytes:7.1f}", flush=True)
    return costs


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench-bisect", description=__doc__)
    parser.add_argument("--program", default="build/bin/sametick")
    parser.add_argument("--ticks", type=int, default=216_000)
    parser.add_argument("--entities", type=int, default=10_000)
    parser.add_argument("--skip-long", action="store_true", help="leave out the run of ten times the ticks")
    options = parser.parse_args()
    program = os.path.abspath(options.program)

    short = run_at(program, options.ticks, options.entities)
    long = {} if options.skip_long else run_at(program, options.ticks * 10, options.entities)
    misses = []
    for name, cost in short.items():
        if cost.wall_seconds > TIME_RATIO_MAX * short["record"].wall_seconds:
            misses.append(f"{name} took more than {TIME_RATIO_MAX} times as long as record")
        if cost.mebibytes > MEBIBYTES_MAX:
            misses.append(f"{name} needed more than {MEBIBYTES_MAX} MiB")
        if name in long and long[name].mebibytes >= MEMORY_RATIO_MAX * cost.mebibytes:
            misses.append(f"the memory of {name} doubled at ten times the ticks")
    print("\n" + "\n".join(f"missed: {miss}" for miss in misses) if misses else "\nevery target is met")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
