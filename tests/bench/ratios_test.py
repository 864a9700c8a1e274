"""Tests the table that scripts/bench prints: ratios_test.py SAMETICK_BENCH. No test here judges a real time."""
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BENCH = sys.argv.pop()
CONTEXT = {"num_cpus": 2, "compiler": "C", "hash": "AVX2"}


def timed(name: str, *microseconds: float) -> list[dict[str, Any]]:
    return [{"name": name, "run_type": "iteration", "time_unit": "us", "cpu_time": time, "real_time": time,
             "added_percent": 1, "bytes_a_tick": 8} for time in microseconds]


class Ratios(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.result = Path(folder.name) / "bench.json"
        self.page = Path(folder.name) / "page.md"

    def ratios(self, runs: list[dict[str, Any]] | None, *flags: str) -> subprocess.CompletedProcess[str]:
        if runs is not None:
            self.result.write_text(json.dumps({"context": CONTEXT, "benchmarks": runs}))
        return subprocess.run([sys.executable, str(ROOT / "scripts/tools/ratios.py"), str(self.result), *flags],
                              capture_output=True, text=True, check=False)

    def test_each_target_is_met_missed_or_not_run(self) -> None:
        others = timed("tick/arrays/100000", 100) + timed("tick/entt_group/100000", 300)
        quick = self.ratios(others + timed("tick/sametick/100000", 900, 1, 110, 111, 112)).stdout
        self.assertRegex(quick, r"tick: cost over arrays .* 1\.10 .*\| met")
        self.assertRegex(quick, r"tick: speed-up over an EnTT group .* 2\.73 .*\| met")
        self.assertRegex(quick, r"create: .*\| not run")
        slow = self.ratios(others + timed("tick/sametick/100000", 150)).stdout
        self.assertRegex(slow, r"tick: cost over arrays .* 1\.50 .*\| MISSED")
        self.assertRegex(slow, r"tick: speed-up over an EnTT group .* 2\.00 .*\| MISSED")

    def test_every_row_has_its_cases_and_only_a_whole_run_replaces_the_pages_tables(self) -> None:
        names = subprocess.check_output([BENCH, "--benchmark_list_tests"], text=True).split()
        names += [name.replace("/sametick/", f"/{peer}/") for name in names for peer in ("entt_view", "entt_group")]
        runs = [run for name in names for run in timed(name, 5)]
        original = (ROOT / "docs/performance.md").read_text()
        self.page.write_text(original)
        partial = self.ratios(runs[:1], "--into", str(self.page))
        self.assertIn("some cases did not run", partial.stderr)
        self.assertEqual(self.page.read_text(), original)
        whole = self.ratios(runs, "--into", str(self.page))
        self.assertEqual(whole.returncode, 0, whole.stdout + whole.stderr)
        self.assertRegex(self.page.read_text(), r"tick: cost over arrays +(\| +1\.00 ){3}\|\n")
        self.assertNotIn("MISSED", self.page.read_text())
        self.assertTrue(self.page.read_text().endswith(original.partition("<!-- to here -->")[2]))

    def test_the_smallest_cases_run(self) -> None:
        subprocess.run([BENCH, "--benchmark_filter=/10000$", "--benchmark_min_time=0.0001",
                        f"--benchmark_out={self.result}"], capture_output=True, check=True)
        self.assertRegex(self.ratios(None).stdout, r"save after one tick: cost over memcpy +\| +\d")


if __name__ == "__main__":
    unittest.main()
