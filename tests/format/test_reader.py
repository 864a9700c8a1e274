"""Holds docs/format.md to what the programs on PATH write, through a reader that follows that page alone."""
import json
import struct
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

from reader import CHUNK, MAGIC, Trace, records
from state import SLOTS, Component, Field, Page, Row, State
from wire import Corrupt, H, Truncated

ROOT = Path(__file__).resolve().parents[2]
FROZEN = sorted((ROOT / "tests/harness/trace").glob("version1-*.trace"))


def written_by(*command: str) -> tuple[Trace, str]:
    """The trace whose path ends the command, and what the command printed."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "run.trace"
        printed = subprocess.check_output([*command, path], cwd=ROOT, text=True)
        return Trace(path.read_bytes()), printed


def resealed(data: bytes, change: Callable[[bytes], bytes]) -> bytes:
    """The trace with its chunks' bodies changed, though not in length, and every checksum right."""
    result, old, new = MAGIC, b"", b""
    for record in records(data):
        body = (change(record.body) if record.kind == CHUNK else record.body).replace(old, new)
        old, new = struct.pack("<Q", record.checksum), struct.pack("<Q", H(body, seed=record.kind))
        result += data[record.offset:record.offset + 9] + body + new
    return result


class Vectors(unittest.TestCase):
    def digest(self, dense: bool, health: dict[int, int], others: bool) -> str:
        def page(number: int, rows: list[Row], items: bytes = b"") -> Page:
            return Page(number, dense, rows, items)

        unit = Component(b"Unit", [Field(b"name", 13, 0), Field(b"at", 10, 2)])
        state = State([unit, Component(b"Tag", []), Component(b"Health", [Field(b"hp", 6, 1)])], dense)
        for k, (id, hp) in enumerate(sorted(health.items())):
            number = (id if dense else k) // SLOTS
            row = Row(id, True, struct.pack("<i", hp))
            state.pages[2].setdefault(number, page(number, [])).rows.append(row)
        if others:
            ox = Row(2, True, struct.pack("<Iff", 2, 1.5, -0.0))
            idle = Row(300, False, struct.pack("<Iff", 0, 0, 2))
            apart = {0: page(0, [ox], b"ox"), 1: page(1, [idle])}
            state.pages[0] = apart if dense else {0: page(0, [ox, idle], b"ox")}
            state.pages[1] = {0: page(0, [Row(2, True, b"")])}
        return f"{state.digest():016x}"

    def test_the_page_lists_the_digests_that_its_rules_give(self) -> None:
        page = (ROOT / "docs/format.md").read_text()
        for health, others in [({}, False), ({7: 100}, False), ({7: 100}, True),
                               ({id: id for id in range(600) if id % 3}, False),
                               ({id: id for id in [256, *range(1, 512, 2)]}, False)]:
            dense, arbitrary = (self.digest(ids, health, others) for ids in (True, False))
            self.assertTrue(f"| `{dense}` | `{arbitrary}` |" in page, (dense, arbitrary))
        self.assertTrue(f"`{H(H(0, 1), 2):016x}`" in page)


class Recorded(unittest.TestCase):
    def record(self, scenario: str, detail: str) -> Trace:
        trace, printed = written_by("sametick", "record", scenario, "--detail", detail, "--json", "-o")
        result = json.loads(printed)
        self.assertEqual(f"{trace.run_digest:016x}", result["digest"])
        self.assertEqual([tick.number for tick in trace.ticks], list(range(result["ticks"] + 1)))
        self.assertFalse(trace.disagreed)
        return trace

    def test_every_digest_follows_from_the_state(self) -> None:
        for name in ("drift", "projectiles"):
            trace = self.record(f"scenarios/{name}.toml", "state")
            self.assertEqual((trace.simulation, trace.seed, trace.dense), (name.encode(), 7, True))
            self.assertEqual(trace.agreed["tick"], 601)
            self.assertEqual(trace.agreed["component"], 601 * len(trace.components))

    def test_inputs_are_those_of_the_scenario(self) -> None:
        ticks = self.record("scenarios/projectiles.toml", "digests").ticks
        self.assertEqual(ticks[0].inputs, {})
        self.assertEqual(ticks[340].inputs, {(b"fire", 0): True, (b"turn", 0): -0.25})
        self.assertEqual(ticks[341].inputs, {(b"fire", 0): True})
        self.assertEqual(ticks[521].inputs, {})

    def test_steps_name_their_systems(self) -> None:
        ticks = self.record("scenarios/drift.toml", "systems").ticks
        self.assertLessEqual({b"Move", b"Regen"}, {step.phase for step in ticks[600].steps})

    def test_the_flight_recorder_writes_the_same_format(self) -> None:
        trace, _ = written_by("record-balls")
        self.assertEqual((trace.dense, trace.agreed["tick"], trace.disagreed), (False, 121, {}))
        self.assertEqual([tick.number for tick in trace.ticks if tick.inputs], [25, 75])

    def test_every_golden_is_sound(self) -> None:
        goldens = sorted((ROOT / "golden").rglob("*.trace"))
        self.assertTrue(goldens)
        for path in goldens:
            trace = Trace(path.read_bytes())
            self.assertTrue(trace.agreed["tick"], path)
            self.assertFalse(trace.disagreed, path)

    def test_the_frozen_traces_use_every_part(self) -> None:
        self.assertEqual(len(FROZEN), 2)
        for path in FROZEN:
            trace = Trace(path.read_bytes())
            self.assertEqual([tick.number for tick in trace.ticks], list(range(5, 11)))
            self.assertTrue(trace.agreed["tick"] and trace.agreed["component"])
            self.assertLessEqual(set(trace.disagreed), {"step"})  # The page says that those are made up.
            self.assertTrue(any(tick.save and tick.labels for tick in trace.ticks))
            self.assertTrue(any(step.draws for tick in trace.ticks for step in tick.steps))


class Damaged(unittest.TestCase):
    sound = FROZEN[0].read_bytes()

    def test_every_cut_is_truncated(self) -> None:
        for size in range(0, len(self.sound), 3):
            self.assertRaises(Truncated, Trace, self.sound[:size])

    def test_a_flipped_bit_is_corrupt(self) -> None:
        for at in range(0, len(self.sound), 3):
            flipped = bytearray(self.sound)
            flipped[at] ^= 1 << at % 8
            self.assertRaises(Corrupt, Trace, bytes(flipped))

    def test_nothing_may_follow_the_footer(self) -> None:
        self.assertRaisesRegex(Corrupt, "follows the footer", Trace, self.sound + b"\0")

    def test_a_missing_chunk_breaks_the_chain(self) -> None:
        first, second = list(records(self.sound))[1:3]
        without = self.sound[:first.offset] + self.sound[second.offset:]
        self.assertRaisesRegex(Corrupt, "the one before", Trace, without)

    def test_a_wrong_digest_is_found_behind_right_checksums(self) -> None:
        digest = next(tick.digest for tick in Trace(self.sound).ticks if tick.has_state)
        right, wrong = struct.pack("<Q", digest), struct.pack("<Q", digest ^ 1)
        forged = resealed(self.sound, lambda body: body.replace(right, wrong))
        self.assertTrue(Trace(forged).disagreed["tick"])


if __name__ == "__main__":
    unittest.main()
