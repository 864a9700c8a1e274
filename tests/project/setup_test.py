"""The scripts ask before they use sudo, if there is a terminal to ask on. Here sudo only prints."""
import os
import pty
import subprocess
import unittest
from pathlib import Path

SETUP = Path(__file__).resolve().parents[2] / "scripts/tools/setup.sh"
SCRIPT = 'source "$0"; id() { echo 1000; }; sudo() { echo "sudo $*"; }; as_root first; as_root second'


def run(answer: str | None) -> tuple[int, str]:
    """With no answer there is no terminal."""
    keyboard, terminal = pty.openpty()
    os.write(keyboard, f"{answer}\n".encode())
    stream = subprocess.DEVNULL if answer is None else terminal
    result = subprocess.run(["bash", "-c", SCRIPT, SETUP], stdin=stream, stderr=stream, stdout=subprocess.PIPE,
                            text=True, timeout=120, check=False)
    os.close(keyboard)
    os.close(terminal)
    return result.returncode, result.stdout


class Sudo(unittest.TestCase):
    def test_one_yes_is_enough(self) -> None:
        self.assertEqual(run("y"), (0, "sudo first\nsudo second\n"))

    def test_any_other_answer_stops_the_script(self) -> None:
        for answer in ("n", "", "yellow"):
            self.assertEqual(run(answer), (3, ""))

    def test_nobody_is_asked_without_a_terminal(self) -> None:
        self.assertEqual(run(None), (0, "sudo first\nsudo second\n"))


if __name__ == "__main__":
    unittest.main()
