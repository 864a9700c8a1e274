"""Has the shim's checks judge the games in games/. BUILD names the build folder, and ONLY some of the games."""
import fnmatch
import json
import os
import platform
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

BUILD = Path(os.environ["BUILD"]).resolve()
GAMES = BUILD / "tests/bin/shim-games"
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
        self.environment = {**os.environ, "HOME": str(self.folder), "TMPDIR": str(self.folder / "tmp")}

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

    def games(self) -> dict[str, str]:
        listed = self.ask("list", self.write("churn"))[1]["simulations"]
        return {game["name"]: game["summary"] for game in listed
                if game["name"].split("-")[0] in [*CHECKS, "clean"]
                and fnmatch.fnmatch(game["name"], os.environ.get("ONLY", "*"))}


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
        if kind in ("clock", "entropy", "libm"):
            self.assertTrue(checks[kind].get("callers"), shown)
        for caller in checks[kind].get("callers", []):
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
        some = re.compile("stack|function|heap-bool|hash-set|budget|coin|stream-locale|sincos|rounding|timeouts")
        for game, words in self.games().items():
            if "ONLY" in os.environ or some.search(game):
                with self.subTest(game):
                    self.judge(game, words, on_ecs=True)


class Pinning(Project):
    def test_more_detail_moves_no_fault(self) -> None:
        for game in self.games():
            with self.subTest(game):
                details = (self.ask("record", self.write(game), "-o", "game.trace", "--detail", detail)
                           for detail in ("digests", "systems", "state"))
                self.assertEqual(len({answer["digest"] for _, answer in details}), 1)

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

    def test_a_missing_shim(self) -> None:
        shim = self.relocate("lib")
        shim.unlink()
        self.assert_skipped(SHIM_CHECKS, f"{shim}: No such file")

    def test_an_unexplained_fault_says_that_the_shim_was_missing(self) -> None:
        self.relocate("lib").unlink()
        _, scenario, checks = self.verify(self.write("entropy-getentropy"))
        self.assertEqual(scenario["causes"], ["unexplained"])
        self.assertIn("the shim cannot be read", json.dumps(checks["repeat"]))

    def test_a_damaged_shim(self) -> None:
        self.relocate("lib").write_text("not a library")
        self.assert_skipped(SHIM_CHECKS, "the system's loader refused the shim")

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

    def test_a_program_that_the_system_gave_no_loader(self) -> None:
        """Started through ld.so, a program looks to itself as a static one does."""
        loader = re.findall(r"/\S*/ld-\S+", subprocess.check_output(["ldd", GAMES], text=True))[0]
        self.assert_skipped(SHIM_CHECKS, "linked statically", "--exec", f"{loader} {GAMES}")

    def test_an_emulator(self) -> None:
        emulator = shutil.which(f"qemu-{platform.machine()}")
        if emulator is None:
            self.skipTest("qemu-user is not installed")
        self.assert_skipped(SHIM_CHECKS, "emulator", "--runs", "1", "--exec", f"{emulator} {GAMES}")


if __name__ == "__main__":
    unittest.main()
