// Every file in scenarios/faults/ is a test: its folder is the cause to be named, and its "Found in" comment
// is the place. SAMETICK_CORPUS_SEEDS sets the number of seeds.
#include <algorithm>
#include <sstream>

#include "corpus/files.hpp"
#include "corpus/verdict.hpp"

namespace sametick::harness::test {
namespace {

using ::testing::AnyOfArray;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

// "# Found in: COMPONENT, by SYSTEM", or "by SYSTEM or SYSTEM".
struct Place {
  std::string component;
  std::vector<std::string> systems;
};

Place place_of(const std::string& path) {
  const std::string text = read_file(path, 1 << 16);
  const std::string_view mark = "# Found in: ";
  const std::size_t start = text.find(mark);
  if (start == std::string::npos) throw std::runtime_error(path + " does not say where its fault is found");
  std::istringstream words(text.substr(start + mark.size(), text.find('\n', start) - start - mark.size()));
  Place place;
  std::getline(words, place.component, ',');
  for (std::string joint, system; words >> joint >> system;) place.systems.push_back(system);
  return place;
}

void expect_located(const nlohmann::json& check, const Place& place) {
  const auto divergence = check.value("divergence", nlohmann::json::object());
  EXPECT_GT(divergence.value("tick", 0), 0);
  EXPECT_THAT(divergence.value("system", ""), AnyOfArray(place.systems));
  EXPECT_EQ(divergence.value("component", ""), place.component);
  EXPECT_NE(divergence.value("field", ""), "");
  EXPECT_NE(divergence.value("a", ""), divergence.value("b", ""));
  for (const char* part : {"varied", "explanation", "why", "help"})
    EXPECT_NE(check.value(part, ""), "") << part;
}

void expect_clean(const Verdict& verdict) {
  EXPECT_EQ(verdict.output.exit_code, 0) << verdict.output.all();
  EXPECT_THAT(verdict.causes(), IsEmpty());
  EXPECT_EQ(verdict.status_of("repeat"), "pass");
}

class Faults : public CorpusTest {
 protected:
  [[nodiscard]] Verdict verify(const std::string& path, const std::string& flags) const {
    return ask(verify_line("sametick-faults", path) + " " + flags);
  }

  void expect_rerun_finds_it(const nlohmann::json& check, const std::string& cause) const {
    const Verdict again = ask(check.at("reproduce"));
    EXPECT_THAT(again.causes(), ElementsAre(cause));
    if (cause != "unexplained") {
      EXPECT_EQ(again.check(cause)["divergence"]["tick"], check.at("divergence").at("tick"));
    }
  }

