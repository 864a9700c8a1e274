"""Installs, packs and consumes the build in SAMETICK_BUILD_DIR, as users do."""
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["SAMETICK_BUILD_DIR"])
CONSUMER = ROOT / "tests/consumer"

os.environ.pop("CI", None)
os.environ.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", "1")  # Other tests run beside this one.
if shutil.which("ccache"):
    os.environ.update(CMAKE_C_COMPILER_LAUNCHER="ccache", CMAKE_CXX_COMPILER_LAUNCHER="ccache")


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def call(self, *words: object, cwd: Path | None = None, code: int = 0) -> str:
        """Its standard output; with its errors too, if it is to fail."""
        command = [str(word) for word in words]
        result = subprocess.run(command, cwd=cwd or self.scratch, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, code, f"{shlex.join(command)}\n{result.stdout}{result.stderr}")
        return result.stdout + (result.stderr if code else "")

    def install(self, name: str = "moved here", build: Path = BUILD) -> Path:
        self.call("cmake", "--install", build, "--prefix", self.scratch / "first")
        return (self.scratch / "first").rename(self.scratch / name)

    def expect_shim_ran(self, report: str) -> None:
        scenarios = json.loads(report)["scenarios"]
        passed = {check["name"] for each in scenarios for check in each["checks"] if check["status"] == "pass"}
        self.assertLessEqual({"golden", "memory", "address"}, passed)
        for scenario in scenarios:
            for check in scenario["checks"]:
                self.assertNotIn("shim", check.get("reason", ""), check["name"])

    def expect_stands_alone(self, prefix: Path, *flags: str) -> str:
        tool = prefix / "bin/sametick"
        self.assertIn(f"libsametick.so.1 => {prefix}/", self.call("ldd", tool))
        for binary in [tool, *prefix.glob("lib*/**/*.so"), *prefix.glob("lib*/**/sametick-tool")]:
            self.assertNotIn(str(ROOT), self.call("readelf", "--dynamic", binary))
        for text in [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]:
            self.assertNotIn(str(ROOT), text.read_text(), text)
        report = self.call(tool, "verify", "--json", *flags, cwd=prefix / "share/sametick")
        self.expect_shim_ran(report)
        return report

    def expect_consumer_works(self, build: Path, *settings: str) -> None:
        self.call("cmake", "-S", CONSUMER, "-B", build, "-G", "Ninja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                  *settings)
        self.assertNotIn("warning", self.call("cmake", "--build", build))
        commands = {Path(entry["file"]): entry["command"].split()
                    for entry in json.loads((build / "compile_commands.json").read_text())}
        for name in ("game.cpp", "standalone.cpp", "recording.c"):
            self.assertIn("-ffp-contract=off", commands[CONSUMER / name])
            self.assertFalse({"-Wall", "-Wextra", "-Wshadow", "-w"} & set(commands[CONSUMER / name]))
        tests = json.loads(self.call("ctest", "--show-only=json-v1", cwd=build))["tests"]
        self.assertCountEqual([test["name"] for test in tests],
                              ["game.count", "standalone", "c", "recorder", "recorder_static"])
        self.assertFalse(list(build.glob("_deps/sametick-build/*/CMakeFiles/sametick.dir")))

        self.assertRegex(self.call("ctest", cwd=build, code=8), r"1 tests failed[\s\S]*game.count \(Failed\)")
        self.call(build / "game", "accept", CONSUMER / "scenarios", cwd=build)
        self.call("ctest", cwd=build)
        self.expect_shim_ran(self.call(build / "game", "verify", "--json", CONSUMER / "scenarios", cwd=build))


class Install(Case):
    def test_a_moved_install_verifies_every_example(self) -> None:
        report = json.loads(self.expect_stands_alone(self.install(), "--checks", "golden,memory,address"))
        self.assertCountEqual([scenario["name"] for scenario in report["scenarios"]],
                              [path.stem for path in (ROOT / "scenarios").glob("*.toml")])


class Archives(Case):
    def pack(self, generator: str, pattern: str) -> Path:
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.scratch)
        return next(self.scratch.glob(pattern))

    def test_tar(self) -> None:
        self.call("tar", "-xf", self.pack("TGZ", "*.tar.gz"), "--strip-components=1", "--one-top-level=tree")
        self.expect_stands_alone(self.scratch / "tree", "--filter", "drift")

    def test_deb(self) -> None:
        package = self.pack("DEB", "*.deb")
        self.assertIn("libre2", self.call("dpkg-deb", "--field", package, "Depends"))
        self.call("dpkg-deb", "--extract", package, "tree")
        self.expect_stands_alone(self.scratch / "tree/usr", "--filter", "drift")


