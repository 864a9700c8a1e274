"""What other CPUs, compilers and library versions need, as far as it can be shown without them."""
import os
import platform
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLANG_CL = shutil.which("clang-cl-22") or shutil.which("clang-cl-19") or shutil.which("clang-cl")
CLANG_CL_PROJECT = """cmake_minimum_required(VERSION 3.25)
project(probe CXX)
include("{root}/scripts/cmake/Targets.cmake")
add_compile_options(/O2 /arch:AVX2 /FA)
foreach(name plain exact)
  add_library(${{name}} OBJECT probe.cpp)
  target_compile_options(${{name}} PRIVATE /Fa${{name}}.asm)
endforeach()
sametick_exact_floats(exact)
"""


def sources() -> dict[str, str]:
    paths = [path for folder in ("harness", "tests") for path in (ROOT / folder).rglob("*.[ch]pp")]
    return {path.relative_to(ROOT).as_posix(): path.read_text() for path in paths}


class Toolchains(unittest.TestCase):
    def call(self, *command: str | Path) -> None:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_whatever_formats_includes_the_header_that_fmt_12_has_it_in(self) -> None:
        users = {name: text for name, text in sources().items() if "fmt::" in text}
        self.assertTrue(users)
        self.assertEqual([name for name, text in users.items() if "#include <fmt/format.h>" not in text], [])

    def test_xxhash_is_included_in_one_place(self) -> None:
        self.assertEqual([name for name, text in sources().items() if "#include <xxhash.h>" in text
                          and name.startswith("harness/")], ["harness/state/inline_xxhash.hpp"])

    @unittest.skipUnless(platform.machine() == "x86_64", "the flags are for x86-64")
    def test_xxhash_compiles_for_avx512_without_a_warning(self) -> None:
        self.call(os.environ["CXX"], "-std=c++20", "-O3", "-march=skylake-avx512", "-Wall", "-Wextra", "-Werror",
                  "-DSAMETICK_WIDE_HASHES", f"-I{ROOT}/harness", "-idirafter", os.environ["XXHASH_INCLUDE"],
                  "-S", "-o", os.devnull, ROOT / "harness/state/hash_avx2.cpp")

    @unittest.skipUnless(CLANG_CL and platform.machine() == "x86_64", "there is no clang-cl for x86-64")
    def test_clang_cl_fuses_no_multiply_add(self) -> None:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "CMakeLists.txt").write_text(CLANG_CL_PROJECT.format(root=ROOT))
            (folder / "probe.cpp").write_text("float probe(float a, float b, float c) { return a * b + c; }\n")
            # Nothing is linked, so no Windows SDK is needed.
            self.call("cmake", "-S", folder, "-B", folder, "-G", "Ninja", "-DCMAKE_SYSTEM_NAME=Windows",
                      f"-DCMAKE_CXX_COMPILER={CLANG_CL}", "-DCMAKE_CXX_COMPILER_WORKS=ON",
                      "-DCMAKE_CXX_COMPILER_LAUNCHER=env")
            self.call("cmake", "--build", folder)
            fused = [name for name in ("plain", "exact")
                     if re.search("vfmadd", (folder / f"{name}.asm").read_text())]
            self.assertEqual(fused, ["plain"])


if __name__ == "__main__":
    unittest.main()
