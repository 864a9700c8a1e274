"""Holds docs/limits.md to the source, and the program on PATH to quick refusals in 1 GiB of memory."""
import re
import resource
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from reader import CHUNK, HEADER, MAGIC, records
from wire import H, low32

ROOT = Path(__file__).resolve().parents[2]
SOUND = ROOT / "tests/harness/trace/version1-dense.trace"
# Every constant of these files is a limit of some input.
SOURCES = ["harness/scenario/limits.hpp", "harness/trace/limits.hpp", "harness/state/schema_rules.hpp",
           "harness/logs/limits.hpp", "harness/report/json_value.cpp", "ecs/src/validation.cpp"]


def limits_in_source() -> dict[str, int]:
    limits = {}
    for source in SOURCES:
        text = (ROOT / source).read_text()
        for name, value in re.findall(r"constexpr \S+ (k\w+Max) = ([^;]+);", text):
            number, _, shift = re.sub(r"std::\w+|[{}']", "", value).partition("<<")
            limits[name] = int(number) << int(shift or 0)
    return limits


def limits_on_page() -> dict[str, int]:
    rows = re.findall(r"\| ([\d,]+) ?(KiB|MiB)? \| `(\w+)` \|", (ROOT / "docs/limits.md").read_text())
    shifts = {"": 0, "KiB": 10, "MiB": 20}
    return {name: int(number.replace(",", "")) << shifts[unit] for number, unit, name in rows}


class Page(unittest.TestCase):
    maxDiff = None

    def test_it_states_every_limit_as_the_source_has_it(self) -> None:
        self.assertGreater(len(limits_in_source()), 40)
        self.assertEqual(limits_on_page(), limits_in_source())


def frame(kind: int, length: int) -> bytes:
    head = struct.pack("<BI", kind, length)
    return head + struct.pack("<I", low32(H(head)))


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def with_states(states: bytes, size: int) -> bytes:
    """A sound header and a chunk with these compressed states: the last field of a number counts."""
    chunk = list(records(SOUND.read_bytes()))[1]
    body = chunk.body + b"\x42" + varint(len(states)) + states + b"\x48" + varint(size)
    checksum = struct.pack("<Q", H(body, seed=CHUNK))
    return SOUND.read_bytes()[:chunk.offset] + frame(CHUNK, len(body)) + body + checksum


def zstd_zeros(size: int) -> bytes:
    """4 bytes for each 128 KiB."""
    block = 128 << 10
    more, last = (struct.pack("<I", block << 3 | kind) for kind in (2, 3))
    return b"\x28\xb5\x2f\xfd\x00\x38" + more * (size // block - 1) + last


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


class UnderAMemoryCap(unittest.TestCase):
    def expect_refusal(self, command: list[str | Path], content: bytes, message: str) -> None:
        with tempfile.NamedTemporaryFile() as file:
            file.write(content)
            file.flush()
            result = subprocess.run(["sametick", *command, file.name], preexec_fn=cap, text=True,
                                    stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        self.assertIn(file.name, result.stdout)
        self.assertIn(message, " ".join(result.stdout.split()))
        self.assertEqual(result.returncode, 2)

    def expect_scenario_refusal(self, body: str, message: str) -> None:
        self.expect_refusal(["verify"], f'simulation = "drift"\nticks = 1\n{body}\n'.encode(), message)

    def test_a_huge_declared_length(self) -> None:
        self.expect_refusal(["diff", SOUND], MAGIC + frame(HEADER, 2**32 - 1), "and the limit is 256 MiB")
        self.expect_refusal(["diff", SOUND], MAGIC + frame(HEADER, 256 << 20), "truncated at byte 22")

    def test_a_zstd_bomb(self) -> None:
        bomb = zstd_zeros(16 << 30)
        self.expect_refusal(["diff", SOUND], with_states(bomb, 16 << 30), "block, and the limit is")
        self.expect_refusal(["diff", SOUND], with_states(bomb, 1 << 20), "does not decompress to the size")

    def test_a_key_with_100000_parts(self) -> None:
        self.expect_scenario_refusal("a." * 99_999 + "a = 1", ":3: a key has more than 32 parts")

    def test_a_spawn_of_2_to_the_40_entities(self) -> None:
        self.expect_scenario_refusal(f"[[spawn]]\ntick = 0\ncount = {2**40}\nPosition = {{}}",
                                     ":5: `count` must be a whole number from 1 to 16777216")

    def test_json_nested_100000_deep(self) -> None:
        self.expect_refusal(["inspect"], b'{"tick":1,"a":' + b"[" * 100_000 + b"\n", "more than 32 deep")
        self.expect_refusal(["merge"], b'{"a":' + b"[" * 100_000, "nested too deeply")

    def test_a_result_with_a_huge_scenario(self) -> None:
        start = b'{"scenarios":[{"checks":['
        self.expect_refusal(["merge"], start + b"{}," * 4_000_000, "has more than 4000000 values")
        self.expect_refusal(["merge"], start + b'"' + b"a" * (65 << 20), "takes more than 64 MiB")


if __name__ == "__main__":
    unittest.main()
