#include <nlohmann/json.hpp>

#include "harness/report/samples.hpp"
#include "report/json_writer.hpp"
#include "support/program.hpp"

namespace sametick::harness::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// What a real XML parser makes of it: a line for each case.
std::vector<std::string> junit_cases(const std::string& xml) {
  const TempFolder folder;
  replace_file(folder.path() + "/junit.xml", xml);
  const Output output = run({"python3", "tests/harness/report/read_junit.py", folder.path() + "/junit.xml"});
  EXPECT_EQ(output.exit_code, 0) << output.err;
  return split(output.out, '\n');
}

template <class Result>
void expect_harmless(const Result& result) {
  const std::string markdown = written(write_markdown, result);
  const std::string page = written(write_html, result);
  const std::string junit = written(write_junit, result);
  for (const std::string& report : {text_of(result), written(write_json, result), junit, markdown, page}) {
    for (const std::string& line : split(report, '\n')) {
      ASSERT_EQ(printable(line), line);
      ASSERT_FALSE(line.starts_with("::")) << "CI would take this for a command";
    }
    EXPECT_THAT(report, HasSubstr("onerror"));
  }
  EXPECT_TRUE(json::accept(written(write_json, result)));
  EXPECT_THAT(page, Not(HasSubstr("<img")));
  EXPECT_FALSE(junit_cases(junit).empty());
  // The text holds three backticks, so whatever encloses it needs four.
  bool is_fenced = false;
  for (const std::string& line : split(markdown, '\n')) {
    if (line.starts_with("````")) is_fenced = !is_fenced;
    if (is_fenced || line.find("<img") == std::string::npos) continue;
    EXPECT_THAT(line, AllOf(testing::StartsWith("| ```` "), Not(HasSubstr("|@all"))));
  }
  EXPECT_FALSE(is_fenced);
}

TEST(Formats, KeepHostileTextHarmlessInASuite) {
  Listed list;
  list.results = {filled_with(kHostile)};
  SuiteResult suite = list.suite("review");
  suite.orphans = suite.notes = suite.errors = {kHostile};
  expect_harmless(suite);
  for (const std::string& line : split(status_line(list.results[0], {.verbose = true}), '\n'))
    EXPECT_EQ(printable(line), line);
}

TEST(Formats, KeepHostileTextHarmlessInAComparison) {
  const std::vector<std::string> two = {kHostile, kHostile};
  const ScenarioResult filled = filled_with(kHostile);
  expect_harmless(ComparisonResult{"diff",
                                   Status::kFail,
                                   two,
                                   std::pair(1, 2),
                                   two,
                                   1,
                                   false,
                                   {two, two},
                                   two,
                                   filled.checks[0].finding,
                                   kHostile,
                                   filled.phases,
                                   filled.costs});
}

TEST(Formats, KeepHostileTextHarmlessInABenchmark) {
  BenchResult result = bench_of(kHostile);
  result.name = result.cost.command = kHostile;
  result.against = result.cost;
  result.changes = {{kHostile, 50, 1, true}};
  expect_harmless(result);
}

TEST(Formats, AllShowWaiversAndWhatIsLeftOutOfAPassingSweep) {
  Listed list;
  list.results = {passing("a", 1), passing("a", 2)};
  const SuiteResult suite = list.suite();
  for (const std::string& report : {text_of(suite), written(write_json, suite), written(write_junit, suite),
                                    written(write_markdown, suite), written(write_html, suite)}) {
    EXPECT_THAT(report, AllOf(HasSubstr("the fade is known"), HasSubstr("Camera")));
  }
}

TEST(JsonWriter, EscapesAnyBytesAndWritesNoNan) {
  StringSink sink;
  JsonWriter writer(sink);
  writer.begin_array()
      .text("a\"\\\n\x01\xff\xc3\xa9")
      .real(std::nan(""))
      .real32(0.1F)
      .begin_object()
      .end_object()
      .end_array();
  EXPECT_EQ(sink.bytes, "[\"a\\\"\\\\\\n\\u0001\\\\xff\xc3\xa9\",null,0.1,{}]\n");
}

TEST(Json, HasTheKeysThatScriptsDependOn) {
  Listed list;
  list.results = {failing("shooter", UINT64_MAX)};
  json document = json::parse(written(write_json, list.suite()));
  EXPECT_EQ(document["format"], 1);
  EXPECT_EQ(document["status"], "fail");
  json& scenario = document["scenarios"][0];
  EXPECT_EQ(scenario["seed"], "18446744073709551615");
  EXPECT_EQ(scenario["ticks"], 600);
  EXPECT_EQ(scenario["digest"], "0f3c0a11d2e4b587");
  EXPECT_EQ(scenario["causes"], json::array({"order"}));
  EXPECT_EQ(
      scenario["checks"][1],
      json::parse(R"({"name": "presentation", "status": "skipped", "reason": "there is no present hook"})"));
  const json expected = json::parse(R"({"tick": 412, "exact": true, "system": "Collide", "entity": "17",
                                        "component": "Velocity", "field": "y", "a": "1.5", "b": "1.5000001"})");
  for (const auto& item : expected.items())
    EXPECT_EQ(scenario["checks"][3]["divergence"][item.key()], item.value());
}

