#include "harness/report/samples.hpp"
#include "report/words.hpp"

namespace sametick::harness::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

ComparisonResult diff_of(Divergence divergence) {
  return {.command = "diff",
          .status = Status::kFail,
          .paths = {"a", "b"},
          .compared = std::pair(0, 99),
          .finding = {.divergence = std::move(divergence), .name_a = "a", .name_b = "b"}};
}

TEST(Text, NamesThePlaceTheValuesAndTheCauseAndFoldsTheCascade) {
  EXPECT_EQ(details_text(failing("shooter"), {}),
            "error[order]: `shooter` diverged at tick 412, in system Collide\n"
            "                         baseline              varied\n"
            "  entity 17  Velocity.y  1.5 (0x3fc00000)  vs  1.5000001 (0x3fc00001), 1 ULP\n"
            "  entity 18  Velocity.y  1.5 (0x3fc00000)  vs  1.5000001 (0x3fc00001), 1 ULP\n"
            "  entity 19  Velocity.y  1.5 (0x3fc00000)  vs  1.5000001 (0x3fc00001), 1 ULP\n"
            "  in all, 14 entities differ: Velocity.y in 14\n"
            "  varied: Collide ran before Move\n"
            "  cause:  Move and Collide both write Velocity, and nothing orders them\n"
            "  note:   threads failed too, for the same reason\n"
            "  help:   declare Collide after Move\n"
            "  rerun:  sametick verify shooter.toml --checks order --seed 7\n");
}

TEST(Text, KeepsTheCluesOfAnExplainedCheck) {
  ScenarioResult result = failing("shooter");
  EXPECT_THAT(details_text(result, {}), Not(HasSubstr("sooner")));
  Finding& explained = result.checks.back().finding;
  explained.divergence->tick = 9;
  explained.divergence->system = "Aim";
  explained.wording.callers = {"time at aim.cpp:41"};
  explained.leads.debug = "gdb it";
  EXPECT_THAT(details_text(result, {}),
              AllOf(HasSubstr("time at aim.cpp:41, found by threads"),
                    HasSubstr("threads shows it sooner, at tick 9, in system Aim: entity 17 Velocity.y 1.5"),
                    HasSubstr("to stop there: gdb it")));
}

TEST(Text, EveryReportShowsTheStackOfACrash) {
  const Finding crashed{
      .message = "the run crashed",
      .crash =
          Crash{.tick = 5, .stack = {{"wear.cpp", 41, "wear"}, {.module = "/lib/game.so", .offset = 0x1F}}}};
  const ScenarioResult baseline{
      .name = "a", .status = Status::kBroken, .error = "crashed", .baseline_failure = crashed};
  for (const ScenarioResult& result : {failing("a", 7, crashed), baseline}) {
    Listed list;
    list.results = {result};
    const SuiteResult suite = list.suite();
    for (const std::string& report : {text_of(suite), written(write_junit, suite),
                                      written(write_markdown, suite), written(write_html, suite)})
      EXPECT_THAT(report, AllOf(HasSubstr("wear at wear.cpp:41"), HasSubstr("game.so+0x1f")));
    EXPECT_THAT(written(write_json, suite),
                HasSubstr(R"("stack":[{"function":"wear","file":"wear.cpp","line":41})"));
  }
}

TEST(Text, GivesAWarningOfSeveralScenariosOnce) {
  Listed list;
  list.results = {passing("a"), passing("b")};
  list.results[0].warnings = {"shared", "own"};
  list.results[1].warnings = {"shared"};
  EXPECT_THAT(text_of(list.suite()), HasSubstr("warning: `a` and `b`: shared\nwarning: `a`: own\n"));
}

TEST(Text, ShowsWarningsThenFailuresThenWhatWasCovered) {
  Listed list;
  list.results = {failing("a"), passing("b")};
  list.results[1].warnings = {"the state never changes"};
  const std::string text = text_of(list.suite());
  EXPECT_LT(text.find("warning: `b`: the state never changes"), text.find("error[order]"));
  EXPECT_THAT(text, AllOf(HasSubstr("checked: repeat, order, threads"),
                          HasSubstr("skipped: presentation: there is no present hook\n"),
                          EndsWith("FAILED: 2 scenarios: 1 passed, 1 failed (0.0 s)\n")));
}

TEST(Text, FoldsTheSkipsIntoOneLineThatSaysWhatWouldTurnOnTheMost) {
  const auto skipped = [](CheckId id, const char* reason, const char* help) {
    return CheckResult{.id = id, .status = Status::kSkipped, .reason = reason, .finding = {.help = help}};
  };
  Listed list;
  list.results = {passing("a")};
  std::vector<CheckResult>& checks = list.results[0].checks;
  checks.push_back(skipped(CheckId::kRestore, "no save hook", "add save and load hooks"));
  checks.push_back(skipped(CheckId::kRollback, "no load hook", "add save and load hooks"));
  checks.push_back(skipped(CheckId::kBuild, "no other build", "name another build"));
  EXPECT_THAT(text_of(list.suite()),
              HasSubstr("\nskipped: presentation, restore, rollback, build (--verbose says why). To turn on "
                        "`restore` and `rollback`, add save and load hooks\nwaived:"));
  StringSink verbose;
  write_text(list.suite(), {.verbose = true}, verbose);
  EXPECT_THAT(verbose.bytes,
              HasSubstr("\nskipped: restore: no save hook\nskipped: rollback: no load hook\n"));

  for (const CheckId id : {CheckId::kMemory, CheckId::kAddress, CheckId::kClock})
    checks.push_back(skipped(id, "the shim cannot be loaded", ""));
  EXPECT_THAT(text_of(list.suite()),
              HasSubstr(". For `memory`, `address` and `clock`: the shim cannot be loaded\n"));
}