class InGame(Case):
    """What a game takes in when it links us."""

    def symbols(self, library: str, *flags: str) -> set[str]:
        lines = self.call("nm", "--format=posix", *flags, BUILD / "lib" / library).splitlines()
        return {re.split("[ @]", line)[0] for line in lines if not line.endswith(":")}

    def test_only_the_runtimes_and_zstd_are_needed_and_only_the_c_api_is_exported(self) -> None:
        for library in ("libsametick.so", "libsametick-recorder.so"):
            needed = re.findall(r"NEEDED.*\[(?:lib)?([a-z_+]+)", self.call("readelf", "-d", BUILD / "lib" / library))
            self.assertIn("zstd", needed)
            self.assertLessEqual(set(needed), {"zstd", "stdc++", "m", "gcc_s", "c", "ld", "dl", "pthread"})
            exported = self.symbols(library, "--dynamic", "--defined-only")
            self.assertIn("sametick_recorder_open", exported)
            self.assertEqual({name for name in exported if not name.startswith("sametick_")}, set())

    def test_the_recorder_is_small_and_starts_no_process(self) -> None:
        starts = re.compile(r"v?fork|exec[lv].*|posix_spawn.*|system|popen")
        self.assertTrue(any(map(starts.fullmatch, self.symbols("libsametick.so", "--dynamic", "--undefined-only"))))
        self.assertFalse(any(map(starts.fullmatch, self.symbols("libsametick-recorder.a", "--undefined-only"))))
        self.call("strip", "-o", "stripped.so", BUILD / "lib/libsametick-recorder.so")
        self.assertLessEqual((self.scratch / "stripped.so").stat().st_size, 700 * 1024)

    def test_the_static_recorder_keeps_its_libraries_to_itself(self) -> None:
        names = self.symbols("libsametick-recorder.a", "--extern-only")
        self.assertTrue(any("3fmt13sametick_copy" in name for name in names))
        self.assertEqual({name for name in names if re.search(r"3fmt\dv\d|^XXH|protobuf", name)}, set())


