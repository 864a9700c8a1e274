"""What the tests of every frozen version share. Their first argument is the folder of the built programs."""
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

BIN = Path(sys.argv.pop(1))
# Scripts may depend on these values. Of the other keys, only the presence and the type are promised.
EXACT = {"format", "status", "name", "seed", "ticks", "digest", "causes", "tick", "exact", "system", "entity",
         "component", "field", "a", "b", "compared", "verdict", "command", "exit_code", "last_agreed_tick",
         "proved", "variable", "role", "line", "line_a", "line_b"}


class Frozen(unittest.TestCase):
    version = ""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / self.version
        shutil.copytree(Path(__file__).parent / self.version, self.folder)

    def command(self, program: str) -> list[str | Path]:
        return [BIN / f"compat-v1-{program}"]

    def ask(self, program: str, line: str, exit_code: int = 0) -> Any:
        result = subprocess.run([*self.command(program), *shlex.split(line), "--json"], cwd=self.folder,
                                capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, exit_code, result.stdout + result.stderr)
        return json.loads(result.stdout)

    def assert_keeps(self, old: Any, new: Any, key: str = "") -> None:
        if isinstance(old, dict):
            for name, value in old.items():
                self.assertIn(name, new, key)
                self.assert_keeps(value, new[name], name)
        elif key in EXACT:
            self.assertEqual(old, new, key)
        elif isinstance(old, list) and key != "notes":
            self.assertGreaterEqual(len(new), len(old), key)
            for before, now in zip(old, new):
                self.assert_keeps(before, now, key)
        else:
            self.assertEqual(isinstance(old, str), isinstance(new, str), key)
