"""Holds one page of the docs to the product: docs.py PAGE BUILD.

Links must lead somewhere. Fenced blocks are treated by their first line:
  sh [exit=N]        runs in a scratch copy of the examples, with the built programs on PATH
  sh tested-by=PATH  is too slow to run here; PATH is the script or test that runs it
  LANGUAGE from=PATH must be an excerpt of that file, where a line of "..." skips any lines
  text               is output
"""
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def is_excerpt(block: str, source: str) -> bool:
    def lines(text: str) -> str:
        return "\n" + "".join(line.strip() + "\n" for line in text.splitlines() if line.strip())
    whole, at = lines(source), 0
    for part in re.split(r"^\s*(?://|#|/\*)? ?\.\.\.(?: \*/)?\s*$", block, flags=re.MULTILINE):
        at = whole.find(lines(part), at)
        if at < 0:
            return False
        at += len(lines(part)) - 1
    return True


def lay_out(scratch: Path, build: Path) -> None:
    for name in ("scenarios", "golden"):
        shutil.copytree(ROOT / name, scratch / name)
    shutil.copy(ROOT / ".gitattributes", scratch)
    for name in ("ecs", "harness", "scripts", "tests", "docs"):
        (scratch / name).symlink_to(ROOT / name)
    (scratch / "build").symlink_to(build)


def run_block(block: str, expected: int, scratch: Path, build: Path) -> Iterator[str]:
    environment = {name: value for name, value in os.environ.items() if name != "CI"}
    environment["PATH"] = f"{build}/bin:{environment['PATH']}"
    result = subprocess.run(["bash", "-e", "-c", block], cwd=scratch, env=environment, stdin=subprocess.DEVNULL,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace", check=False)
    if result.returncode != expected:
        yield f"exit code {result.returncode}, not {expected}, from\n{block}{result.stdout}"


def problems(page: Path, scratch: Path, build: Path) -> Iterator[str]:
    text = page.read_text()
    fence = re.compile(r"^ *```(\S*)([^\n]*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
    for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", fence.sub("", text)):
        if not (page.parent / target).exists():
            yield f"the link to {target} leads nowhere"
    for language, words, block in fence.findall(text):
        options = dict(word.split("=", 1) for word in words.split())
        if "from" in options:
            if not is_excerpt(block, (ROOT / options["from"]).read_text()):
                yield f"this is not in {options['from']}:\n{block}"
        elif "tested-by" in options:
            if not (ROOT / options["tested-by"]).exists():
                yield f"there is no {options['tested-by']}"
        elif language == "sh":
            yield from run_block(block, int(options.get("exit", 0)), scratch, build)
        elif language != "text":
            yield f"nothing tests this block:\n{block}"


def main() -> int:
    assert is_excerpt("a\n// ...\nd\n", "a\nb\n  d") and not is_excerpt("a\nd\n", "a\nb\nd")
    build = Path(sys.argv[2]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        lay_out(Path(scratch), build)
        found = list(problems(ROOT / sys.argv[1], Path(scratch), build))
    for problem in found:
        print(f"{sys.argv[1]}: {problem}")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
