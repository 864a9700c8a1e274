// `verify --program`, on a C program and on scripts.
#include "harness/cli/project.hpp"

namespace sametick::harness::test {
namespace {

class Programs : public Project {
 protected:
  Programs() {
    for (const std::string name : {"walker", "walker-static", "walker-sanitized"})
      sh(shell_line({"ln", "-s", program("sametick-" + name), "bin/" + name}));
    sh(shell_line({"ln", "-s", program("sametick"), "bin"}));
  }

  static std::string verify(const std::string& command, const std::string& flags = "") {
    return "sametick verify --program " + shell_word(command) + " " + flags;
  }
  // Runs the command that a report printed.
  [[nodiscard]] Output rerun(const Json& check) const { return sh(check.at("reproduce").get<std::string>()); }

  [[nodiscard]] std::string line_of_origin(const Json& check) const {
    const Json& place = check.at("origins").at(0).at("places").at(0);
    return sh("sed -n " + place.at("line").dump() + "p " +
              shell_word(absolute_path("tests/harness/program/walker/walker.c")))
        .out;
  }
};

TEST_F(Programs, ASoundOnePassesEveryCheckThatNeedsNoHook) {
  for (const char* command : {"walker none", "walker busy", "walker none {log}"}) {
    const Answer passed = ask(verify(command));
    ASSERT_EQ(passed.exit_code, 0) << passed.all();
    EXPECT_EQ(passed.scenario().at("ticks"), 10);
    EXPECT_FALSE(passed.scenario().contains("warnings")) << passed.all();
    for (const char* name : {"repeat", "memory", "address", "clock", "entropy", "host"})
      EXPECT_EQ(passed.check(name).at("status"), "pass") << name;
    for (const char* name : {"restore", "libm", "golden"})
      EXPECT_EQ(passed.check(name).at("status"), "skipped");
  }
  EXPECT_EQ(sh("ls tmp").out, "");
}

TEST_F(Programs, EachFaultGetsItsCauseItsTickAndItsLineEvenBehindAScript) {
  replace_file(path("run.sh"), "cd bin\nresult=$(walker \"$1\")\necho \"$result\" | cat\n");
  const std::pair<std::string, std::string> faults[] = {
      {"memory", "memory"},   {"address", "address"}, {"clock", "clock"}, {"busy-clock", "clock"},
      {"entropy", "entropy"}, {"pid", "entropy"},     {"libm", "libm"}};
  for (const auto& [fault, cause] : faults) {
    const Answer found = ask(verify("sh run.sh " + fault, "--portable"));
    SCOPED_TRACE(found.all());
    ASSERT_EQ(found.exit_code, 1);
    ASSERT_EQ(found.scenario().at("causes"), Json({cause}));
    const Json check = found.check(cause);
    EXPECT_EQ(check.at("divergence").at("tick"), 50);
    EXPECT_EQ(check.at("divergence").at("entity"), "2");
    EXPECT_EQ(check.at("divergence").at("field"), "x");
    EXPECT_THAT(line_of_origin(check), testing::EndsWith("// " + fault + "\n"));
  }
}

TEST_F(Programs, ACheckThatOnlyMovesTheClockThroughAnotherThreadIsNotBlamed) {
  const Answer found = ask(verify("walker nudged-clock", "--checks clock,memory"));
  EXPECT_EQ(found.scenario().at("causes"), Json({"clock"})) << found.all();
}

TEST_F(Programs, AFindingCanBeFollowedUp) {
  const Answer found = ask(verify("walker cores", "--html page.html --junit junit.xml"));
  ASSERT_EQ(found.scenario().at("causes"), Json({"host"})) << found.all();
  EXPECT_THAT(rerun(found.check("host")), ExitsSaying(1, "the number of cores"));
  const auto kept = found.check("host").at("traces").get<std::vector<std::string>>();
  EXPECT_THAT(sh("sametick diff " + shell_line(kept)), ExitsSaying(1, "at tick 50"));
  EXPECT_THAT(sh(verify("walker local", "--checks memory")), ExitsSaying(1, "reads a local variable"));
  EXPECT_THAT(sh(verify("walker crash", "--checks memory")), ExitsSaying(1, "was ended by SIGABRT"));
  EXPECT_THAT(sh(verify("walker libm", "--verbose")), ExitsSaying(0, "add --portable"));
}

TEST_F(Programs, AnOutputThatEndsSoonerOrLaterHasDiverged) {
  EXPECT_THAT(sh(verify("walker short", "--checks clock")), ExitsSaying(1, "at tick 80"));
  EXPECT_THAT(sh(verify("walker short", R"(--checks clock --lines --pattern '^(?P<tick>\d+),')")),
              ExitsSaying(1, "(the log has ended)"));
  const Answer longer = ask(verify("echo one; [ $(date +%Y) = 2024 ] || echo two", "--checks clock"));
  EXPECT_EQ(longer.check("clock").at("divergence").at("line_b"), 2) << longer.all();
  EXPECT_THAT(longer.all(), HasSubstr("diverged at line 2"));
  EXPECT_THAT(sh(verify("walker none; [ $(date +%Y) = 2024 ] || echo 110,1", "--checks clock")),
              ExitsSaying(1, "cannot be read as the baseline's was"));
}

TEST_F(Programs, OneThatFailsHangsOrWritesNothingNeverPasses) {
  EXPECT_THAT(sh(verify("echo a; echo sorry >&2; exit 4")),
              AllOf(ExitsSaying(3, "exited with code 4"), ExitsSaying(3, "sorry")));
  EXPECT_THAT(sh(verify("(echo a; false) | cat")), ExitsSaying(3, "exited with code 1"));
  EXPECT_THAT(sh(verify("no-such-program")), ExitsSaying(3, "cannot start no-such-program"));
  EXPECT_THAT(sh(verify("echo a; sleep 100", "--timeout 0.3")), ExitsSaying(3, "it wrote nothing for 0.3 s"));
  EXPECT_THAT(sh(verify("while echo a; do sleep 0.01; done", "--timeout 0.05")), ExitsSaying(3, "hung"));
  EXPECT_THAT(sh(verify("true")), ExitsSaying(2, "wrote nothing to its standard output"));
  EXPECT_THAT(sh(verify("echo {log}")), ExitsSaying(2, "wrote nothing to {log}"));
  EXPECT_THAT(sh(verify("echo")), ExitsSaying(2, "nothing to compare"));
  EXPECT_THAT(sh(verify("echo a", "--mask a")), ExitsSaying(2, "nothing to compare"));
  EXPECT_THAT(sh(verify("walker none", "--ignore Body")), ExitsSaying(2, "nothing to compare"));
  EXPECT_THAT(sh(verify("walker none", "--tick-column beat")), ExitsSaying(2, "beat"));
  // Only the first run finds no cache.
  EXPECT_THAT(sh(verify("cat cache || echo cold; echo warm > cache")), ExitsSaying(1, "unexplained"));
}

TEST_F(Programs, AnOldLogIsNeitherComparedNorLost) {
  replace_file(path("walk.csv"), "tick,hash\n1,aaaa\n2,bbbb\n");
  EXPECT_THAT(sh(verify("true", "--log walk.csv")), ExitsSaying(2, "wrote nothing to walk.csv"));
  EXPECT_THAT(sh(verify("walker none walk.csv; false", "--log walk.csv")), ExitsSaying(3, "code 1"));
  // The walker appends, so runs that overlapped would differ.
  EXPECT_THAT(sh(verify("walker none walk.csv", "--log walk.csv --jobs 4")),
              ExitsSaying(0, "6 checks passed"));
  EXPECT_THAT(sh(verify("walker clock walk.csv", "--log walk.csv --checks clock")),
              ExitsSaying(1, "tick 50"));
  EXPECT_EQ(contents("walk.csv"), "tick,hash\n1,aaaa\n2,bbbb\n");
  EXPECT_EQ(sh("ls walk*").out, "walk.csv\n");

  replace_file(path("walk.csv.before-sametick"), "left by a run that was killed");
  EXPECT_THAT(sh(verify("walker none walk.csv", "--log walk.csv")), ExitsSaying(2, "move it back"));
  EXPECT_EQ(contents("walk.csv.before-sametick"), "left by a run that was killed");
  EXPECT_THAT(sh(verify("walker none", "--log bin")), ExitsSaying(2, "must name a plain file"));
  EXPECT_THAT(sh(verify("walker none {log}.csv", "--log {log}.csv --checks repeat")),
              ExitsSaying(0, "10 ticks"));
}

TEST_F(Programs, ATimestampGetsTheFlagThatLeavesItOut) {
  const auto follow_advice = [&](const std::string& command, const std::string& flag) {
    const Output found = sh(verify(command, "--checks clock,repeat"));
    EXPECT_THAT(found, ExitsSaying(1, "leave it out with " + flag));
    const std::size_t begin = found.out.find(flag);
    return found.out.substr(begin, found.out.find('\n', begin) - begin);
  };
  for (const std::string stamp : {"date +'[%F %T] begin'", "date", "date +'saved at %s, with 3 lives'"}) {
    const std::string flags =
        follow_advice(stamp + "; echo score 7", "--mask") + " --checks clock,repeat,entropy";
    EXPECT_THAT(sh(verify(stamp + "; echo score 7", flags)), ExitsSaying(0, "")) << flags;
    EXPECT_THAT(sh(verify(stamp + "; echo score $RANDOM", flags)), ExitsSaying(1, "at line 2")) << flags;
  }
  const std::string table = "echo tick,wall,x; for t in 1 2 3; do date +$t,%s,$t; done";
  EXPECT_THAT(sh(verify(table, follow_advice(table, "--ignore") + " --checks clock")),
              ExitsSaying(0, "--ignore left out `wall`"));
  EXPECT_THAT(sh(verify("walker footer", "--checks clock")),
              ExitsSaying(0, "differs between runs, such as line 23"));
}

TEST_F(Programs, OneThatTheShimCannotEnterSaysSo) {
  for (const char* command :
       {"walker-static none", "true; walker-static none; true", "env -i bin/walker none"}) {
    EXPECT_THAT(sh(verify(command, "--checks clock")), ExitsSaying(2, "the shim cannot enter `")) << command;
  }
  EXPECT_THAT(sh(verify("walker-static none")),
              ExitsSaying(0, "warning: `walker-static`: the shim cannot enter"));
  EXPECT_THAT(sh(verify("walker-static entropy")), ExitsSaying(1, "at tick 50"));
  if (!path_exists(program("sametick-walker-sanitized"))) return;
  for (const char* command : {"walker-sanitized none", "walker-sanitized none | cat"})
    EXPECT_THAT(sh("ASAN_OPTIONS=detect_leaks=0 " + verify(command)),
                ExitsSaying(0, "built with a sanitizer"));
}

TEST_F(Programs, ANameGivesItAGolden) {
  const std::string flags = " --program 'cat result' --name team/run --runs 1";
  const auto results = [&](const std::string& text) { replace_file(path("result"), text); };
  results("one\ntwo\n");
  EXPECT_THAT(sh("sametick verify --checks golden" + flags), ExitsSaying(1, "sametick accept --program"));
  EXPECT_THAT(sh("sametick accept --checks repeat" + flags), ExitsSaying(0, "wrote golden/team/run.trace"));
  EXPECT_THAT(sh("sametick review" + flags), ExitsSaying(0, "unchanged"));
  for (const auto& [text, change] :
       {std::pair("one\n2\n", "line 2"), {"one\n", "line 2"}, {"one\ntwo\n3\n", "line 3"}}) {
    results(text);
    EXPECT_THAT(sh("sametick review" + flags), ExitsSaying(1, std::string("behaviour: first at ") + change));
  }
  results("tick,x\n1,5\n2,6\n");
  EXPECT_THAT(sh("sametick accept --checks repeat" + flags), ExitsSaying(0, "wrote"));
  results("tick,x\n1,5\n2,7\n");
  EXPECT_THAT(sh("sametick review" + flags), ExitsSaying(1, "first at tick 2: x 6 -> 7"));
  EXPECT_THAT(sh("sametick accept --program 'walker clock' --name bad"), ExitsSaying(1, "not accepted"));
  EXPECT_FALSE(path_exists(path("golden/bad.trace")));
}

TEST_F(Programs, SeedsAndOtherBuilds) {
  const Answer sweep = ask(verify("echo start; [ {seed} != 3 ] || date", "--seeds 2..4 --checks clock -j 2"));
  EXPECT_EQ(sweep.exit_code, 1);
  EXPECT_THAT(sweep.all(), HasSubstr("--checks clock --seed 3"));
  // A long sweep must not fill the disk: each run finds the outputs of no earlier seed.
  EXPECT_THAT(
      sh(verify("! grep -rlx seed$(({seed} - 1)) tmp && echo seed{seed}", "--seeds 1..3 --checks repeat")),
      ExitsSaying(0, ""));
  EXPECT_THAT(sh(verify("walker none", "--checks build --against 'walker-static none'")), ExitsSaying(0, ""));
  EXPECT_THAT(sh(verify("walker none", "--checks build --against 'walker libm'")),
              ExitsSaying(1, "at tick 50"));
}

TEST_F(Programs, BinaryOutputIsComparedByteForByte) {
  const std::string picture =
      "head -c 5000 /dev/zero; [ $(date +%Y) = 2024 ] && printf ' \\n' || printf '\\r\\n'";
  EXPECT_THAT(sh(verify(picture, "--checks clock")), ExitsSaying(1, "differs after its first 5000 bytes"));
  EXPECT_THAT(sh(verify(picture, "--checks memory")), ExitsSaying(0, ""));
}

TEST_F(Programs, FlagsThatMakeNoSenseAreRefused) {
  EXPECT_THAT(sh("sametick verify --program walker none"), ExitsSaying(2, "put the whole command in quotes"));
  EXPECT_THAT(sh("puppet verify --log a.csv"), ExitsSaying(2, "needs --program"));
  EXPECT_THAT(sh(verify("walker none", "--seeds 1..3")), ExitsSaying(2, "has no {seed}"));
  EXPECT_THAT(sh(verify("walker none", "--ticks 3")), ExitsSaying(2, "it is for scenarios"));
  EXPECT_THAT(sh(verify("walker none", "--name ../up")), ExitsSaying(2, "cannot name a file"));
  EXPECT_THAT(sh(verify("walker none", "--mask '('")), ExitsSaying(2, "--mask"));
  EXPECT_THAT(sh(verify("walker none", "--checks restore")), ExitsSaying(2, "has no hooks"));
  EXPECT_THAT(sh(verify("echo a", "--ignore x")), ExitsSaying(2, "no known layout"));
  EXPECT_THAT(sh("sametick accept --program 'walker none'"), ExitsSaying(2, "needs --name"));
}

TEST_F(Programs, ShellScripts) {
  replace_file(path("sound.sh"), R"(f=$(mktemp); seq 5 | while read -r n; do echo $((n * n)); done > "$f"
                                    sleep 0.01 & wait; kill -0 $$; LC_ALL=C sort -r "$f"; rm "$f")");
  EXPECT_THAT(sh(verify("sh -e sound.sh")), ExitsSaying(0, "6 checks passed"));
  // Perl frees its own copy of the environment as it ends.
  EXPECT_THAT(sh(verify("perl -e 'print 1.5'", "--checks host")), ExitsSaying(0, "1 check passed"));
  sh("mkdir units; touch units/a units/b units/c");
  EXPECT_THAT(sh(verify("find units", "--checks host")), ExitsSaying(1, "order of a directory listing"));
  EXPECT_THAT(sh(verify("echo user $USER", "--checks host")), ExitsSaying(1, "the machine's name, user"));
  EXPECT_THAT(
      sh("mkdir home; echo 5 > home/.rules; HOME=$PWD/home " + verify("cat ~/.rules", "--checks host")),
      ExitsSaying(1, "home/.rules"));
}

TEST_F(Programs, PythonScripts) {
  const auto causes = [&](const std::string& code, const std::string& checks) {
    replace_file(path("sim.py"), code);
    const Answer answer =
        ask("PYTHONHASHSEED=0 " + verify("/usr/bin/python3 -S sim.py", "--explain 0 --checks " + checks));
    EXPECT_LE(answer.exit_code, 1) << answer.all();
    return answer.scenario().value("causes", Json::array()).dump();
  };
  EXPECT_EQ(causes("print(set('abcdefgh'))", "entropy,address"), R"(["entropy"])");
  EXPECT_EQ(causes(R"(
class Unit:
    def __init__(self, number): self.number = number
print([unit.number for unit in {Unit(number) for number in range(20)}]))",
                   "entropy,address"),
            R"(["address"])");
  EXPECT_EQ(causes(R"(
import _thread, time
def spin():
    while True: time.sleep(0.0001); sum(range(5000))
_thread.start_new_thread(spin, ())
sum(range(300000))
print(time.perf_counter()))",
                   "clock,memory"),
            R"(["clock"])");
  EXPECT_EQ(causes(R"(
import multiprocessing
with multiprocessing.Pool(2) as pool: print(pool.map(abs, range(-3, 3))))",
                   "repeat,entropy"),
            "[]");
}