class RecorderAlone(Case):
    def test_it_needs_none_of_the_tools_libraries(self) -> None:
        without = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("Protobuf", "CLI11", "tomlplusplus", "re2")]
        self.call("cmake", "-S", ROOT, "-B", "build", "-G", "Ninja", "-DSAMETICK_HARNESS=OFF", "-DSAMETICK_RECORDER=ON",
                  *without)
        self.call("cmake", "--build", "build")
        prefix = self.install(build=self.scratch / "build")
        self.assertFalse(list(prefix.rglob("libsametick.so")))
        (self.scratch / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(game C)\nfind_package(sametick REQUIRED recorder)\n"
            f"add_executable(game {CONSUMER}/recording.c)\ntarget_link_libraries(game sametick::recorder_static)\n")
        self.call("cmake", "-B", "game", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.call("cmake", "--build", "game")
        self.call("game/game", "a.trace")
        self.assertIn("Purse", self.call(BUILD / "bin/sametick", "inspect", "a.trace"))


class PkgConfig(Case):
    def test_each_file_builds_a_program(self) -> None:
        folder = next(self.install().rglob("pkgconfig"))
        cxx = [os.environ["CXX"], "-std=c++20"]
        for name, compiler, source, argument in [("sametick-c", [os.environ["CC"]], "recording.c", "a.trace"),
                                                 ("sametick-recorder", [os.environ["CC"]], "recording.c", "b.trace"),
                                                 ("sametick-ecs", cxx, "standalone.cpp", ""),
                                                 ("sametick", cxx, "game.cpp", "list")]:
            flags = shlex.split(self.call("pkg-config", f"--with-path={folder}", "--cflags", "--libs", name))
            self.assertIn("-ffp-contract=off", flags)
            self.call(*compiler, CONSUMER / source, *flags, f"-Wl,-rpath,{folder.parent}", "-o", name)
            self.call(self.scratch / name, argument)


class Init(Case):
    def follow(self, tool: Path, *flags: str) -> Path:
        printed = self.call(tool, "init", "my game's", *flags)
        said = self.call("bash", "-ec", "\n".join(re.findall(r"^  (.*)", printed, re.MULTILINE)))
        self.assertNotIn("warning", said)
        project = self.scratch / "my game's"
        self.expect_shim_ran(self.call("build/game", "verify", "--json", cwd=project))
        self.assertIn("game.first", self.call("ctest", "--test-dir", "build", cwd=project))
        return project

    def test_on_the_ecs_from_an_install(self) -> None:
        self.follow(self.install() / "bin/sametick")

    def test_on_the_c_api_from_the_build_folder(self) -> None:
        project = self.follow(BUILD / "bin/sametick", "--c-api")
        source = project / "game.c"
        source.write_text(source.read_text().replace("+= (float)thrust", "-= (float)thrust"))
        self.call("cmake", "--build", "build", cwd=project)
        self.assertIn("Ship.", self.call("build/game", "review", cwd=project, code=1))

        # A broken scenario gets a test that fails, with no new build; and so does an empty folder.
        (project / "scenarios/broken.toml").write_text("ticks = ")
        self.assertIn("game.broken (Failed)", self.call("ctest", cwd=project / "build", code=8))
        shutil.rmtree(project / "scenarios")
        self.assertIn("game.scenarios (Failed)", self.call("ctest", cwd=project / "build", code=8))

    def test_nothing_is_overwritten(self) -> None:
        mine = self.scratch / "game.cpp"
        mine.write_text("mine")
        self.assertIn("game.cpp: this exists", self.call(BUILD / "bin/sametick", "init", ".", code=2))
        self.assertIn("not a folder", self.call(BUILD / "bin/sametick", "init", mine, code=2))
        self.assertEqual(list(self.scratch.iterdir()), [mine])
        self.assertEqual(mine.read_text(), "mine")

    def test_json_lists_what_was_written(self) -> None:
        files = json.loads(self.call(BUILD / "bin/sametick", "init", ".", "--json"))["files"]
        self.assertIn(".gitattributes", files)
        self.assertCountEqual([self.scratch / name for name in files],
                              [path for path in self.scratch.rglob("*") if path.is_file()])


class FindPackage(Case):
    def test_consumer(self) -> None:
        self.expect_consumer_works(self.scratch / "build", f"-DCMAKE_PREFIX_PATH={self.install()}")


class FromSource(Case):
    def test_fetch_content_then_add_subdirectory(self) -> None:
        repository = self.scratch / "sametick"
        for name in ("ecs", "harness", "scripts", "scenarios", "tests", "docs"):
            shutil.copytree(ROOT / name, repository / name)
        shutil.copy(ROOT / "CMakeLists.txt", repository)
        self.call("git", "init", "--initial-branch=main", cwd=repository)
        self.call("git", "add", ".", cwd=repository)
        self.call("git", "-c", "user.name=test", "-c", "user.email=test@invalid", "-c", "commit.gpgsign=false",
                  "commit", "-m", "All of it", cwd=repository)

        # Both ways, and every run of this test, use the same paths, so that ccache compiles sametick once.
        build = BUILD / "tests/package/consumer"
        self.addCleanup(shutil.rmtree, build, ignore_errors=True)
        shutil.rmtree(build, ignore_errors=True)
        self.expect_consumer_works(build, "-DWAY=FetchContent", f"-DFROM={repository.as_uri()}")
        shutil.rmtree(build)
        source = shutil.copytree(repository, build / "_deps/sametick-src")
        self.expect_consumer_works(build, "-DWAY=add_subdirectory", f"-DFROM={source}")
        self.call("cmake", "--install", build, "--prefix", "prefix")
        self.assertFalse((self.scratch / "prefix").exists())


class MissingDependency(Case):
    def configure(self, *settings: str) -> str:
        return " ".join(self.call("cmake", "-S", CONSUMER, "-B", "build", *settings, code=1).split())

    def test_a_build_from_source_names_them_all(self) -> None:
        said = self.configure("-DWAY=add_subdirectory", f"-DFROM={ROOT}", "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON",
                              "-DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON")
        self.assertIn("CLI11 (Debian: libcli11-dev)", said)
        self.assertIn("{fmt} (Debian: libfmt-dev)", said)
        self.assertNotIn("zstd", said)

    def test_an_install_names_the_shared_library(self) -> None:
        prefix = self.install()
        library = next(prefix.rglob("libsametick.so")).resolve()
        library.write_bytes(library.read_bytes().replace(b"libzstd.so.1\0", b"libzstd.so.9\0"))
        self.assertIn("not installed: libzstd.so.9", self.configure(f"-DCMAKE_PREFIX_PATH={prefix}"))


if __name__ == "__main__":
    unittest.main()