TEST(Json, LeavesOutWhatTheEvidenceDoesNotReachButKeepsZeros) {
  ComparisonResult result{.status = Status::kFail,
                          .compared = std::pair(0, 9),
                          .inputs_tick = 0,
                          .reproduced = false,
                          .finding = {.divergence = Divergence{.exact = false}}};
  json document = json::parse(written(write_json, result));
  EXPECT_EQ(document["divergence"], json::parse(R"({"tick": 0, "exact": false})"));
  EXPECT_EQ(document["compared"], json::array({0, 9}));
  EXPECT_EQ(document["inputs_tick"], 0);
  EXPECT_EQ(document["reproduced"], false);
  result.finding.divergence->state.first = {difference_in(0)};
  EXPECT_EQ(json::parse(written(write_json, result))["divergence"]["entity"], "0");
}

TEST(Json, GivesAValueBeforeAsItGivesTheOthers) {
  ComparisonResult result{.finding = order_finding()};
  result.finding.divergence->state.first[0].before = Cell{"1.0", "0x3f800000"};
  json document = json::parse(written(write_json, result));
  EXPECT_EQ(document["divergence"]["before"], "1.0");
  EXPECT_EQ(document["divergence"]["before_bits"], "0x3f800000");
  EXPECT_EQ(document["system_pair"], json::array({"Move", "Collide"}));
  EXPECT_EQ(document["explanation"], result.finding.wording.cause);
}

TEST(Json, GivesEachCostItsPercentiles) {
  json document = json::parse(written(write_json, bench_of("Move")));
  EXPECT_EQ(document["tick"]["p50_ns"], 1'250'000);
  EXPECT_EQ(document["digest"]["p99_ns"], 950);
  EXPECT_EQ(document["systems"][0]["max_ns"], 3000);
}

TEST(Junit, HasACaseForEachCheck) {
  Listed list;
  list.results = {failing("a"), {.name = "b", .status = Status::kBroken, .error = "it crashed"}};
  EXPECT_THAT(junit_cases(written(write_junit, list.suite())),
              testing::ElementsAre("a/repeat", "a/presentation skipped: there is no present hook",
                                   "a/pacing skipped: waived: the fade is known",
                                   "a/order failure: `a` diverged at tick 412, in system Collide",
                                   "a/threads failure: failed for the same reason as order",
                                   "b/scenario error: `b`: it crashed"));
}

TEST(Junit, HasACaseForEachSeedOfASweepAndOneForAMissingShard) {
  Listed list;
  list.results = {passing("a", 1), passing("a", 2)};
  SuiteResult suite = list.suite();
  suite.status = Status::kBadInput;
  suite.errors = {"shard 2/2 is missing"};
  EXPECT_THAT(junit_cases(written(write_junit, suite)),
              testing::ElementsAre("a/seed 1", "a/seed 2", "sametick/verify error: shard 2/2 is missing"));
}

TEST(Markdown, PutsFailuresFirstAndFitsAComment) {
  Listed list;
  list.results = {passing("fine")};
  for (int i = 0; i < 300; ++i) list.results.push_back(failing("broken" + std::to_string(i)));
  list.results[0].warnings = {std::string(70'000, 'w')};
  const std::string markdown = written(write_markdown, list.suite());
  EXPECT_LT(markdown.size(), 65'536U);
  EXPECT_THAT(markdown, AllOf(HasSubstr("|---|\n| `broken0` | **fail** | `order, first in Velocity.y` |"),
                              HasSubstr("more failures are not shown here")));
}

TEST(Html, StaysUnder5MiBWithManyLargeFailures) {
  Finding finding = order_finding("Velocity", 1000);
  add_pictures(*finding.divergence, 10, 1000);
  Listed list;
  for (int i = 0; i < 12; ++i) list.results.push_back(failing("broken" + std::to_string(i), 7, finding));
  const std::string page = written(write_html, list.suite());
  EXPECT_LT(page.size(), 5U << 20);
  EXPECT_THAT(page.substr(page.rfind("\"scenario\":\"broken11\"")), HasSubstr("\"frames\":"));
}

}  // namespace
}  // namespace sametick::harness::test