TEST_F(Programs, AnUnseededModuleAndTheOrderOfASetGetAdviceOfTheirOwn) {
  const auto finding = [&](const std::string& code) {
    replace_file(path("sim.py"), code);
    return ask(verify("/usr/bin/python3 -S sim.py", "--checks entropy")).check("entropy");
  };
  EXPECT_THAT(finding("import random\nprint(random.random())").value("help", ""), HasSubstr("random.seed"));
  EXPECT_THAT(finding("print(set('abcdefgh'))").value("explanation", ""), HasSubstr("the order of a set"));
}

TEST_F(Programs, APythonFindingNamesTheScriptsLine) {
  replace_file(path("sim.py"), R"(import random, time
def step():
    began = time.time()
    return int(time.time()) % 7
print("wind", step())
print("dice", random.Random().random())
)");
  const Answer found = ask(verify("/usr/bin/python3 -S sim.py", "--checks clock,entropy"));
  for (const auto& [check, line] : {std::pair("clock", 4), {"entropy", 6}}) {
    const Json origins = found.check(check).value("origins", Json::array());
    ASSERT_EQ(origins.size(), 1) << found.all();
    EXPECT_EQ(origins.at(0).at("places").at(0).at("line"), line);
    EXPECT_THAT(origins.at(0).at("places").at(0).at("file").get<std::string>(), testing::EndsWith("sim.py"));
  }
}

}  // namespace
}  // namespace sametick::harness::test
