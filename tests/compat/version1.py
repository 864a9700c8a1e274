"""What was written and stored with version 1 keeps working: version1.py BIN."""
import json
import subprocess
import unittest

from frozen import BIN, Frozen


class Version1(Frozen):
    version = "v1"

    def test_programs_match_their_goldens(self) -> None:
        for program, name in (("c", "ticker"), ("cpp", "sparks"), ("cpp", "spring")):
            scenario = self.ask(program, f"verify scenarios/{name}.toml")["scenarios"][0]
            self.assertIn(("golden", "pass"), [(check["name"], check["status"]) for check in scenario["checks"]])

    def test_a_state_trace_opens_whole_and_replays(self) -> None:
        self.assertEqual(self.ask("cpp", "replay sparks-state.trace")["compared"], [0, 40])
        self.assertEqual(self.ask("cpp", "diff sparks-state.trace sparks-state.jsonl")["compared"], [0, 40])

    def test_a_wrapped_ring_replays_and_equals_a_new_one(self) -> None:
        first, last = self.ask("c", "replay ticker-ring.trace")["compared"]
        self.assertTrue(0 < first < last == 2000)
        subprocess.run([BIN / "compat-v1-c", "play", "new.trace"], cwd=self.folder, check=True)
        self.assertEqual(self.ask("c", "diff ticker-ring.trace new.trace")["compared"][1], 2000)

    def test_a_snapshot_and_a_delta_restore_and_run_on(self) -> None:
        printed = subprocess.check_output([BIN / "compat-v1-saves"], cwd=self.folder, text=True)
        self.assertEqual(printed.splitlines(), [
            "tick 2, grass 924", "0.0: woolly 12, ate at 1 2", "1.1: woolly 1, ate at 2", "2.0: shorn 31, ate at 1",
            "tick 3, grass 892", "0.0: woolly 12, ate at 1 2", "1.1: woolly 1, ate at 3", "2.0: shorn 32, ate at 1 3"])

    def test_a_result_keeps_its_keys_and_can_be_merged(self) -> None:
        old = json.loads((self.folder / "result.json").read_text())
        del old["scenarios"][0]["phases"]  # Only `merge` reads it, to draw the page.
        scenario = self.folder / "scenarios/ticker.toml"
        scenario.write_text(scenario.read_text().replace("value = 3", "value = 4"))
        self.assert_keeps(old, self.ask("c", "verify scenarios/ticker.toml --checks golden,repeat --shard 1/1", 1))
        self.assert_keeps(old["scenarios"], self.ask("c", "merge result.json", 1)["scenarios"])

    def test_a_lost_key_or_a_changed_value_would_be_noticed(self) -> None:
        for new in ({"a": "1"}, {"a": "2", "why": ""}, {"a": "1", "why": 0}):
            self.assertRaises(AssertionError, self.assert_keeps, {"a": "1", "why": "words"}, new)


if __name__ == "__main__":
    unittest.main()
