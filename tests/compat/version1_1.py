"""What was written and stored with version 1.1 keeps working: version1_1.py BIN BUILD."""
import json
import os
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

from frozen import BIN, Frozen

BUILD = Path(sys.argv.pop(1))
os.environ |= {"PYTHONPATH": f"{BUILD}/python", "LD_LIBRARY_PATH": f"{BUILD}/lib", "MONO_PATH": f"{BUILD}/mono"}


class Version1Point1(Frozen):
    version = "v1.1"

    def command(self, program: str) -> list[str | Path]:
        scripted: dict[str, list[str | Path]] = {"hive": ["/usr/bin/python3", "hive.py"],
                                                 "vault": ["mono", "Vault.exe"]}
        return scripted.get(program, [BIN / f"compat-{program}"])

    def output(self, *words: str | Path) -> str:
        return subprocess.check_output(words, cwd=self.folder, text=True)

    def stored(self, name: str) -> Any:
        return json.loads((self.folder / name).read_text())

    def assert_matches_golden(self, program: str, what: str) -> None:
        self.assertEqual(self.ask(program, f"review {what}")["scenarios"][0]["verdict"], "unchanged", what)

    def test_programs_match_their_goldens_and_load_their_saves(self) -> None:
        programs = {"camp": "camp", "mine": "mine", "mine-late": "mine", "ferry": "ferry", "hive": "hive"}
        if "harbour" in json.dumps(self.ask("ferry", "list scenarios/ferry.toml")["simulations"]):
            programs["harbour"] = "ferry"
        for name, program in programs.items():
            self.ask(program, f"verify scenarios/{name}.toml --checks golden,restore")

    def test_a_program_in_csharp_matches_its_golden(self) -> None:
        self.output("mcs", f"-r:{BUILD}/mono/Sametick.dll", "Vault.cs")
        self.assert_matches_golden("vault", "scenarios/vault.toml")

    def test_unmodified_programs_match_their_goldens(self) -> None:
        self.assert_matches_golden("camp", "--program 'cat table.csv' --name table")
        self.assert_matches_golden("camp", "--program 'cp table.csv {log}' --name lines --lines --mask hp")

    def test_a_trace_with_commands_and_a_grid_opens_whole_and_replays(self) -> None:
        self.assertEqual(self.ask("camp", "replay camp-state.trace")["compared"], [0, 20])
        self.assertEqual(self.ask("camp", "diff camp-state.trace camp-state.jsonl")["compared"], [0, 20])
        self.ask("camp", "verify camp-state.trace --checks repeat --ignore Ledger.left")

    def test_recorders_write_what_they_did(self) -> None:
        for name, words in (("gauge", []), ("hive", ["play"])):
            self.output(*self.command(name), *words, "new.trace")
            self.assertEqual(self.ask("camp", f"diff {name}.trace new.trace")["compared"][0], 0)

    def test_snapshots_restore_with_and_without_local_values(self) -> None:
        self.assertEqual(self.output(*self.command("camp"), "restore").splitlines(),
                         ["hired 2, tools 2, sown 1, shades 7", "hired 2, tools 2, sown 1, shades 0"])

    def test_a_result_keeps_its_origin_and_can_be_merged(self) -> None:
        old = self.stored("result.json")
        del old["scenarios"][0]["phases"]  # Only `merge` reads it, to draw the page.
        self.assert_keeps(old["scenarios"], self.ask("mine", "merge result.json", 1)["scenarios"])
        new = self.ask("mine", "verify scenarios/mine.toml --set leak=true --checks restore --explain 60 --shard 1/1",
                       exit_code=1)
        # The other places need watchpoints, and a line is quoted only from the folder in which it was compiled.
        places = old["scenarios"][0]["checks"][0]["origins"][0]["places"]
        del places[1:], places[0]["source"]
        self.assert_keeps(old, new)

    def test_the_flags_for_logs_keep_their_results(self) -> None:
        columns = "--tick-column when --id-column who --restart match"
        self.assert_keeps(self.stored("columns.json"), self.ask("camp", f"diff host.log guest.log {columns}", 1))
        self.assert_keeps(self.stored("lines.json"), self.ask("camp", "diff host.log guest.log --lines", 1))
        self.ask("camp", "diff host.log guest.log --tick-column when --hash-column who --ignore hp")
        self.ask("camp", r"diff host.log guest.log --pattern '^(?P<tick>\d+),(?P<id>\w+),'  --pattern ',(?P<hp>10)$'")


if __name__ == "__main__":
    unittest.main()
