"""Has the shim's checks judge the games in games/. BUILD names the build folder, and ONLY some games."""
import ctypes.util
import fnmatch
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

BUILD = Path(os.environ["BUILD"]).resolve()
GAMES = BUILD / "tests/bin/shim-games"
SHIM = BUILD / "lib/libsametick-shim.so"
SHIM_CHECKS = ["memory", "address", "clock", "entropy", "host", "libm"]
CHECKS = [*SHIM_CHECKS, "fpenv"]
MODS = ["archer", "knight", "Zeppelin", "maps/island", "maps/delta", "maps.txt", "scout"]


class Project(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.folder)
        (self.folder / "mods/maps").mkdir(parents=True)
        (self.folder / "tmp").mkdir()
        for name in MODS:
            (self.folder / "mods" / name).touch()
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        self.environment.update(HOME=str(self.folder), TMPDIR=str(self.folder / "tmp"))

    def ask(self, *words: str, program: Path = GAMES) -> tuple[int, Any]:
        result = subprocess.run([program, *words, "--json"], cwd=self.folder, env=self.environment,
                                capture_output=True, text=True, check=False)
        self.assertTrue(result.stdout, result.stderr)
        return result.returncode, json.loads(result.stdout)

    def write(self, game: str, rest: str = "", ticks: int = 8, on_ecs: bool = False) -> str:
        simulation, params = ("on-ecs", f'rule = "{game}"\n') if on_ecs else (game, "")
        if game.startswith("fpenv") and not on_ecs:
            params = "resets_floats = false\n"
        (self.folder / "game.toml").write_text(
            f'simulation = "{simulation}"\nseed = {os.environ.get("SEED", 1)}\nticks = {ticks}\n'
            f"portable = true\ngolden = false\n[params]\n{params}{rest}")
        return "game.toml"

    def verify(self, *words: str, program: Path = GAMES) -> tuple[int, Any, dict[str, Any]]:
        code, answer = self.ask("verify", *words, program=program)
        scenario = answer["scenarios"][0]
        return code, scenario, {check["name"]: check for check in scenario.get("checks", [])}

    def games(self, pattern: str = "") -> dict[str, str]:
        """Returns the summary of each game whose name holds the pattern. It is a failure if there is none."""
        listed = self.ask("list", self.write("churn"))[1]["simulations"]
        games = {game["name"]: game["summary"] for game in listed
                 if game["name"].split("-")[0] in [*CHECKS, "clean"] and re.search(pattern, game["name"])
                 and fnmatch.fnmatch(game["name"], os.environ.get("ONLY", "*"))}
        self.assertTrue(games, "no game was selected, so nothing would be tested")
        return games


class Causes(Project):
    def judge(self, game: str, words: str, on_ecs: bool) -> None:
        kind = game.split("-")[0]
        code, scenario, checks = self.verify(self.write(game, on_ecs=on_ecs), "--runs", "1",
                                             "--checks", ",".join(["repeat", *CHECKS]))
        shown = json.dumps([scenario.get("error"), [c for c in checks.values() if c["status"] != "pass"]])[:2000]
        if kind == "clean" or (kind == "fpenv" and on_ecs):  # The ECS sets the modes itself.
            self.assertEqual(code, 0, shown)
            self.assertIn(words if kind == "clean" else "", checks["host"]["covered"])
            return
        self.assertEqual((code, scenario.get("causes")), (1, [kind]), shown)
        self.assertIn(words, json.dumps(checks[kind]))
        self.assertEqual(checks[kind]["divergence"]["system"], "Rule")
        callers = checks[kind].get("callers", [])
        if kind in ("clock", "entropy", "libm") or (kind == "host" and "home folder" not in words):
            self.assertTrue(callers, shown)
        # After the call that follows a locale comes the one that adopted it.
        for caller in callers[:1] if kind == "host" else callers:
            places = re.findall(r"games/(\w+\.cpp):(\d+)", caller)
            self.assertTrue(places, caller)
            source = (Path(__file__).parent / "games" / places[-1][0]).read_text().splitlines()
            self.assertTrue(source[int(places[-1][1]) - 1].endswith("// Blamed"), caller)

    def test_each_game_behind_the_c_api(self) -> None:
        for game, words in self.games().items():
            with self.subTest(game):
                self.judge(game, words, on_ecs=False)
        self.assertEqual(os.listdir(self.folder / "tmp"), [])

    def test_games_on_the_ecs(self) -> None:
        some = "stack|function|heap-bool|hash-set|budget|coin|stream-locale|sincos|rounding|timeouts"
        for game, words in self.games("" if "ONLY" in os.environ else some).items():
            with self.subTest(game):
                self.judge(game, words, on_ecs=True)


