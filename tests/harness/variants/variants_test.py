"""sametick_add_variants, on the example in tests/harness/variants/tally and the build in SAMETICK_BUILD_DIR."""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ["SAMETICK_BUILD_DIR"])
FAULTS = {"ubsan": "cast", "unsigned-char": "marker", "ms-bitfields": "flags", "fma": "sum", "clang-libcxx": "ties"}


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.project = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve() / "my game"

    def call(self, *words: object, code: int = 0) -> str:
        result = subprocess.run([str(word) for word in words], cwd=self.project, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT, text=True, check=False)
        self.assertEqual(result.returncode, code, result.stdout)
        return result.stdout

    def configure(self, code: int = 0) -> str:
        return self.call("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={BUILD}", code=code)

    def edit(self, old: str, new: str) -> None:
        file = self.project / "CMakeLists.txt"
        self.assertIn(old, file.read_text())
        file.write_text(file.read_text().replace(old, new))

    def outcomes(self, code: int) -> dict[str, str]:
        self.configure()
        self.call("cmake", "--build", "build")
        said = self.call("ctest", "--test-dir", "build", "-L", "sametick-variants", "--output-on-failure", code=code)
        return dict(re.findall(r"Test +#\d+: (\S+) \.*\W*(Passed|Failed|Not Run \(Disabled\))", said))


class Faults(Case):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(ROOT / "tests/harness/variants/tally", self.project)

    def test_each_variant_catches_its_fault_and_passes_the_sound_game(self) -> None:
        sound = (self.project / "scenarios/sound.toml").read_text()
        for variant, fault in FAULTS.items():
            (self.project / f"scenarios/{variant}.toml").write_text(f'{sound}[params]\nfault = "{fault}"\n')
        # Each variant would replace the usual program here, if it were left to.
        self.edit("add_library(", "set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_SOURCE_DIR}/bin)\nadd_library(")
        outcomes = self.outcomes(code=8)
        built = [variant for variant in FAULTS if outcomes.get(f"tally.{variant}.build") == "Passed"]
        self.assertIn("ubsan", built)
        self.assertNotIn("Failed", [outcome for test, outcome in outcomes.items() if test.endswith(".build")])
        for variant in built:
            for scenario in ("sound", *FAULTS):
                self.assertEqual(outcomes[f"tally.{variant}.{scenario}"], "Failed" if scenario == variant else "Passed",
                                 f"{variant} on {scenario}")

    def test_an_unknown_variant_is_refused(self) -> None:
        self.edit("sametick_add_variants(tally)", "sametick_add_variants(tally VARIANTS ubsn)")
        self.assertIn("there is no variant `ubsn`", self.configure(code=1))

    def test_a_project_that_chooses_its_own_compiler_does_not_pass(self) -> None:
        self.edit("project(", f"set(CMAKE_CXX_COMPILER {os.environ['CXX']})\nproject(")
        self.edit("sametick_add_variants(tally)", "sametick_add_variants(tally VARIANTS ubsan)")
        self.assertEqual(self.outcomes(code=8), {"tally.ubsan.build": "Failed"})


class OnTheEcs(Case):
    def test_the_starter_passes_in_every_variant(self) -> None:
        self.project.mkdir()
        self.call(BUILD / "bin/sametick", "init", ".")
        file = self.project / "CMakeLists.txt"
        target = re.findall(r"add_executable\((\S+)", file.read_text())[0]
        file.write_text(f"{file.read_text()}enable_testing()\nsametick_add_variants({target})\n")
        self.assertEqual(self.outcomes(code=0)[f"{target}.ubsan.first"], "Passed")


if __name__ == "__main__":
    unittest.main()
