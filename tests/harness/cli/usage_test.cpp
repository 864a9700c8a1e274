#include "project.hpp"

namespace sametick::harness::test {
namespace {

using Usage = Project;

TEST_F(Usage, MistakesNameTheFlagAndTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "no command"},
      {"verfy", "`verify`"},
      {"verify --tikcs 3", "`--ticks`"},
      {"verify --seed", "--seed"},
      {"verify --seed -1", "not a whole number"},
      {"verify --seed 18446744073709551616", "not a whole number"},
      {"verify --seed 1 --seed 2", "more than once"},
      {"verify --seed 1 --seeds 1..2", "cannot be used with --seed"},
      {"verify --seeds 5..1", "not a range"},
      {"verify --seeds 0..18446744073709551615", "at most"},
      {"verify --ticks 0", "--ticks"},
      {"verify --runs 0", "--runs"},
      {"verify --runs 100001", "1 to 100000"},
      {"verify --jobs -18446744073709551615", "not a whole number"},
      {"verify --timeout 0", "--timeout"},
      {"verify --timeout inf", "--timeout"},
      {"bench scenarios/walk.toml --repetitions 1", "2 to 10000"},
      {"bench scenarios/walk.toml --workers 257", "1 to 256"},
      {"bench scenarios/walk.toml --max-regression -1", "--max-regression"},
      {"diff a b --restart never", "{match,rollback}"},
      {"verify --shard 0/2", "K/N"},
      {"verify --shard 3/2", "K/N"},
      {"verify --timeout nan", "--timeout"},
      {"verify --checks odrer", "`order`"},
      {"verify --checks ,", "names no check"},
      {"verify --set bodies", "PARAM=VALUE"},
      {"verify --set boddies=2", "`bodies`"},
      {"verify --set bodies=many", "bodies"},
      {"verify --color=purple", "purple"},
      {"verify --exec ' '", "empty"},
      {"record scenarios/walk.toml", "needs --output"},
      {"record scenarios/walk.toml -o scenarios/../scenarios/walk.toml", "would replace the input"},
      {"record scenarios/walk.toml -o t --detail all", "{digests,systems,state}"},
      {"verify --html scenarios", "not of a folder"},
      {"verify scenarios/walk.toml --junit ./scenarios/walk.toml", "would replace the input"},
      {"verify --junit same --markdown same", "another output"},
      {"verify --junit scenarios/walk.toml", "would replace the input"},
      {"diff one", "too few"},
      {"inspect a b", "too many"}};
  for (const auto& [arguments, words] : cases)
    EXPECT_THAT(sh(std::string("puppet ") + arguments), ExitsSaying(2, words)) << arguments;
}

TEST_F(Usage, HelpListsCommandsAndFlags) {
  EXPECT_THAT(sh("puppet --help"), ExitsSaying(0, "verify"));
  EXPECT_THAT(sh("puppet verify --help"), ExitsSaying(0, "--seeds A..B"));
  EXPECT_THAT(sh("puppet bench --workers 0 --help"), ExitsSaying(0, "--workers N:1..256"));
  EXPECT_THAT(sh("puppet --version"), ExitsSaying(0, version()));
}

TEST_F(Usage, ANumberIsDecimalOrHexButNeverOctal) {
  for (const auto& [typed, seed] : {std::pair("010", "10"), {"0x10", "16"}, {"09", "9"}}) {
    const Answer answer =
        ask(std::string("puppet verify --checks repeat --runs 01 --ticks 09 --seed ") + typed);
    EXPECT_EQ(answer.scenario().at("seed"), seed);
    EXPECT_EQ(answer.scenario().at("ticks"), 9);
  }
}

TEST_F(Usage, OddPathsAndValuesAreTakenAsTyped) {
  replace_file(path("list"), contents("scenarios/walk.toml"));
  replace_file(path("[a,b] é.toml"), contents("scenarios/walk.toml"));
  replace_file(path("-x.toml"), contents("scenarios/walk.toml"));
  EXPECT_EQ(Json::parse(sh("puppet verify --checks repeat --json list '[a,b] é.toml' -- -x.toml").out)
                .at("scenarios")
                .size(),
            3U);
  sh("puppet record list -o '[t]' --set 'deed=[a,b]'");
  EXPECT_EQ(ask("puppet inspect '[t]'").json.at("params").at("deed"), "[a,b]");
}

