"""Prints the ratios in a JSON result of sametick-bench as a Markdown table, each beside its target.

The manual gets the same tables without the targets, which are for those who tune the code.
"""

import argparse
import json
import os
import statistics
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

NANOSECONDS = {"ns": 1.0, "us": 1e3, "ms": 1e6, "s": 1e9}
SIZES = (10_000, 100_000, 1_000_000)
TARGET_SIZE = 100_000
BEGIN = "<!-- scripts/bench --docs replaces everything from here -->\n"
END = "<!-- to here -->\n"


class Results:
    """Looking up a case that did not run raises KeyError."""

    def __init__(self, path: str) -> None:
        document = json.loads(Path(path).read_text(encoding="utf-8"))
        self.context: dict[str, Any] = document["context"]
        runs: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for run in document["benchmarks"]:
            if run.get("error_occurred"):
                sys.exit(f"{run['name']}: {run['error_message']}")
            if run["run_type"] == "iteration":
                runs[run["name"]].append(run)
        self.runs = dict(runs)

    def time(self, case: str, clock: str = "cpu_time") -> float:
        """The lower quartile: noise mostly adds, but the minimum rewards one burst of clock speed."""
        times = sorted(float(run[clock]) * NANOSECONDS[run["time_unit"]] for run in self.runs[case])
        return times[(len(times) - 1) // 4]

    def counter(self, case: str, name: str) -> float:
        return statistics.median(float(run[name]) for run in self.runs[case])


Figure = Callable[[Results, int], float]


@dataclass(frozen=True)
class Row:
    label: str
    figure: Figure
    at_most: float | None = None
    at_least: float | None = None

    def value(self, results: Results, entities: int) -> float | None:
        try:
            return self.figure(results, entities)
        except KeyError:
            return None

    def cells(self, results: Results, sizes: tuple[int, ...]) -> list[str]:
        values = [self.value(results, entities) for entities in sizes]
        judged = self.value(results, TARGET_SIZE)
        target, met = "", False
        if self.at_most is not None:
            target, met = f"at most {self.at_most:g}", judged is not None and judged <= self.at_most
        if self.at_least is not None:
            target, met = f"at least {self.at_least:g}", judged is not None and judged >= self.at_least
        verdict = "" if not target else "not run" if judged is None else "met" if met else "MISSED"
        return [self.label, *("" if value is None else f"{value:.2f}" for value in values), target, verdict]


def ratio(top: str, bottom: str, clock: str = "cpu_time") -> Figure:
    return lambda results, size: results.time(f"{top}/{size}", clock) / results.time(f"{bottom}/{size}", clock)


def speedup(work: str, over: str = "entt_view") -> Figure:
    return ratio(f"{work}/{over}", f"{work}/sametick")


def cost(work: str, over: str = "arrays") -> Figure:
    return ratio(f"{work}/sametick", f"{work}/{over}")


def percent(figure: Figure) -> Figure:
    return lambda results, size: 100 * figure(results, size)


def in_array_entities(work: str) -> Figure:
    """These cases run 100 systems."""
    return lambda results, size: ratio(f"{work}/sametick", "tick/arrays")(results, size) * size / 100


def counter(case: str, name: str) -> Figure:
    return lambda results, _: results.counter(case, name)


def at_size(figure: Figure, size: int) -> Figure:
    return lambda results, _: figure(results, size)


def growth(work: str) -> Figure:
    return lambda results, size: cost(work)(results, 1_000_000) / cost(work)(results, size)


def over_smallest(work: str) -> Figure:
    return lambda results, size: results.time(f"{work}/sametick/{size}") / results.time(f"{work}/sametick/{SIZES[0]}")


def drift_rows() -> Iterator[Row]:
    yield Row("tick: cost over arrays", cost("tick"), at_most=1.15)
    yield Row("tick: speed-up over an EnTT group", speedup("tick", "entt_group"), at_least=2.5)
    yield Row("tick: speed-up over an EnTT view", speedup("tick"))
    yield Row("tick and digest: cost over the arrays' bare tick", ratio("tick_digest/sametick", "tick/arrays"),
              at_most=2)
    yield Row("tick and digest: cost over the arrays' tick and XXH3", cost("tick_digest"))
    yield Row("tick and digest: speed-up over an EnTT group's bare tick",
              ratio("tick/entt_group", "tick_digest/sametick"), at_least=1)
    yield Row("tick and digest: speed-up over an EnTT group, snapshot and XXH3",
              speedup("tick_digest", "entt_group"), at_least=12)
    yield Row("digest, every page dirty: speed-up over EnTT's snapshot and XXH3",
              speedup("digest_all", "entt_group"), at_least=8)
    yield Row("the same, for one call of XXH3 on plain arrays", ratio("digest_all/entt_group", "digest_all/arrays"))
    yield Row("the same, for one component with padding", speedup("digest_padded"))
    yield Row("digest, 1% written: percent of a full digest",
              percent(ratio("digest_one_percent/sametick", "digest_all/sametick")), at_most=5)


def world_rows() -> Iterator[Row]:
    for work, label, tick, digest in (("mixed", "mixed world", 6, 5), ("thinned", "90% died", 2, 2),
                                      ("resettled", "90% died, then churned", None, None)):
        yield Row(f"{label}, tick: speed-up over EnTT views", speedup(f"{work}_tick"), at_least=tick)
        yield Row(f"{label}, tick and digest: speed-up over the same in EnTT",
                  speedup(f"{work}_tick_digest"), at_least=digest)
    yield Row("mixed world, tick and digest: speed-up over EnTT's bare tick",
              ratio("mixed_tick/entt_view", "mixed_tick_digest/sametick"))
    for share, limit in ((90, 1), (50, 1), (10, 2), (1, 2)):
        yield Row(f"{share}% of slots match: cost over an EnTT view", cost(f"matching_{share}", "entt_view"),
                  at_most=limit)
    for work in ("create", "destroy", "add", "remove", "get"):
        yield Row(f"{work}: speed-up over EnTT's registry", speedup(work), at_least=1.5)
    for work in ("save", "restore"):
        yield Row(f"{work} after one tick: cost over memcpy", cost(work), at_most=1.5)
    yield Row("encode a whole snapshot: cost over XXH3 of as many bytes", ratio("encode/sametick", "digest_all/arrays"))
    for work in ("digest", "save"):
        yield Row(f"{work} a grid after one write: cost over that with 10,000 cells", over_smallest(f"grid_{work}"))
    yield Row("an empty system: cost in entities of the arrays' tick", in_array_entities("empty_systems"),
              at_most=50)
    yield Row("the same, for a query that matches nothing", in_array_entities("unmatched_systems"))
    yield Row("flock: speed-up with 2 workers, by the wall clock",
              ratio("flock_1_worker/sametick", "flock_2_workers/sametick", "real_time"), at_least=1.7)


def other_rows() -> Iterator[Row]:
    yield Row("tick: growth from 100,000 to 1,000,000, over that of arrays", growth("tick"), at_most=1)
    yield Row("tick and digest: the same, over that of arrays and XXH3", growth("tick_digest"), at_most=1)
    yield Row("diff of two million-tick traces: cost over reading them",
              lambda results, _: cost("diff_digests", "read")(results, 1_000_000), at_most=2)
    yield Row("a trace of digests: bytes a tick", counter("diff_digests/read/1000000", "bytes_a_tick"),
              at_most=10)
    for way in ("numbers", "structs"):
        yield Row(f"showing {way} one by one: cost over a table", at_size(ratio(f"put/{way}", "put/table"), 3000))
    for shown, limit in (("fields", 4), ("columns", 2), ("columns_and_state", None)):
        yield Row(f"flight recorder, {shown.replace('_', ' ')}: percent added to a Box2D tick",
                  counter(f"box2d_tick/{shown}/200", "added_percent"), at_most=limit)


def table(figure_titles: list[str], rows: list[list[str]], has_targets: bool) -> str:
    lines = [line if has_targets else line[:-2] for line in (["Work", *figure_titles, "Target", "Result"], *rows)]
    widths = [max(map(len, column)) for column in zip(*lines)]
    right = [0 < column <= len(figure_titles) for column in range(len(widths))]
    lines.insert(1, ["-" * (width - 1) + (":" if flush else "-") for width, flush in zip(widths, right)])
    return "".join(
        "| " + " | ".join(cell.rjust(width) if flush else cell.ljust(width)
                          for cell, width, flush in zip(line, widths, right)) + " |\n" for line in lines)


def report(results: Results, has_targets: bool) -> str:
    context = results.context
    sized = [row.cells(results, SIZES) for row in (*drift_rows(), *world_rows())]
    others = [row.cells(results, (TARGET_SIZE,)) for row in other_rows()]
    load = context["load_avg"][0] if context.get("load_avg") else 0
    for_tuning = f" Load average: {load:.1f}. Targets apply at {TARGET_SIZE:,} entities." if has_targets else ""
    return "\n".join([
        f"Measured on {context.get('cpu', 'an unknown CPU')}, {context['num_cpus']} cores. "
        f"Compiler: {context['compiler']}. XXH3: {context['hash']}. "
        f"EnTT: {context.get('entt', 'absent')}.{for_tuning}\n",
        table([f"{entities:,}" for entities in SIZES], sized, has_targets), table(["Figure"], others, has_targets)])


def replace_in(page: Path, results: Results) -> None:
    before, _, rest = page.read_text(encoding="utf-8").partition(BEGIN)
    _, found, after = rest.partition(END)
    if not found:
        sys.exit(f"{page}: it lacks the lines {BEGIN.strip()} and {END.strip()}")
    if "| not run" in report(results, has_targets=True):
        sys.exit(f"{page}: left as it was, because some cases did not run")
    draft = page.with_suffix(".new")
    draft.write_text(f"{before}{BEGIN}\n{report(results, has_targets=False)}\n{END}{after}", encoding="utf-8")
    os.replace(draft, page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("result")
    parser.add_argument("--into", type=Path, help="a page whose tables to replace")
    arguments = parser.parse_args()
    results = Results(arguments.result)
    print(report(results, has_targets=True), end="")
    if arguments.into:
        replace_in(arguments.into, results)


if __name__ == "__main__":
    main()
