"""Files as people name, save and pass them, through the program on PATH."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from reader import Trace

SCENARIO = """simulation = "drift"
ticks = 9
params.entities = 2
[[spawn]]
tick = 1
label = "éclaireur un"
Position = { x = 1234.5 }
"""


class Saved(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" à moi")))
        self.scenario = self.folder / "scenarios/mêlée 二/un é.toml"
        self.scenario.parent.mkdir(parents=True)
        self.scenario.write_text(SCENARIO, "utf-8")

    def sametick(self, *words: str, exit_code: int = 0, piped: str = "") -> str:
        environment = {name: value for name, value in os.environ.items() if name != "CI"}
        result = subprocess.run(["sametick", *words], cwd=self.folder, env=environment, input=piped, encoding="utf-8",
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        self.assertEqual(result.returncode, exit_code, result.stdout)
        return result.stdout

    def test_a_golden_outlives_any_way_of_saving_its_scenario(self) -> None:
        self.sametick("accept", "--checks", "repeat", "--runs", "1")
        self.assertTrue((self.folder / "golden/mêlée 二/un é.trace").exists())
        for encoding in ("utf-8-sig", "utf-16"):
            self.scenario.write_text(SCENARIO.rstrip(), encoding, newline="\r\n")
            self.assertIn("mêlée 二/un é", self.sametick("verify", "--checks", "golden"))
        self.scenario.write_text(SCENARIO.replace("1234.5", "1234.25"), "utf-16")
        self.sametick("verify", "--checks", "golden", exit_code=1)
        self.scenario.write_text(SCENARIO, "latin-1")
        self.assertIn("un é.toml:6: byte 0xe9 is not UTF-8", self.sametick("verify", exit_code=2))

    def test_a_piped_log_of_digests_compares_with_its_trace(self) -> None:
        self.sametick("record", str(self.scenario), "-o", "é.trace")
        ticks = Trace((self.folder / "é.trace").read_bytes()).ticks
        for spelling in ("#X", "d"):
            log = "Frame;Checksum\r\n" + "".join(f"{tick.number};{tick.digest:{spelling}}\r\n" for tick in ticks)
            self.assertIn("agree on ticks 0 to 9", self.sametick("diff", "é.trace", "/dev/stdin", piped=log))
            changed = self.sametick("diff", "é.trace", "/dev/stdin", piped=log + "4;1\r\n", exit_code=1)
            self.assertIn("diverged at tick 4", changed)


if __name__ == "__main__":
    unittest.main()