  void expect_debugger_would_stop(const nlohmann::json& check) const {
    const std::string line = check.at("debug");
    const std::string_view mark = "--args ";
    const Output output = sh(line.substr(line.find(mark) + mark.size()));
    EXPECT_THAT(output.all(), HasSubstr("stopping before"));
    // The other checks vary where things lie in memory, or leave something to chance.
    const std::string repeatable[] = {"order", "pacing", "presentation", "restore", "rollback", "reuse"};
    if (contains(repeatable, check.at("name").get<std::string>())) {
      EXPECT_EQ(output.exit_code, 0) << "the debugger's run is not the one that failed: " << output.all();
    }
  }
};

class Fault : public Faults, public ::testing::WithParamInterface<std::string> {};

TEST_P(Fault, IsNamedAndLocatedAndItsCommandsWork) {
  const std::string cause = folder_of(GetParam());
  const Place place = place_of(GetParam());
  for (const std::string& seed : seeds()) {
    const Verdict verdict = verify(GetParam(), "--seed " + seed);
    const nlohmann::json check = verdict.check(cause == "unexplained" ? "repeat" : cause);
    SCOPED_TRACE("seed " + seed + ": " + check.dump());
    EXPECT_EQ(verdict.output.exit_code, 1);
    ASSERT_THAT(verdict.causes(), ElementsAre(cause));
    expect_located(check, place);
    if (cause == "order") {
      for (const std::string& system : place.systems)
        EXPECT_THAT(check.value("explanation", ""), HasSubstr(system));
    } else if (cause == "clock" || cause == "entropy" || cause == "libm") {
      EXPECT_THAT(check.dump(), ContainsRegex("faults/[a-z_]+\\.c(pp)?:[0-9]+"));
    }
    expect_debugger_would_stop(check);
    expect_rerun_finds_it(check, cause);
  }
}

TEST_P(Fault, HasATwinThatPassesTheSameCheck) {
  const std::string cause = folder_of(GetParam());
  for (const std::string& seed : seeds()) {
    SCOPED_TRACE("seed " + seed);
    const Verdict verdict = verify(GetParam(), "--set fixed=true --seed " + seed);
    expect_clean(verdict);
    // A mended order leaves nothing to flip, unless a harmless pair remains.
    if (cause != "unexplained" && cause != "order") {
      EXPECT_EQ(verdict.status_of(cause), "pass");
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Corpus, Fault,
                         ::testing::ValuesIn(scenarios({"build", "controls", "intermittent", "several"},
                                                       false)),
                         test_name);

// To one build, a fault that needs two is as clean as a control.
class Control : public Faults, public ::testing::WithParamInterface<std::string> {};

TEST_P(Control, Passes) {
  for (const std::string& seed : seeds()) {
    SCOPED_TRACE("seed " + seed);
    expect_clean(verify(GetParam(), "--seed " + seed));
  }
}

INSTANTIATE_TEST_SUITE_P(Corpus, Control, ::testing::ValuesIn(scenarios({"build", "controls"}, true)),
                         test_name);

TEST_F(Faults, OneRunInTenIsCountedAndKeptAndBlamesNoCheck) {
  const std::string path = "scenarios/faults/intermittent/lobby-token.toml";
  // Fifty runs all miss a fault of one in ten once in 200 tries, and four such tries once in a billion.
  Verdict verdict = verify(path, "--runs 50");
  const auto failed_runs = [&] { return verdict.check("repeat").value("failed_runs", 0); };
  for (int tries = 1; tries < 4 && failed_runs() == 0; ++tries) verdict = verify(path, "--runs 50");
  const nlohmann::json check = verdict.check("repeat");
  SCOPED_TRACE(check.dump());
  EXPECT_EQ(verdict.output.exit_code, 1);
  EXPECT_THAT(verdict.causes(), ElementsAre("unexplained"));
  EXPECT_EQ(check.value("runs", 0), 50);
  EXPECT_THAT(failed_runs(), ::testing::AllOf(::testing::Gt(0), ::testing::Lt(25)));
  expect_located(check, place_of(path));
  const Output diff = sh(
      shell_line({program("sametick-faults"), "diff", check.at("traces").at(0), check.at("traces").at(1)}));
  EXPECT_EQ(diff.exit_code, 1);
  EXPECT_THAT(diff.all(), HasSubstr("Animal.goal"));
  expect_clean(verify(path, "--runs 50 --set fixed=true"));
}

TEST_F(Faults, TwoAtDifferentTicksAreBothNamed) {
  const std::string path = "scenarios/faults/several/holiday-and-stampede.toml";
  const Verdict verdict = verify(path, "");
  EXPECT_THAT(verdict.causes(), ElementsAre("clock", "entropy"));
  EXPECT_LT(verdict.check("clock")["divergence"]["tick"], verdict.check("entropy")["divergence"]["tick"]);
  expect_clean(verify(path, "--set fixed=true"));
}

TEST_F(Faults, AnUnsavedStaticIsTheFaultOfRestoreThoughRollbackFailsToo) {
  const std::string path = "scenarios/faults/several/static-burn.toml";
  const Verdict verdict = verify(path, "--checks restore,rollback");
  EXPECT_THAT(verdict.causes(), ElementsAre("restore"));
  expect_rerun_finds_it(verdict.check("restore"), "restore");
  expect_clean(verify(path, "--set fixed=true"));
}

TEST_F(Faults, AShrunkFaultKeepsTheCheckThatPromptedIt) {
  const Output shrunk = sh(shell_line({program("sametick-faults"), "shrink",
                                       absolute_path("scenarios/faults/several/static-burn.toml"), "--checks",
                                       "restore,rollback", "-o", "small.toml", "--json"}));
  const auto document = nlohmann::json::parse(shrunk.out);
  EXPECT_LT(document.at("after").at("ticks"), document.at("before").at("ticks"));
  EXPECT_THAT(ask(document.at("reproduce")).causes(), ElementsAre("restore"));
}

TEST_F(Faults, WaivingReuseHidesNoFaultOfRestore) {
  const TempFolder folder;
  const std::string path = folder.path() + "/warm-start.toml";
  replace_file(path,
               read_file("scenarios/faults/restore/warm-start.toml", 1 << 20) + "[skip]\nreuse = 'x'\n");
  for (const std::string seed : {"1", "2", "3", "4"})
    EXPECT_THAT(verify(path, "--checks restore --seed " + seed).causes(), ElementsAre("restore")) << seed;
}

TEST_F(Faults, MoreRunsFindLeftoversOfFewTicks) {
  const Verdict verdict = verify("scenarios/faults/several/static-burn.toml", "--checks reuse --runs 300");
  EXPECT_THAT(verdict.causes(), ElementsAre("reuse"));
  EXPECT_THAT(verdict.check("reuse").value("reproduce", ""), HasSubstr("--runs 300"));
}

TEST_F(Faults, TheTextNamesOneCauseAndWhatWasCoveredAndSkipped) {
  const std::string text =
      sh(verify_line("sametick-faults", "scenarios/faults/restore/cached-top-speed.toml")).all();
  EXPECT_THAT(text, ContainsRegex("error\\[restore\\]: `[^`]+` diverged at tick [0-9]+, in system Drive\n"));
  EXPECT_THAT(text, ContainsRegex("\n  entity 0  Train.distance .* ULP"));
  EXPECT_THAT(text, ContainsRegex("rollback \\(at tick [0-9]+\\) failed too"));
  EXPECT_THAT(text, Not(HasSubstr("error[rollback]")));
  EXPECT_THAT(text, ContainsRegex("\nchecked: [a-z, ]*restore, rollback, reuse, memory"));
  EXPECT_THAT(text,
              HasSubstr("\nskipped: expect, golden, order, threads, presentation, libm, fpenv, build ("));
  EXPECT_THAT(sh(verify_line("sametick-faults", "scenarios/faults/unexplained/cycle-counter.toml")).all(),
              HasSubstr("error[unexplained]"));
}

// Its sleeps make each run last, so that the bar is drawn several times.
TEST_F(Faults, TheProgressBarMovesWithinOneScenario) {
  const std::string line =
      verify_line("sametick-faults", "scenarios/faults/controls/waiting.toml") + " --jobs 1";
  EXPECT_THAT(sh("TERM=xterm script -qec " + shell_word(line) + " /dev/null").out,
              ContainsRegex("\\[=+ +\\] 0 of 1 done"));
}

}  // namespace
}  // namespace sametick::harness::test
