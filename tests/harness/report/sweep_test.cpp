#include "support/program.hpp"

namespace sametick::harness::test {
namespace {

class Sweep : public testing::Test {
 protected:
  static constexpr const char* kVerify = " tests/harness/report/sweep.toml --seeds 1..9 --checks expect";

  // Through a program that first runs this shell line.
  Output sweep(const std::string& flags, const std::string& sabotage = "") {
    const std::string wrapper = folder_.path() + "/wrapper";
    replace_file(wrapper,
                 "#!/bin/sh\n" + sabotage + "\nexec " + shell_word(program("sametick")) + " \"$@\"\n");
    return shell(shell_line({"chmod", "+x", wrapper}) + " && " +
                 shell_line({"scripts/sweep", "--local", "--shards=3", "--program", wrapper, "--out",
                             folder_.path() + "/it's {out}"}) +
                 " " + flags + kVerify);
  }

  static std::string without_times(std::string text) {
    for (std::size_t at = 0; (at = text.find("\"seconds\":", at)) != std::string::npos;) {
      text.erase(at, text.find_first_of(",}", at) - at);
    }
    return text;
  }

  TempFolder folder_;
};

TEST_F(Sweep, GivesWhatOneRunGivesAlthoughAShardWasKilled) {
  const Output whole = shell(shell_word(program("sametick")) + " verify --json" + kVerify);
  ASSERT_THAT(whole.out, testing::AllOf(testing::HasSubstr(R"("causes":[])"),
                                        testing::HasSubstr(R"("causes":["expect"])")));
  const Output swept =
      sweep("--json --", R"(case "$*" in *" 2/3 "*) mkdir "$0.killed" && echo '{"form' && kill -9 $$; esac)");
  EXPECT_THAT(swept.err, testing::HasSubstr("running lost shards again: 2\n"));
  EXPECT_EQ(swept.exit_code, 1);
  EXPECT_EQ(without_times(swept.out), without_times(whole.out));
}

TEST_F(Sweep, FailsIfAShardIsAlwaysLost) {
  const Output swept = sweep("--", R"(case "$*" in *" 2/3 "*) kill -9 $$; esac)");
  EXPECT_EQ(swept.exit_code, 3);
  EXPECT_THAT(swept.out, testing::HasSubstr("shard 2/3 is missing"));
}

TEST_F(Sweep, LeavesNoEarlierReportWhenItCannotMerge) {
  std::string reports;
  for (const char* kind : {"junit", "markdown", "html"})
    reports += shell_line({std::string("--") + kind, folder_.path() + "/report." + kind}) + " ";
  const std::pair<const char*, const char*> failures[] = {{"--retries 0 --", "kill -9 $$"},
                                                          {"--", "[ $1 = merge ] && kill -9 $$"},
                                                          {"--shards many --", ""},
                                                          {"--program absent --", ""}};
  for (const auto& [flags, sabotage] : failures) {
    shell(shell_word(program("sametick")) + " diff golden/drift.trace golden/drift.trace " + reports);
    ASSERT_EQ(shell("ls report.* | wc -l", folder_.path()).out, "3\n");
    EXPECT_GT(sweep(reports + flags, sabotage).exit_code, 1) << flags;
    EXPECT_EQ(shell("ls report.*", folder_.path()).out, "") << flags;
  }
}

TEST_F(Sweep, RefusesAtOnceToReplaceAnotherFile) {
  const std::string notes = folder_.path() + "/notes.md";
  replace_file(notes, "# Notes");
  const Output swept = sweep("--markdown " + shell_word(notes) + " --");
  EXPECT_EQ(swept.exit_code, 2);
  EXPECT_THAT(swept.err, testing::AllOf(testing::HasSubstr("would replace"),
                                        testing::Not(testing::HasSubstr("running"))));
  EXPECT_EQ(read_file(notes, 100), "# Notes");
}

TEST_F(Sweep, StopsItsShardAndLeavesNoPartOfAResult) {
  const Output swept = sweep("--", R"(echo '{"form'; kill $(cut -d' ' -f4 /proc/$PPID/stat); exec sleep 99)");
  EXPECT_EQ(swept.exit_code, 130);
  EXPECT_EQ(shell("ls */sweep-*", folder_.path()).out, "1.log\ntask.sh\n");
}

TEST_F(Sweep, PassesOnAMistakeInTheArguments) {
  const Output swept = sweep("-- --ticks many");
  EXPECT_EQ(swept.exit_code, 2);
  EXPECT_THAT(swept.err,
              testing::AllOf(testing::HasSubstr("--ticks"), testing::Not(testing::HasSubstr("again"))));
  EXPECT_THAT(sweep("-- --html a.html").err, testing::HasSubstr("goes before the --"));
}

}  // namespace
}  // namespace sametick::harness::test