class Detail(Project):
    def test_more_detail_moves_no_fault(self) -> None:
        # Threads that race for the clock give another digest each time.
        for game in (name for name in self.games() if not name.endswith("runtimes-threads")):
            with self.subTest(game):
                details = (self.ask("record", self.write(game), "-o", "game.trace", "--detail", detail)
                           for detail in ("digests", "systems", "state"))
                self.assertEqual(len({answer["digest"] for _, answer in details}), 1)


class Pinning(Project):
    def test_another_shell_moves_no_fault(self) -> None:
        for game in ("address-of-a-local", "host-time-zone", "host-language-variable", "entropy-process-id"):
            with self.subTest(game):
                digests = set()
                for extra in ({"TZ": "UTC0", "LANG": "C"}, {"TZ": "JST-9", "LANG": "de_DE", "MORE": "x" * 777}):
                    self.environment.update(extra)
                    digests.add(self.ask("record", self.write(game), "-o", "game.trace")[1]["digest"])
                self.assertEqual(len(digests), 1)

    def test_a_small_hash_set_shows_on_every_seed(self) -> None:
        game = self.write("address-hash-set-of-three")
        answer = self.ask("verify", game, "--checks", "address", "--seeds", "1..5")[1]
        self.assertEqual([scenario["causes"] for scenario in answer["scenarios"]], [["address"]] * 5)

    def test_a_stack_fault_shows_without_phases(self) -> None:
        scenario = self.verify(self.write("memory-stack-float", "phases = false\n"))[1]
        self.assertEqual(scenario["causes"], ["memory"])

    def test_the_script_runs_in_undisturbed_modes(self) -> None:
        script = "[[spawn]]\ntick = 3\nUnit = { value = 0.1 }\n"
        self.assertEqual(self.verify(self.write("clean-exact-maths", script), "--checks", "fpenv")[0], 0)

    def test_the_heap_stays_bounded(self) -> None:
        self.assertEqual(self.ask("record", self.write("churn", ticks=100), "-o", "game.trace")[0], 0)

    def test_scratch_blocks_are_cheap_to_fill(self) -> None:
        """Filling each of them whole would write 80 GB a run, which is far beyond the timeout."""
        self.assertEqual(self.verify(self.write("scratch-blocks", ticks=2), "--checks", "memory")[0], 0)

    def test_a_fault_shows_amid_scratch_blocks(self) -> None:
        scenario = self.verify(self.write("scratch-blocks-and-a-stale-read", ticks=2), "--checks", "memory")[1]
        self.assertEqual(scenario["causes"], ["memory"])

    def test_runs_in_parallel_share_no_file_that_is_named_after_the_process(self) -> None:
        """The game leaves its file behind and refuses an old one, so any two runs with one name would fail."""
        self.assertEqual(self.verify(self.write("exclusive-file"), "--jobs", "4")[0], 0)
        self.assertGreater(len(list(self.folder.glob("lock-*"))), 10)

    def test_a_forked_copy_of_a_run_goes_on_as_that_run(self) -> None:
        result = subprocess.run([GAMES.with_name("shim-forked-copy")], cwd=self.folder, capture_output=True, text=True,
                                env={**self.environment, "LD_PRELOAD": str(SHIM)}, check=False)
        self.assertEqual(result.returncode, 0, result.stderr)
        copy, original = result.stdout.splitlines()
        self.assertEqual(copy, original)

    def test_an_unknown_wait_ends(self) -> None:
        self.assertEqual(self.ask("record", self.write("unknown-wait"), "-o", "game.trace")[0], 0)


