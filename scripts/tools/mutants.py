"""Plants bugs in the tree that holds this file: mutants.py [NUMBER...]. With --fit, it only finds their places."""
import re
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TEST_SECONDS_MAX = 1200


@dataclass
class Mutant:
    number: int
    path: Path
    sound: str
    planted: str
    tests: list[str]

    def place(self) -> re.Match[str]:
        pattern = r"\s*".join(map(re.escape, self.sound.split()))
        places = list(re.finditer(pattern, self.path.read_text()))
        if len(places) != 1:
            sys.exit(f"error: mutant {self.number}: `{self.sound}` is in {self.path} {len(places)} times, not once")
        return places[0]


def load() -> list[Mutant]:
    entries = tomllib.loads((ROOT / "tests/mutants/mutants.toml").read_text())["mutant"]
    return [Mutant(number, ROOT / entry["file"], entry["from"], entry["to"], entry["tests"])
            for number, entry in enumerate(entries, 1)]


def first_failure(tests: list[str]) -> str | None:
    """A mutant that does not build proves nothing, so that is an error."""
    for test in tests:
        program, _, suite = test.partition("/")
        build = subprocess.run(["cmake", "--build", ROOT / "build", "--target", f"test-{program}"],
                               capture_output=True, text=True, check=False)
        if build.returncode != 0:
            sys.exit(f"error: test-{program} does not build\n{build.stdout}{build.stderr}")
        words = [f"{ROOT}/build/tests/bin/test-{program}", "--gtest_fail_fast", f"--gtest_filter={suite}*"]
        run = subprocess.run(words, cwd=ROOT, capture_output=True, errors="replace", timeout=TEST_SECONDS_MAX,
                             check=False)
        if run.returncode != 0:
            crashed = re.findall(r"\[ RUN      \] (\S+)", run.stdout)[-1:]
            return str([*re.findall(r"\[  FAILED  \] ([^\s,]+)", run.stdout), *crashed][0])
    return None


def catcher(mutant: Mutant) -> str | None:
    place = mutant.place()
    mutant.path.write_text(place.string[:place.start()] + mutant.planted + place.string[place.end():])
    try:
        return first_failure(mutant.tests)
    finally:
        mutant.path.write_text(place.string)


def main() -> int:
    mutants = load()
    places = [mutant.place() for mutant in mutants]
    if sys.argv[1:] == ["--fit"]:
        print(f"all {len(places)} mutants fit")
        return 0
    mutants = [mutant for mutant in mutants if str(mutant.number) in sys.argv[1:] or len(sys.argv) == 1]
    if not mutants:
        sys.exit(f"error: the mutants are numbered from 1 to {len(places)}")
    if failure := first_failure(sorted({test for mutant in mutants for test in mutant.tests})):
        sys.exit(f"error: {failure} fails without any mutant")
    caught = 0
    for mutant in mutants:
        test = catcher(mutant)
        caught += test is not None
        outcome = f"caught by {test}" if test else f"SURVIVED: `{mutant.sound}` -> `{mutant.planted}`"
        print(f"{mutant.number:3} {mutant.path.relative_to(ROOT)}: {outcome}", flush=True)
    print(f"{caught} of {len(mutants)} mutants were caught")
    return 0 if caught == len(mutants) else 1


if __name__ == "__main__":
    sys.exit(main())
