// Runs that crash, hang or talk nonsense, and parents that are stopped.
#include <csignal>

#include "base/error.hpp"
#include "base/signals.hpp"
#include "project.hpp"

namespace sametick::harness::test {
namespace {

using Failures = Project;

constexpr const char* kAwaitPid = "until [ -s pids ]; do sleep 0.02; done\n";
// A process that has ended but is not yet reaped is a zombie, and counts as gone.
constexpr const char* kAwaitEnd = R"sh(
  for try in $(seq 500); do
    alive=$(for id in $(cat pids); do grep -s '^State:.[^Z]' /proc/$id/status; done)
    [ -z "$alive" ] && echo 'no child is left' && break
    sleep 0.02
  done)sh";

TEST_F(Failures, ACrashOrHangGivesItsTickWhileTheOthersFinish) {
  add_deed("a", "crash");
  add_deed("b", "hang");
  add_deed("c", "exit");
  add_deed("d", "throw");
  const Answer answer = ask("puppet verify --checks repeat --timeout 3");
  EXPECT_EQ(answer.exit_code, 3);
  EXPECT_EQ(answer.json.at("status"), "error");
  const char* words[] = {"crashed at tick 5, in system Wear (SIGABRT", "hung at tick 5, in system Wear",
                         "called exit at tick 5", "the strings are tangled"};
  for (std::size_t index = 0; index < std::size(words); ++index) {
    EXPECT_EQ(answer.scenario(index).at("status"), "error");
    EXPECT_THAT(answer.scenario(index).at("error").get<std::string>(),
                AllOf(HasSubstr(words[index]), HasSubstr("tick 5")));
  }
  EXPECT_EQ(answer.scenario(4).at("status"), "pass");
}

TEST_F(Failures, ACrashUnderAVariationFailsThatCheck) {
  add_deed("walk", "crash on load");
  const Answer answer = ask("puppet verify --checks repeat,restore");
  EXPECT_EQ(answer.exit_code, 1);
  EXPECT_EQ(answer.scenario().at("causes"), Json({"restore"}));
}

TEST_F(Failures, AFailedRecordLeavesTheOldFile) {
  sh("puppet record scenarios/walk.toml -o out/old.trace");
  const std::string old = contents("out/old.trace");
  add_deed("walk", "crash");
  EXPECT_THAT(sh("puppet record scenarios/walk.toml -o out/old.trace"), ExitsSaying(3, "tick 5"));
  EXPECT_EQ(sh("ls -A out; cat out/old.trace").out, "old.trace\n" + old);
}

TEST_F(Failures, AProgramThatIsNotOursIsAnError) {
  EXPECT_THAT(sh("puppet verify --exec ./absent"), ExitsSaying(3, "cannot start ./absent"));
  EXPECT_THAT(sh("puppet verify --exec true"), ExitsSaying(3, "calls sametick_main"));
}

TEST_F(Failures, FloodsAndRubbishAreErrorsInBoundedMemory) {
  add_deed("walk", "flood");
  replace_file(path("endless"), "exec yes");
  replace_file(path("rubbish"), R"(printf '\217sametick child\r\n\032\n'; exec yes)");
  const std::string capped = "ulimit -v 1048576; puppet verify --checks repeat --jobs 1 ";
  EXPECT_THAT(sh(capped + "--exec 'sh endless'"), ExitsSaying(3, "printed more than 1 MiB"));
  EXPECT_THAT(sh(capped + "--exec 'sh rubbish'"), ExitsSaying(3, "sent rubbish"));
  const Output flood = sh(capped + "--timeout 2");
  EXPECT_THAT(flood, ExitsSaying(3, "hung at tick 5"));
  EXPECT_LT(flood.all().size(), 10'000U);
}

TEST_F(Failures, ASuiteEndsQuietlyInAClosedPipe) {
  const std::string once_closed = "(trap '' PIPE; while echo 2>/dev/null; do :; done; ";
  const Output output = sh(once_closed + "puppet verify --checks repeat --runs 1; echo exit $? >&2) | true");
  EXPECT_THAT(output.err, AllOf(HasSubstr("exit 141"), Not(HasSubstr("error"))));
}

TEST_F(Failures, AChildThatStopsHalfWayNeverPasses) {
  replace_file(path("cut"), "puppet \"$@\" | head -c 700");
  add_scenario("walk", "", 2000);
  EXPECT_EQ(sh("puppet verify --checks repeat --exec 'sh cut'").exit_code, 3);
  EXPECT_EQ(sh("puppet record scenarios/walk.toml -o t --exec 'sh cut'").exit_code, 3);
  EXPECT_FALSE(path_exists(path("t")));
}

TEST_F(Failures, CtrlCStopsEveryChildAndLeavesNoFile) {
  add_deed("a", "hang");
  add_deed("walk", "hang");
  for (const char* command : {"verify --html out/page.html", "record scenarios/a.toml -o out/a.trace"}) {
    const Output output =
        sh(std::string("rm -f pids; mkdir -p out; PUPPET_PID_FILE=pids puppet ") + command + " &\n" +
           kAwaitPid + "kill -INT $!; wait $!; echo \"exit $?\"; find out tmp -mindepth 1" + kAwaitEnd);
    EXPECT_EQ(output.out, "exit 130\nno child is left\n") << output.err;
  }
}

TEST_F(Failures, CtrlCAtATerminalStopsAWrappedChildAndKeepsTheOldReport) {
  sh("puppet verify --checks repeat --runs 1 --html out/page.html");
  const std::string old = contents("out/page.html");
  add_deed("walk", "hang");
  replace_file(path("wrapper"), "puppet \"$@\"; true");
  const Output output =
      sh(std::string("{ ") + kAwaitPid + R"(printf '\003'; } | PUPPET_PID_FILE=pids script -qec \
      "exec puppet verify --seeds 1..9 --html out/page.html --exec 'sh wrapper'" /dev/null >typed
      echo "exit $?"; find out tmp -mindepth 1)" +
         kAwaitEnd);
  EXPECT_EQ(output.out, "exit 130\nout/page.html\nno child is left\n") << contents("typed");
  EXPECT_EQ(contents("out/page.html"), old);
}

// The document is larger than a pipe holds, so the signal comes while it is being written.
TEST_F(Failures, CtrlCWithinADocumentLeavesOneWholeDocument) {
  for (int i = 0; i < 1000; ++i) add_scenario(std::string(100, 'a') + std::to_string(i));
  const Output output = sh(R"(mkfifo pipe; puppet list --json >pipe &
    { dd bs=1 count=1 status=none; kill -INT $!; cat; } <pipe; wait $!)");
  ASSERT_TRUE(Json::accept(output.out)) << output.err;
  EXPECT_EQ(Json::parse(output.out).at("exit_code"), output.exit_code);
}

// `inspect` has nothing to interrupt but its last write.
TEST_F(Failures, CtrlCBeforeADocumentLeavesOnlyTheError) {
  const Output output = sh(R"(mkfifo pipe; puppet inspect pipe --json &
    ( kill -INT $!; printf 'tick,hash\n1,2\n' ) >pipe; wait $!)");
  EXPECT_EQ(output.exit_code, 130);
  ASSERT_TRUE(Json::accept(output.out)) << output;
  EXPECT_EQ(Json::parse(output.out).at("exit_code"), 130);
}

// The signal comes only once the program's tool sleeps: first in opening the pipe, and then in reading it.
TEST_F(Failures, CtrlCEndsAWaitForAPipe) {
  for (const std::string writer : {"", "exec 3>pipe"}) {
    const Output output = sh("rm -f pipe; mkfifo pipe; puppet inspect pipe --json &\n" + writer + R"sh(
      until grep -qs "^[0-9]* (sametick-tool) S $! " /proc/[0-9]*/stat; do sleep 0.02; done
      kill -INT $!; wait $!)sh");
    EXPECT_THAT(output, ExitsSaying(130, "error: interrupted")) << writer;
    EXPECT_EQ(Json::parse(output.out).at("exit_code"), 130);
  }
}

TEST_F(Failures, CtrlCJustBeforeAWaitEndsItToo) {
  ASSERT_EQ(sh("mkfifo pipe").exit_code, 0);
  const auto wait = [&] {
    const CaughtSignals caught;
    std::raise(SIGINT);
    try {
      const InputFile pipe(path("pipe"));
    } catch (const Interrupted&) {
      std::_Exit(7);
    }
  };
  EXPECT_EXIT(wait(), testing::ExitedWithCode(7), "");
}

TEST_F(Failures, AKilledParentLeavesNoChild) {
  add_deed("walk", "hang");
  EXPECT_THAT(
      sh(std::string("PUPPET_PID_FILE=pids puppet verify &\n") + kAwaitPid + "kill -KILL $!" + kAwaitEnd).out,
      HasSubstr("no child is left"));
}

TEST_F(Failures, AnEmptyStateNeverPasses) {
  add_scenario("walk", "[params]\nbodies = 0\n");
  EXPECT_THAT(sh("puppet verify"), ExitsSaying(2, "no synced state"));
  EXPECT_THAT(sh("puppet record scenarios/walk.toml -o t"), ExitsSaying(2, "no synced state"));
}

TEST_F(Failures, AHugeKeyOrAResultInUtf16GetsAShortAndClearError) {
  add_scenario("walk", std::string(100'000, 'k') + " = 1\n");
  const Output output = sh("puppet verify");
  EXPECT_THAT(output, ExitsSaying(2, "unknown key `kkk"));
  EXPECT_LT(output.all().size(), 5000U);
  replace_file(path("shard.json"), "\xFF\xFE{");
  EXPECT_THAT(sh("puppet merge shard.json"), ExitsSaying(2, "is UTF-16"));
}

TEST_F(Failures, ANanGetsAWarning) {
  EXPECT_THAT(sh("puppet verify --checks repeat").all(), Not(HasSubstr("warning")));
  EXPECT_THAT(sh("puppet verify --checks repeat --set deed=nan"), ExitsSaying(0, "is NaN"));
}

}  // namespace
}  // namespace sametick::harness::test