class Loading(Project):
    def assert_skipped(self, names: list[str], reason: str, *words: str, program: Path = GAMES) -> None:
        code, _, checks = self.verify(self.write("clean-sorted-by-id"), *words, program=program)
        self.assertEqual(code, 0)
        for name in [*CHECKS, "repeat"]:
            self.assertEqual(checks[name]["status"], "skipped" if name in names else "pass", name)
        for name in names:
            self.assertIn(reason, checks[name]["reason"])
        self.assertEqual(self.verify("game.toml", "--checks", names[0], *words, program=program)[0], 2)

    def relocate(self, folder: str) -> Path:
        """Returns where the copy of the library will look for the shim."""
        shutil.copytree(BUILD / "lib", self.folder / folder, symlinks=True, ignore=shutil.ignore_patterns("*.a"))
        self.environment["LD_LIBRARY_PATH"] = str(self.folder / folder)
        return self.folder / folder / "libsametick-shim.so"

    def test_a_moved_library_finds_its_shim(self) -> None:
        self.relocate("my games/lib")
        self.assertEqual(self.verify(self.write("memory-heap-bool"))[1]["causes"], ["memory"])

    def assert_broken(self, cause: str) -> None:
        game = self.write("clock-time")
        for words in (["verify", game], ["verify", game, "--checks", "repeat"], ["record", game, "-o", "game.trace"]):
            code, answer = self.ask(*words)
            self.assertEqual(code, 3, answer)
            self.assertIn("the installation is broken: " + cause, json.dumps(answer))
            self.assertNotIn("at tick", json.dumps(answer))

    def test_a_missing_shim(self) -> None:
        shim = self.relocate("lib")
        shim.unlink()
        self.assert_broken(f"the shim cannot be read: {shim}: No such file")

    def test_a_damaged_shim(self) -> None:
        shim = self.relocate("lib")
        shim.write_text("not a library")
        self.assert_broken("the system's loader refused the shim")
        shim.write_bytes(SHIM.read_bytes()[:20_000])
        self.assert_broken("the shim is cut short")

    def test_a_shim_of_another_version(self) -> None:
        shutil.copy(GAMES.with_name("libshim-of-old.so"), self.relocate("lib"))
        self.assert_broken("the shim belongs to another version")

    def test_cmake_exports_the_shim(self) -> None:
        (self.folder / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.21)\nproject(game C)\nfind_package(sametick REQUIRED)\n"
            "install(IMPORTED_RUNTIME_ARTIFACTS sametick::c sametick::shim sametick::tool DESTINATION shipped)\n")
        for words in (["-B", "out", f"-DCMAKE_PREFIX_PATH={BUILD}"], ["--install", "out", "--prefix", "."]):
            subprocess.run(["cmake", *words], cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
        self.environment["LD_LIBRARY_PATH"] = str(self.folder / "shipped")
        self.assertEqual(self.verify(self.write("clock-time"), "--checks", "clock")[1]["causes"], ["clock"])

    @unittest.skipUnless(GAMES.with_name("shim-games-sanitized").exists(), "only GCC builds this program")
    def test_a_sanitizer(self) -> None:
        self.assert_skipped(SHIM_CHECKS, "sanitizer", program=GAMES.with_name("shim-games-sanitized"))

    def test_an_own_malloc(self) -> None:
        self.assert_skipped(["memory", "address"], "its own malloc", program=GAMES.with_name("shim-games-own-malloc"))

    def test_host_does_not_pass_on_what_the_game_never_asked_about(self) -> None:
        (self.folder / "full-disk").write_text(f'trap "" XFSZ; ulimit -f 0; exec {GAMES} "$@"')
        code, _, checks = self.verify(self.write("host-stream-locale"), "--checks", "host", "--exec", "sh full-disk")
        self.assertEqual((code, checks["host"]["status"]), (2, "skipped"))
        self.assertIn("a locale with a decimal comma", checks["host"]["reason"])

    def test_a_program_that_is_started_through_the_loader(self) -> None:
        loader = re.findall(r"/\S*/ld-\S+", subprocess.check_output(["ldd", GAMES], text=True))[0]
        _, scenario, checks = self.verify(self.write("clock-time"), "--checks", "clock", "--exec", f"{loader} {GAMES}")
        self.assertEqual(scenario["causes"], ["clock"])
        self.assertIn("games/clock.cpp:", json.dumps(checks["clock"]))

    def test_an_emulator(self) -> None:
        emulator = shutil.which(f"qemu-{platform.machine()}")
        if emulator is None:
            self.skipTest("qemu-user is not installed")
        self.assert_skipped(SHIM_CHECKS, "emulator", "--runs", "1", "--exec", f"{emulator} {GAMES}")


class Allocators(Project):
    def test_other_allocators(self) -> None:
        for name in ("jemalloc", "mimalloc"):
            library = ctypes.util.find_library(name)
            if library is None:
                self.skipTest(f"{name} is not installed")
            linked = GAMES.with_name(f"shim-games-{name}")
            for program, preload in ((linked, ""), (GAMES, library)):
                with self.subTest(name, preloaded=bool(preload)):
                    self.environment["LD_PRELOAD"] = preload
                    code, _, checks = self.verify(self.write("clean-every-way-to-allocate"), program=program)
                    self.assertEqual(code, 0, checks)
                    self.assertIn("its own malloc", checks["address"]["reason"])
                    for game, cause in (("clock-time", "clock"), ("memory-malloc-fresh", "memory")):
                        scenario = self.verify(self.write(game), "--checks", cause, program=program)[1]
                        self.assertEqual(scenario["causes"], [cause])


class Maths(Project):
    # IEEE 754 or C fixes the results of these, or they compute nothing.
    EXACT = re.compile(
        r"(__)?(sqrt|fma|fmod|remainder|remquo|drem|fabs|fdim|fm(ax|in)\w*|ceil|floor|trunc|l*r(int|ound)|roundeven"
        r"|nearbyint|u?fromfpx?|frexp|ldexp|modf|scalb(l?n)?|[il]?logb|significand|next\w+|copysign|nan|finite"
        r"|c(real|imag|onj|proj)|canonicalize|[gs]etpayload(sig)?|totalorder(mag)?|fpclassify|is\w+|signbit"
        r"|(f|d|f\d+x?)(add|sub|mul|div|fma|sqrt)|fe\w+|matherr)(f|l|f\d+x?)?(_finite)?|_ZGV\w+_sincosf?")

    @staticmethod
    def functions(library: str) -> set[str]:
        lines = subprocess.check_output(["nm", "-D", "--defined-only", library], text=True).splitlines()
        return {name.split("@")[0] for _, kind, name in map(str.split, lines) if kind in "TWi"}

    def test_every_inexact_function_has_a_hook(self) -> None:
        libraries = re.findall(r"/\S*/libm(?:vec)?\.so\S*", subprocess.check_output(["ldd", GAMES], text=True))
        inexact = {name for library in libraries for name in self.functions(library) if not self.EXACT.fullmatch(name)}
        self.assertGreater(len(inexact), 400)
        self.assertEqual(sorted(inexact - self.functions(str(SHIM))), [])

    def test_each_width_moves_a_little(self) -> None:
        script = """if True:
            import ctypes as c
            library = c.CDLL("libm.so.6")
            widths = {"f": c.c_float, "f32": c.c_float, "": c.c_double, "f64": c.c_double, "f32x": c.c_double,
                      "l": c.c_longdouble, "f64x": c.c_longdouble}
            for width, real in widths.items():
                for name, arguments in ("erfc", [real(0.7)]), ("y1", [real(0.7)]), ("jn", [2, real(0.7)]), \\
                                       ("hypot", [real(0.7), real(0.2)]):
                    function = library[name + width]
                    function.restype = real
                    print(function(*arguments))"""
        moving = {"LD_PRELOAD": str(SHIM), "SAMETICK_SHIM": "cores=1,libm_ulps=256"}
        real, moved = (subprocess.check_output([sys.executable, "-c", script], env=extra).split()
                       for extra in (dict[str, str](), moving))
        self.assertEqual(len(real), 28)
        for one, other in zip(real, moved):
            self.assertNotEqual(one, other)
            self.assertAlmostEqual(float(one), float(other), places=4)

    def test_no_call_makes_no_run(self) -> None:
        self.environment["NO_DRAG"] = "1"
        check = self.verify(self.write("clean-names-of-its-own"))[2]["libm"]
        self.assertEqual((check["status"], check.get("runs", 0)), ("skipped", 0))
        self.assertIn("no call of an inexact function", check["reason"])

    def test_a_call_in_the_show_hook_counts(self) -> None:
        _, scenario, checks = self.verify(self.write("clean-sorted-by-id", "shows_sine = true\n"))
        self.assertEqual(scenario["causes"], ["libm"])
        self.assertIn("portable = false", json.dumps(checks["libm"]))


class Home(Project):
    def judge(self, game: str, files: dict[str, str]) -> tuple[int, str]:
        """Returns what `host` said, having seen that the user's files are as they were."""
        home = self.folder / "home"
        self.environment["HOME"] = str(home)
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)
        code, _, checks = self.verify(self.write(game), "--checks", "host")
        self.assertEqual({name: (self.folder / name).read_text() for name in files}, files)
        self.assertEqual(os.listdir(self.folder / "tmp"), [])
        return code, json.dumps(checks["host"])

    def test_the_file_that_matters_is_named(self) -> None:
        files = {"home/.config/game/volume.ini": "3", "home/.config/game/speed.ini": "50", "home/.gamerc": "1"}
        code, words = self.judge("settings-speed", files)
        self.assertEqual(code, 1)
        self.assertIn(f"the user's file {self.folder}/home/.config/game/speed.ini", words)
        self.assertNotIn("volume.ini", words)

    def test_an_xdg_folder_outside_the_home(self) -> None:
        self.environment["XDG_CONFIG_HOME"] = str(self.folder / "roaming")
        code, words = self.judge("settings-speed", {"roaming/game/speed.ini": "50"})
        self.assertEqual(code, 1)
        self.assertIn(f"the user's file {self.folder}/roaming/game/speed.ini", words)

    def test_a_file_that_is_read_before_main(self) -> None:
        code, words = self.judge("settings-before-main", {"home/.gamerc": "5"})
        self.assertEqual(code, 1)
        self.assertIn(f"{self.folder}/home/.gamerc", words)

    def test_a_file_that_is_not_there_is_not_claimed(self) -> None:
        code, words = self.judge("settings-speed", {"home/.gamerc": "1", "home/.config/game/volume.ini": "3"})
        self.assertEqual(code, 0)
        self.assertIn(f"not varied: {self.folder}/home/.config/game/speed.ini", words)

    def test_defaults_that_are_written_do_not_replace_the_users(self) -> None:
        self.assertEqual(self.judge("settings-written-if-missing", {"home/.config/keys.ini": "jump=32"})[0], 0)

    def test_another_users_name_is_not_saved_in_the_real_home(self) -> None:
        self.environment["USER"] = "real"
        self.assertEqual(self.judge("settings-last-player", {"home/.gamerc": "1"})[0], 0)
        self.assertEqual(set((self.folder / "home/players.log").read_text().split()), {"real"})

    def test_a_file_that_the_game_cannot_start_without(self) -> None:
        self.assertEqual(self.judge("settings-required", {"home/rules.ini": "9 60"})[0], 0)
        code, words = self.judge("settings-required", {"home/rules.ini": "60"})
        self.assertEqual(code, 1)
        self.assertIn(f"the user's file {self.folder}/home/rules.ini", words)


if __name__ == "__main__":
    unittest.main()