TEST(Text, GroupsASweepsFailuresByCauseAndFirstField) {
  Listed list;
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    list.results.push_back(seed % 2 == 0
                               ? passing("a", seed)
                               : failing("a", seed, order_finding(seed == 5 ? "Health" : "Velocity")));
  }
  const std::string text = text_of(list.suite());
  EXPECT_THAT(text, HasSubstr("order, first in Velocity.y: seeds 1, 3, 7, 9, 11, 13, 15, 17 and 6 more\n"));
  EXPECT_THAT(text, HasSubstr("order, first in Health.y: seed 5\n"));
  EXPECT_EQ(std::ranges::count_if(split(text, '\n'),
                                  [](const std::string& line) { return line.starts_with("error["); }),
            2);
}

TEST(Text, ReviewShowsVerdictsChangesAndOrphans) {
  Listed list;
  list.results = {passing("a"), passing("b")};
  list.results[0].verdict = Verdict::kUnchanged;
  list.results[1].verdict = Verdict::kSchema;
  list.results[1].change = "Cargo.age was added";
  SuiteResult suite = list.suite("review");
  suite.orphans = {"golden/old.trace"};
  EXPECT_THAT(status_line(list.results[1], {}), HasSubstr("schema: Cargo.age was added"));
  EXPECT_THAT(text_of(suite), AllOf(HasSubstr("1 unchanged, 1 with a change of schema"),
                                    HasSubstr("golden/old.trace belongs to no scenario")));
}

TEST(Text, SaysHowExactTheTickIs) {
  EXPECT_THAT(text_of(diff_of({.tick = 40})),
              AllOf(HasSubstr("diverged at tick 40\n"), Not(HasSubstr("earlier"))));
  EXPECT_THAT(text_of(diff_of({.tick = 40, .exact = false})),
              AllOf(HasSubstr("at or before tick 40"), HasSubstr("earlier")));
  EXPECT_THAT(text_of(diff_of({.tick = 0, .exact = false})),
              AllOf(HasSubstr("diverged at tick 0"), Not(HasSubstr("earlier"))));
  EXPECT_THAT(text_of(diff_of({.tick = 40, .values_tick = 64})),
              HasSubstr("the values are those of tick 64"));
}

TEST(Text, AComparisonShowsItsRangeGroupsBuildsAndRejoining) {
  ComparisonResult result = diff_of({.tick = 40, .rejoined_tick = 43, .differing_ticks = 3});
  result.causes = {"inputs"};
  result.groups = {{"a", "c"}, {"b"}};
  result.finding.builds = {{"compiler", "GCC", "Clang"}};
  EXPECT_THAT(text_of(result),
              AllOf(StartsWith("error[inputs]: a and b diverged"), HasSubstr("ticks 0 to 99"),
                    HasSubstr("a and c agree"), HasSubstr("b stands alone"),
                    HasSubstr("compiler: GCC  vs  Clang"), HasSubstr("agree again at tick 43")));
}

TEST(Text, AComparisonThatCouldNotBeMadeNeverSaysThatTheRunsAgree) {
  ComparisonResult result{.command = "diff", .paths = {"a", "b"}, .compared = std::pair(0, 9)};
  EXPECT_EQ(text_of(result), "ok: a and b agree on ticks 0 to 9\n");
  result.status = Status::kBadInput;
  result.error = "b is cut short";
  EXPECT_THAT(text_of(result), AllOf(StartsWith("error: b is cut short\n"), Not(HasSubstr("agree"))));
}

TEST(Text, AnErrorIsShownBesideADivergence) {
  ComparisonResult result = diff_of({.tick = 4});
  result.error = "the run crashed at tick 9";
  EXPECT_THAT(text_of(result),
              AllOf(HasSubstr("diverged at tick 4"), HasSubstr("the run crashed at tick 9")));
}

TEST(Text, BenchShowsTheShareOfAFrameAndRegressions) {
  BenchResult result = bench_of("Move");
  EXPECT_THAT(text_of(result), AllOf(HasSubstr("1.25 ms  4.00 ms  9.00 ms"), HasSubstr("25.0%\n"),
                                     Not(HasSubstr("REGRESSION"))));
  result.status = Status::kFail;
  result.against = result.cost;
  result.changes = {{"", 1, 2, false}, {"Move", 31, 2, true}};
  EXPECT_THAT(text_of(result), AllOf(HasSubstr("REGRESSION +31.0%"),
                                     HasSubstr("slower than in the other build: Move by 31.0%")));
}

TEST(Text, HasColourOnlyWhenAsked) {
  EXPECT_THAT(details_text(failing("a"), {.color = true}), StartsWith("\x1b[1;31merror[order]\x1b[0m"));
  EXPECT_THAT(status_line(failing("a"), {.verbose = true}),
              AllOf(Not(HasSubstr("\x1b")), HasSubstr("waived: the fade is known")));
}

TEST(Text, DurationsKeepThreeDigits) {
  EXPECT_EQ(duration_text(999), "999 ns");
  EXPECT_EQ(duration_text(9'996), "10.0 us");
  EXPECT_EQ(duration_text(999'600), "1.00 ms");
  EXPECT_EQ(duration_text(3'200'000'000), "3.20 s");
}

}  // namespace
}  // namespace sametick::harness::test
