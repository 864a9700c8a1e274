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
      {"record scenarios/walk.toml -o t --detail all", "digests, systems and state"},
      {"verify --html scenarios", "not of a folder"},
      {"verify scenarios/walk.toml --junit ./scenarios/walk.toml", "would replace an input"},
      {"verify --junit same --markdown same", "or another report"},
      {"diff one", "too few"},
      {"inspect a b", "too many"}};
  for (const auto& [arguments, words] : cases)
    EXPECT_THAT(sh(std::string("puppet ") + arguments), ExitsSaying(2, words)) << arguments;
}

TEST_F(Usage, HelpListsCommandsAndFlags) {
  EXPECT_THAT(sh("puppet --help"), ExitsSaying(0, "verify"));
  EXPECT_THAT(sh("puppet verify --help"), ExitsSaying(0, "--seeds A..B"));
  EXPECT_THAT(sh("puppet --version"), ExitsSaying(0, version()));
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
  EXPECT_EQ(ask("puppet schedule scenarios/walk.toml").json.at("phases").at(1).at("after"), Json({"Move"}));
}

}  // namespace
}  // namespace sametick::harness::test