TEST_F(Usage, ColourIsForTerminalsAndHonoursNoColor) {
  const std::string verify = "puppet verify --checks repeat --runs 1";
  const std::string on_terminal = " TERM=xterm script -qec '" + verify + "' /dev/null";
  const auto has_colour = testing::ContainsRegex("\x1b\\[[0-9;]+m");
  EXPECT_THAT(sh(verify).all(), Not(HasSubstr("\x1b")));
  EXPECT_THAT(sh(verify + " --color scenarios").out, has_colour);
  EXPECT_THAT(sh("NO_COLOR=" + on_terminal).out, AllOf(has_colour, HasSubstr("0 of 1 done")));
  EXPECT_THAT(sh("NO_COLOR=1" + on_terminal).out, Not(has_colour));
}

TEST_F(Usage, APrintedCommandReproducesItsFailureWhateverTheNames) {
  add_scenario("it's $(touch pwned) \"odd\"", "golden = false\n");
  const Answer first =
      ask("puppet verify --filter 'it*' --checks repeat --seed 9 --set 'deed=odd seeds' --set "
          "'wear_name=a;b`c`'");
  const Answer again = ask(first.check("repeat").at("reproduce"));
  EXPECT_EQ(again.exit_code, 1);
  EXPECT_EQ(again.check("repeat").at("divergence").at("system"), "a;b`c`");
  EXPECT_FALSE(path_exists(path("pwned")));
}

TEST_F(Usage, FailingTracesAreKeptWhereGitIgnoresThem) {
  add_deed("walk", "process id");
  EXPECT_EQ(sh("git init -q .; puppet verify --checks repeat").exit_code, 1);
  EXPECT_THAT(sh("puppet diff sametick-artifacts/walk.seed7.repeat*.trace"), ExitsSaying(1, "tick 5"));
  EXPECT_THAT(sh("git status --short").out, Not(HasSubstr("artifacts")));
  EXPECT_THAT(sh("puppet verify --checks repeat --artifacts scenarios/walk.toml/x"),
              ExitsSaying(1, "could not be kept"));
}

TEST_F(Usage, ASweepKeepsTheTracesOfItsFirstFailuresOnly) {
  add_deed("walk", "process id");
  const Answer answer = ask("puppet verify --checks repeat --runs 1 --seeds 1..9");
  EXPECT_TRUE(path_exists(path(answer.check("repeat", 7).at("traces").back())));
  EXPECT_FALSE(answer.check("repeat", 8).contains("traces"));
  EXPECT_TRUE(answer.check("repeat", 8).contains("reproduce"));
  EXPECT_THAT(sh("ls sametick-artifacts").out, Not(HasSubstr("seed9")));
}

TEST_F(Usage, ControlCharactersInAFileNameReachNoReportAndItsCommandStillRuns) {
  add_deed("<b>\x1b[31m\n\xff'|", "process id");
  const Answer first =
      ask("puppet verify --filter '<*' --checks repeat --junit r.xml --markdown r.md --html r.html");
  for (const std::string& report :
       {first.out, first.err, contents("r.xml"), contents("r.md"), contents("r.html")})
    EXPECT_EQ(report.find_first_of("\x1b\xff"), std::string::npos);
  EXPECT_THAT(contents("r.xml") + contents("r.html"), Not(HasSubstr("<b>")));
  EXPECT_EQ(ask(first.check("repeat").at("reproduce")).scenario().at("name"), first.scenario().at("name"));
}

TEST_F(Usage, AReportThatCannotBeWrittenIsAnError) {
  EXPECT_THAT(sh("puppet verify --checks repeat --junit scenarios/walk.toml/x.xml"),
              AllOf(ExitsSaying(2, "scenarios/walk.toml"), Not(ExitsSaying(2, "passed"))));
  EXPECT_EQ(sh("puppet list >/dev/full").exit_code, 2);
}

