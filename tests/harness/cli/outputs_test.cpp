// What an output may replace, and what it must leave alone.
#include "project.hpp"

namespace sametick::harness::test {
namespace {

class Outputs : public Project {
 protected:
  Outputs() {
    replace_file(path("b.txt"), "tick,hash\n1,2\n");
    replace_file(path("c.txt"), "tick,hash\n1,2\n");
  }

  void expect_refused(const std::string& line, const std::string& file, const std::string& words) const {
    const std::string before = contents(file);
    const Output output = sh(line);
    EXPECT_THAT(output, ExitsSaying(2, words)) << line;
    EXPECT_EQ(output.out, "") << line;
    EXPECT_EQ(contents(file), before) << line;
  }
};

// Each takes its output's path next.
const std::vector<std::string> kWriters = {
    "puppet diff b.txt c.txt --html ",
    "puppet diff b.txt c.txt --junit ",
    "puppet diff b.txt c.txt --markdown ",
    "puppet record scenarios/walk.toml -o ",
    "puppet bench scenarios/walk.toml --repetitions 2 --profile ",
    "puppet shrink scenarios/walk.toml --ticks 6 --set bodies=1 --set 'deed=process id' --checks repeat -o "};

TEST_F(Outputs, ReplaceAnEmptyFileOrTheirOwnKindAndNoOtherKind) {
  for (std::size_t own = 0; own < kWriters.size(); ++own) {
    const std::string file = std::to_string(own);
    replace_file(path(file), "");
    for (int time = 0; time < 2; ++time) EXPECT_EQ(sh(kWriters[own] + file).exit_code, 0) << kWriters[own];
    EXPECT_NE(contents(file), "");
    for (const std::string& other : kWriters) {
      if (other != kWriters[own]) expect_refused(other + file, file, "would replace a file that is not");
    }
  }
}

TEST_F(Outputs, ReplaceNothingThatAPersonOrAnotherProgramWrote) {
  for (const std::string& text :
       {contents("b.txt"), contents("scenarios/walk.toml"), std::string("# sametick\n\nOur notes.\n"),
        std::string("<!doctype html>\n<title>Our game</title>"), std::string("{\"traceEvents\":[]}"),
        std::string("<?xml version=\"1.0\"?>\n<testsuites name=\"AllTests\"/>"),
        std::string("version https://git-lfs.github.com/spec/v1\n")}) {
    replace_file(path("mine"), text);
    for (const std::string& writer : kWriters) expect_refused(writer + "mine", "mine", "mine: writing here");
  }
}

TEST_F(Outputs, AreRecognisedAsTheFirstVersionWroteThem) {
  const std::pair<const char*, const char*> reports[] = {
      {"--junit", "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"sametick verify\" tests="},
      {"--markdown", "## `sametick verify` passed\n"},
      {"--html", "<!doctype html>\n<html lang=\"en\">\n<head>\n<title>sametick</title>"}};
  for (const auto& [flag, start] : reports) {
    replace_file(path("report"), start);
    EXPECT_EQ(sh(std::string("puppet diff b.txt c.txt ") + flag + " report").exit_code, 0) << flag;
  }
}

TEST_F(Outputs, ReplaceNoInputByAnyWay) {
  sh(kWriters.back() + "in.toml; ln -s in.toml soft; ln in.toml hard; ln -s . here");
  for (const std::string way : {"in.toml", "soft", "hard", "here/in.toml", "new/../in.toml", "new/../soft"})
    expect_refused("puppet shrink in.toml -o " + way, "in.toml", "would replace the input in.toml");
  replace_file(path("scenarios/empty.toml"), "");
  expect_refused("puppet verify --junit here/scenarios/empty.toml", "scenarios/empty.toml", "the input");
  EXPECT_THAT(sh("puppet diff b.txt c.txt --junit r --html here/r"), ExitsSaying(2, "another output"));
}

TEST_F(Outputs, GoToDevicesAndPipesAndThroughLinks) {
  EXPECT_EQ(sh("puppet diff b.txt c.txt --junit /dev/null --html /dev/null").exit_code, 0);
  EXPECT_EQ(sh("puppet record scenarios/walk.toml -o /dev/null").exit_code, 0);
  EXPECT_THAT(sh("mkfifo p; puppet diff b.txt c.txt --markdown p & cat p; wait $!"),
              ExitsSaying(0, "## `sametick diff` passed"));
  EXPECT_THAT(sh("puppet diff b.txt c.txt --junit /dev/stdout | cat").out, HasSubstr("<testsuites"));
  EXPECT_THAT(sh(": >real; ln -s real link; puppet diff b.txt c.txt --junit link; test -L link && cat real"),
              ExitsSaying(0, "<testsuites"));
}

TEST_F(Outputs, AGoldenReplacesOnlyItsOwnEarlierTrace) {
  replace_file(path("golden/walk.trace"), "notes");
  expect_refused("puppet accept", "golden/walk.trace", "is not a trace");
  sh("mv golden/walk.trace golden/notes.trace");
  EXPECT_THAT(sh("puppet accept --checks repeat --runs 1 --prune"),
              ExitsSaying(0, "kept golden/notes.trace"));
  EXPECT_EQ(contents("golden/notes.trace"), "notes");
  add_scenario("other");
  expect_refused("ln -s walk.trace golden/other.trace; puppet accept", "golden/walk.trace", "another output");
}

TEST_F(Outputs, AKeptTraceReplacesNoInputAndNothingButATrace) {
  accept();
  const std::string golden = contents("golden/walk.trace");
  const std::string kept = "sametick-artifacts/walk.seed7.golden.trace";
  const std::string failing = "PUPPET_FLIP_TICK=4 puppet verify --checks golden";
  replace_file(path(kept), "notes");
  EXPECT_THAT(sh(failing), ExitsSaying(1, "could not be kept"));
  EXPECT_EQ(contents(kept), "notes");
  EXPECT_THAT(sh("ln -sf ../golden/walk.trace " + kept + "; " + failing), ExitsSaying(1, "the input golden"));
  EXPECT_EQ(contents("golden/walk.trace"), golden);
  replace_file(path("walk.bisect.trace"), golden);
  expect_refused("puppet bisect scenarios/walk.toml walk.bisect.trace --artifacts .", "walk.bisect.trace",
                 "would replace the input");
}

TEST_F(Outputs, AFolderThatIsYetToBeMadeHidesNoFile) {
  replace_file(path(".gitignore"), "mine");
  expect_refused("puppet init new/..", ".gitignore", "exists already");
  expect_refused("puppet record scenarios/walk.toml -o new/../b.txt", "b.txt", "is not a trace");
  EXPECT_EQ(sh("puppet verify --checks repeat --set 'deed=process id' --artifacts new/..").exit_code, 1);
  EXPECT_EQ(contents(".gitignore"), "mine");
}

TEST_F(Outputs, ARefusedCommandLeavesNoPassingReport) {
  for (const std::string line :
       {"diff b.txt c.txt --bogus", "diff b.txt", "dif b.txt c.txt", "diff b.txt c.txt --color=purple",
        "diff b.txt absent", "diff b.txt c.txt --html scenarios/walk.toml", "verify --seeds 5..1"}) {
    ASSERT_EQ(sh("puppet diff b.txt c.txt --junit r.xml --markdown r.md").exit_code, 0);
    EXPECT_EQ(sh("puppet " + line + " --junit r.xml --markdown=r.md").exit_code, 2) << line;
    EXPECT_THAT(contents("r.xml"), HasSubstr("errors=\"1\"")) << line;
    EXPECT_THAT(contents("r.md"), HasSubstr("ended with an error")) << line;
  }
  expect_refused("puppet diff --junit b.txt c.txt", "b.txt", "too few");
  expect_refused("puppet diff r.md b.txt --markdown r.md", "r.md", "the input");
}

}  // namespace
}  // namespace sametick::harness::test
