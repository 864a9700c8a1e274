"""Holds one page of the docs to the product: docs.py PAGE BUILD.

Links must lead to a file, and to a heading in it. A fenced block is checked as its first line says, by the rules in
doc_rules.py:
  sh [exit=N[,N]]      runs in a scratch copy of the examples, set up as the README says. A page's blocks share their
                       folder and their exported variables, as in one terminal
  sh checkout=N        is one `verify` that exits with N. It runs in the checkout, so that it can quote source lines
  sh tested-by=PATH    is not run here; the test or script PATH must run each of its commands
  sh slow              takes too long for any test; each command must be one of our scripts, with flags that it has
  text                 must be an excerpt of what the last sh block printed. A line of "..." skips any lines, "..."
                       within a line skips any text, and a time such as "0.3 s" stands for any time
  text measured        likewise, where every figure stands for any figure
  text tested-by=PATH  is a message that the test PATH must spell out
  text figure          is a diagram or a formula, and no output
  LANGUAGE from=PATH   must be an excerpt of that file, where a line of "..." skips any lines
  LANGUAGE save=PATH   is a file that the reader saves, for a later command
  diff edit=PATH       is a change that the reader makes to such a file, where a line of "..." ends a hunk
"""
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import doc_rules as rules

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^ *```(\S*)([^\n]*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def lay_out(scratch: Path, build: Path) -> None:
    for name in ("scenarios", "golden"):
        shutil.copytree(ROOT / name, scratch / name)
    shutil.copy(ROOT / ".gitattributes", scratch)
    for name in ("ecs", "harness", "scripts", "tests", "docs"):
        (scratch / name).symlink_to(ROOT / name)
    (scratch / "build").symlink_to(build)


class PageChecker:
    """Checks a page's blocks in order. They share one scratch folder, and paths in their options start at `root`."""

    def __init__(self, root: Path, scratch: Path, build: Path) -> None:
        self.root = root
        self.scratch = scratch
        self.environment = {name: value for name, value in os.environ.items() if name != "CI"}
        self.environment |= {"PATH": f"{build}/bin:{Path(sys.executable).parent}:{os.environ['PATH']}",
                             "PWD": str(scratch), "SAMETICK_CHECKOUT": str(scratch)}
        self.printed: str | None = None  # By the last sh block, if it was run.
        self.unused_file: str | None = None  # Saved or edited since the last sh block that was run.

    def problems(self, page: Path) -> Iterator[str]:
        text = page.read_text()
        for file, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", FENCE.sub("", text)):
            target = page.parent / (file or page.name)
            if not target.exists() or (anchor and anchor not in rules.anchors(FENCE.sub("", target.read_text()))):
                yield f"the link to {file}#{anchor} leads nowhere"
        for language, option, block in FENCE.findall(text):
            name, _, value = option.strip().partition("=")
            if name in ("from", "tested-by") and not (self.root / value).is_file():
                yield f"there is no {value}"
            else:
                yield from self.block_problems(language, name, value, block)
        if self.unused_file:
            yield f"no command is run on {self.unused_file}"

    def block_problems(self, language: str, option: str, value: str, block: str) -> Iterator[str]:
        if language == "sh":
            self.printed = None
        match language, option:
            case _, "from":
                if not rules.is_excerpt(block, (self.root / value).read_text()):
                    yield f"this is not in {value}:\n{block}"
            case _, "save":
                self.unused_file = value
                Path(self.environment["PWD"], value).write_text(block)
            case "diff", "edit":
                self.unused_file = value
                yield from self.edit(Path(self.environment["PWD"], value), block)
            case "sh", "" | "exit":
                yield from self.run(block, value or "0")
            case "sh", "checkout":
                artifacts = shlex.quote(str(self.scratch / "sametick-artifacts"))
                checkout = shlex.quote(str(self.root))
                yield from self.run(f"(cd {checkout}; {block.strip()} --artifacts {artifacts})", value)
            case "sh", "tested-by":
                for command in rules.commands(block):
                    if not rules.is_run_by(command, (self.root / value).read_text()):
                        yield f"{value} does not run `{shlex.join(command)}`"
            case "sh", "slow":
                yield from self.script_problems(block)
            case "text", "" | "measured":
                if self.printed is None:
                    yield f"this output follows no command that is run:\n{block}"
                elif not rules.is_output(block, self.printed, measured=option == "measured"):
                    yield f"the page shows\n{block}but the commands printed\n{self.printed}"
            case "text", "tested-by":
                if not rules.is_expected_by(block, (self.root / value).read_text()):
                    yield f"{value} does not expect\n{block}"
            case "text", "figure":
                pass
            case _:
                yield f"nothing tests this block:\n{block}"

    def run(self, block: str, exit_codes: str) -> Iterator[str]:
        with tempfile.NamedTemporaryFile("r") as exported:
            script = f"trap 'env -0 >{exported.name}' EXIT\n{block}"
            result = subprocess.run(["bash", "-e", "-c", script], cwd=self.environment["PWD"], env=self.environment,
                                    stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                    errors="replace", check=False)
            self.environment = dict(entry.split("=", 1) for entry in exported.read().split("\0") if entry)
        self.printed, self.unused_file = result.stdout, None
        if str(result.returncode) not in exit_codes.split(","):
            yield f"exit code {result.returncode}, not {exit_codes}, from\n{block}{result.stdout}"

    @staticmethod
    def edit(file: Path, block: str) -> Iterator[str]:
        for before, after in rules.hunks(block):
            text = file.read_text()
            if text.count(before) != 1:
                yield f"{file.name} does not have this exactly once:\n{before}"
            file.write_text(text.replace(before, after))

    def script_problems(self, block: str) -> Iterator[str]:
        for command in rules.commands(block):
            script = self.root / command[0]
            if not command[0].startswith("scripts/") or not script.is_file() or not os.access(script, os.X_OK):
                yield f"{command[0]} is none of our scripts"
                continue
            for flag in rules.unknown_flags(command, script.read_text()):
                yield f"{command[0]} has no flag {flag}"


def main() -> int:
    build = Path(sys.argv[2]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        lay_out(Path(scratch), build)
        found = list(PageChecker(ROOT, Path(scratch), build).problems(ROOT / sys.argv[1]))
    for problem in found:
        print(f"{sys.argv[1]}: {problem}")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