TEST_F(Usage, TheScheduleIsATreeOrADrawing) {
  EXPECT_THAT(sh("puppet schedule scenarios/walk.toml"), ExitsSaying(0, "Wear  writes Body; after Move"));
  EXPECT_THAT(sh("puppet schedule scenarios/walk.toml --dot --set 'wear_name=a\"b'").out,
              AllOf(HasSubstr("n0 -> n1;"), HasSubstr("\"a\\\"b\\l")));
  const Json wear = ask("puppet schedule scenarios/walk.toml").json.at("phases").at(1);
  EXPECT_EQ(wear.at("after"), Json({"Move"}));
  EXPECT_EQ(wear.at("kind"), "system");
  EXPECT_EQ(wear.at("per_frame"), false);
  EXPECT_EQ(wear.at("presentation"), false);
}

TEST_F(Usage, AnErrorReplacesTheReportsOfTheLastRun) {
  sh("puppet record scenarios/walk.toml -o a.trace; echo '{\"form' >cut.json");
  const std::tuple<const char*, int, const char*> cases[] = {
      {"verify --filter none", 2, "nothing is selected"},
      {"merge cut.json", 2, "cut short"},
      {"replay a.trace --exec false", 3, "false"},
      {"bisect scenarios/walk.toml --set deed=crash", 3, "crashed at tick 5"},
      {"bench scenarios/walk.toml --set deed=crash", 3, "crashed at tick 5"}};
  const std::string reports = " --junit r.xml --markdown r.md --html r.html";
  for (const auto& [line, code, words] : cases) {
    SCOPED_TRACE(line);
    ASSERT_EQ(sh("puppet diff a.trace a.trace" + reports).exit_code, 0);
    EXPECT_THAT(sh(std::string("puppet ") + line + reports), ExitsSaying(code, words));
    EXPECT_THAT(contents("r.xml"), AllOf(HasSubstr("errors=\"1\""), HasSubstr(words)));
    EXPECT_THAT(contents("r.md"), AllOf(HasSubstr("ended with an error"), HasSubstr(words)));
    EXPECT_THAT(contents("r.html"), AllOf(HasSubstr(R"("status":"error")"), HasSubstr(words)));
  }
}

TEST_F(Usage, EveryDocumentBeginsAlike) {
  const std::tuple<std::string, std::string, std::string, int> cases[] = {
      {"record scenarios/walk.toml -o t", "record", "pass", 0},
      {"verify --checks golden", "verify", "fail", 1},
      {"review", "review", "fail", 1},
      {"accept --checks repeat --runs 1", "accept", "pass", 0},
      {"verify --checks golden --shard 1/2 --json >1.json; puppet merge 1.json", "verify", "error", 2},
      {"diff t t", "diff", "pass", 0},
      {"replay t", "replay", "pass", 0},
      {"bisect t t", "bisect", "pass", 0},
      {"shrink scenarios/walk.toml --set deed=crash --budget 0.001 -o small.toml", "shrink", "pass", 0},
      {"bench scenarios/walk.toml --repetitions 2", "bench", "pass", 0},
      {"inspect t", "inspect", "pass", 0},
      {"schedule scenarios/walk.toml", "schedule", "pass", 0},
      {"list", "list", "pass", 0},
      {"init game", "init", "pass", 0},
      {"record scenarios/walk.toml -o t --set deed=crash", "record", "error", 3},
      {"verify --tikcs 3", "verify", "error", 2},
      {"verfy", "", "error", 2}};
  for (const auto& [line, command, status, code] : cases) {
    const Answer answer = ask("puppet " + line);
    EXPECT_EQ(answer.exit_code, code) << line;
    EXPECT_THAT(answer.out,
                testing::StartsWith(R"({"format":1,"version":)" + Json(version()).dump() + R"(,"command":)" +
                                    Json(command).dump() + R"(,"status":)" + Json(status).dump() +
                                    R"(,"exit_code":)" + std::to_string(code) + ","));
    EXPECT_EQ(answer.json.value("error", "").empty(), status != "error") << line;
  }
}

TEST_F(Usage, WithJsonTheTextMovesToStandardError) {
  EXPECT_THAT(ask("puppet verify --checks golden").err, HasSubstr("FAILED: 1 scenario"));
}

TEST_F(Usage, AStarterIsForcedOnlyWhereAcceptNeedsIt) {
  EXPECT_THAT(sh("CI=true puppet init one"), ExitsSaying(0, "accept --force"));
  EXPECT_THAT(sh("CI=false puppet init two"), ExitsSaying(0, "accept\n"));
}

}  // namespace
}  // namespace sametick::harness::test
