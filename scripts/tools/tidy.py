"""Runs clang-tidy on a build's translation units: tidy.py BUILD [FOLDER...].

A unit that passed is not checked again until it, a header of ours that it includes, or the settings change.
"""
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "sametick-tidy"
# Version 22 leaves system headers out, which makes it three times as fast. Warnings are the compilers' job.
TIDY = ["clang-tidy-22", "--quiet", "--extra-arg=-w"]


def own_files(unit: Path, folders: list[Path], seen: dict[Path, str]) -> dict[Path, str]:
    """The unit and all that it includes from `folders`, with their text."""
    seen[unit] = unit.read_text(errors="replace")
    for name in re.findall(r'#\s*include\s*[<"]([^>"]+)', seen[unit]):
        for folder in [unit.parent, *folders]:
            path = (folder / name).resolve()
            if path.is_file() and path not in seen:
                own_files(path, folders, seen)
    return seen


def check(build: Path, unit: Path, command: str, wanted: list[Path]) -> bool:
    folders = [Path(name) for name in re.findall(r"(?:-I|-isystem )(\S+)", command)]
    files = own_files(unit, [folder for folder in folders if folder.is_relative_to(ROOT)], {})
    sources = [path for path in files if path.suffix in (".c", ".cpp") and not path.is_relative_to(build)]
    if not any(source.is_relative_to(folder) for source in sources for folder in wanted):
        return True
    inputs = [command, (ROOT / ".clang-tidy").read_text(), *TIDY, *files.values()]
    stamp = PASSED / hashlib.sha256("\0".join(inputs).replace(str(ROOT), "").encode()).hexdigest()
    if stamp.exists():
        return True
    result = subprocess.run([*TIDY, f"--config-file={ROOT}/.clang-tidy", "-p", str(build), str(unit)],
                            capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    wanted = [Path(name).resolve() for name in sys.argv[2:]] or [ROOT]
    entries = json.loads((build / "compile_commands.json").read_text())
    units = {Path(entry["file"]): entry["command"] for entry in entries if Path(entry["file"]).exists()}
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda unit: check(build, unit, units[unit], wanted), units))
    print(f"clang-tidy: {results.count(False)} of {len(results)} translation units have findings")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
