"""The docs' checker passes a page that is true, and fails each kind of page that is not."""
import tempfile
import unittest
from pathlib import Path

from docs import PageChecker

REPORT = "printf '%s\\n' 'error: tick 7' '  x   1.5  vs  2.5' '  help: sort it' 'FAILED (0.3 s)'"


def block(first_line: str, *lines: str) -> str:
    return "\n".join([f"```{first_line}", *lines, "```", ""])


class Checker(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def problems(self, *blocks: str) -> str:
        (self.root / "page.md").write_text("".join(blocks))
        return "\n".join(PageChecker(self.root, self.root, self.root).problems(self.root / "page.md"))

    def test_true_output_passes(self) -> None:
        for lines in (["error: tick 7", "x 1.5 vs 2.5"], ["error: tick 7", "  ...", "FAILED (12 ms)"],
                      ["help: ... it"], ["...", "FAILED (0.3 s)", "..."]):
            self.assertEqual(self.problems(block("sh", REPORT), block("text", *lines)), "", lines)

    def test_invented_output_fails(self) -> None:
        for lines in (["all is well"], ["error: tick 8"], ["error: tick"], ["x 105 vs 2.5"], ["FAILED (soon)"],
                      ["error: tick 7", "help: sort it"], ["help: sort it", "...", "error: tick 7"],
                      ["error: tick 7", "...", "error: tick 7"], ["error: ... sort it"], ["..."], [""]):
            self.assertIn("but the commands printed", self.problems(block("sh", REPORT), block("text", *lines)), lines)

    def test_measured_output_may_differ_in_its_figures_only(self) -> None:
        self.assertEqual(self.problems(block("sh", REPORT), block("text measured", "x 9 vs <0.1")), "")
        self.assertIn("printed", self.problems(block("sh", REPORT), block("text measured", "y 9 vs <0.1")))

    def test_output_belongs_to_the_last_commands(self) -> None:
        shown = block("text", "error: tick 7")
        self.assertIn("printed", self.problems(block("sh", REPORT), block("sh", "echo other"), shown))
        self.assertIn("follows no command", self.problems(shown))
        self.assertIn("follows no command", self.problems(block("sh", REPORT), block("sh slow", "true"), shown))

    def test_the_exit_code_must_be_one_that_is_given(self) -> None:
        self.assertEqual(self.problems(block("sh exit=1", "false"), block("sh exit=0,1", "true")), "")
        self.assertIn("exit code 1", self.problems(block("sh", "false", "true")))
        self.assertIn("exit code 0", self.problems(block("sh exit=10", "true")))

    def test_a_named_test_must_run_each_command(self) -> None:
        (self.root / "test.py").write_text(
            '"""game shrink"""\n# game bench\ncall("game", "verify", path,\n     "--runs", 3)\n'
            'call("game", "accept", "--force")  # --prune\n')
        first_line = "sh tested-by=test.py"
        self.assertEqual(self.problems(block(first_line, "cd x && A=1 bin/game verify a.toml --runs 50  # slow")), "")
        for line in ("game shrink", "game bench", "game verify --force", "game accept --prune", "other verify", "game",
                     "game verify && game list", "game verify --run 3"):
            self.assertIn("test.py does not run", self.problems(block(first_line, line)), line)
        self.assertIn("there is no gone.py", self.problems(block("sh tested-by=gone.py", "game verify")))

    def test_a_named_test_must_expect_the_message(self) -> None:
        (self.root / "test.cpp").write_text('// no such door\nEXPECT_EQ(error, "no such "\n   "entity");\n')
        self.assertEqual(self.problems(block("text tested-by=test.cpp", "no such entity")), "")
        self.assertIn("does not expect", self.problems(block("text tested-by=test.cpp", "no such door")))

    def test_a_slow_command_is_a_script_that_has_its_flags(self) -> None:
        (self.root / "scripts").mkdir()
        (self.root / "scripts/soak").write_text("# --quick is gone\ncase $1 in --hours) ;; esac\n")
        (self.root / "scripts/soak").chmod(0o755)
        self.assertEqual(self.problems(block("sh slow", "scripts/soak --hours=2 -- --seeds 1..9")), "")
        self.assertIn("has no flag --quick", self.problems(block("sh slow", "scripts/soak --quick")))
        self.assertIn("none of our scripts", self.problems(block("sh slow", "scripts/gone")))

    def test_code_is_an_excerpt_of_its_file(self) -> None:
        (self.root / "a.c").write_text("a\nb\n  d\n")
        self.assertEqual(self.problems(block("c from=a.c", "a", "// ...", "d")), "")
        self.assertIn("not in a.c", self.problems(block("c from=a.c", "a", "d")))

    def test_the_readers_folder_variables_and_files_carry_over(self) -> None:
        start = block("sh", "mkdir game && cd game", "export SPEED=3") + block("c save=a.c", "a", "b", "c", "d")
        change = block("diff edit=a.c", " a", "-b", "+x", "...", " d", "+y")
        show = block("sh", "echo $SPEED $(cat ../game/a.c)")
        self.assertEqual(self.problems(start, change, show, block("text", "3 a x c d y")), "")

    def test_an_edit_must_fit_its_file_and_be_used(self) -> None:
        saved = block("c save=a.c", "a", "b", "a")
        self.assertIn("exactly once", self.problems(saved, block("diff edit=a.c", "-c"), block("sh", "true")))
        self.assertIn("exactly once", self.problems(saved, block("diff edit=a.c", "-a"), block("sh", "true")))
        self.assertIn("no command is run on a.c", self.problems(saved))

    def test_nothing_goes_unchecked(self) -> None:
        self.assertEqual(self.problems("# On `top`\n[here](page.md#on-top)\n", block("text figure", "a -> b")), "")
        self.assertIn("leads nowhere", self.problems("# Top\n[there](#bottom)"))
        self.assertIn("leads nowhere", self.problems("[there](gone.md)"))
        for first_line in ("cpp", "", "sh tested_by=x", "text output"):
            self.assertIn("nothing tests", self.problems(block(first_line, "true")), first_line)


if __name__ == "__main__":
    unittest.main()
