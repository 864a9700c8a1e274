#include <csignal>
#include <cstdlib>
#include <tuple>

#include "base/signals.hpp"
#include "logs.hpp"
#include "logs/limits.hpp"

namespace sametick::harness::test {
namespace {

class LogErrors : public Logs {
 protected:
  void expect_refused(const std::string& log, const std::string& message) {
    EXPECT_THAT(diff_with_itself(log), StartsWith("error: a" + message)) << log.substr(0, 200);
  }
};
using LogLimits = LogErrors;

TEST_F(LogErrors, DuplicateIds) {
  expect_refused("tick,id,hp\n1,7,1\n1,8,1\n1,8,2\n",
                 ":4: duplicate id: tick 1 has the same entity here and at line 3");
  expect_refused("tick,id,hp\n1,7,1\n1,8,1\n1,7,2\n2,7,1\n",
                 ":4: duplicate id: tick 1 has the same entity here and at line 2");
  expect_refused("tick,id,hp\n1,7,1\n1,7,1\n",
                 ":3: duplicate id: tick 1 has the same entity here and at line 2");
  expect_refused(repeated("{\"tick\":1,\"entity\":7,\"Tag\":{}}\n", 2),
                 ":2: duplicate id: tick 1 has the same entity here and at line 1");
}

TEST_F(LogErrors, AFieldThatChangesType) {
  expect_refused("tick,id,hp\n1,7,10\n2,7,dead\n",
                 ":3: `hp` changes type: it is text here (`dead`), and a number at line 2 (`10`)");
  EXPECT_THAT(
      diff("tick,id,hp\n1,7,10\n", "tick,id,hp\n1,7,full\n"),
      StartsWith("error: b:2: `hp` changes type: it is text here (`full`), and a number at a:2 (`10`)"));
}

TEST_F(LogErrors, AnUnknownLayout) {
  expect_refused("My log\ntime,x,y\n1,2,3\n", ":2: unknown column layout `time,x,y`");
  expect_refused("1,abcd\n2,abce\n", ":1: unknown column layout");
  expect_refused("tick,entity\n1,2\n",
                 ":2: unknown column layout: a state log needs a column for at least one field");
  expect_refused("{\"time\":1}\n", ":1: unknown column layout");
  expect_refused("[{\"tick\":1}]\n", ":1: this is one JSON array");
  expect_refused("{\n\"tick\":1\n}\n", ":1: a log has one whole JSON object on each line");
  expect_refused(std::string("\x7F"
                             "ELF\2\1\1\0\0",
                             9),
                 ": is neither a trace nor a text log");
  expect_refused("\x1F\x8B\x08", ": is a compressed file or a workbook");
  EXPECT_THAT(refusal([&] { return open_source(folder_.path()); }), HasSubstr("is a folder"));
}

TEST_F(LogErrors, AnEmptyLog) {
  for (const char* log : {"", "\n \n", "\xEF\xBB\xBF", "tick,hash\n", "tick,id,hp", "tick,hash\n1,\n"})
    expect_refused(log, ": the log is empty");
}

TEST_F(LogErrors, NothingToCompareIsNeverAPass) {
  EXPECT_EQ(diff("tick,hash\n1,aa\n3,aa\n", "tick,hash\n2,aa\n4,aa\n"),
            "error: there is no tick in common: a has ticks 1 to 3, and b has ticks 2 to 4");
  EXPECT_THAT(diff("tick,hash\n1,aa\n", "tick,id,hp\n1,1,1\n"),
              HasSubstr("one has only hashes, and the other only state"));
  EXPECT_THAT(diff("tick,id,mana\n1,1,1\n", "tick,id,hp\n1,1,1\n"),
              StartsWith("error: a and b have nothing to compare"));
  EXPECT_THAT(diff_with_itself("{\"tick\":1}\n"), StartsWith("error: "));
}

TEST_F(LogErrors, WhatIsAmbiguousIsNotGuessed) {
  expect_refused("frame,turn,hash\n1,1,a\n",
                 ":1: both `frame` and `turn` could be the tick; choose one with --tick-column");
  expect_refused("tick,id,x,x\n1,1,1,1\n", ":2: two columns are named `x`");
  expect_refused(
      "tick,id,x\n1,1,1,5\n",
      ":2: the row has 4 cells, and the header has 3; with decimal commas, separate the cells by semicolons");
  expect_refused("tick\tid\tx\n1\t1\t1,500\n",
                 ":2: the comma in `1,500` could be a decimal mark or a thousands separator");
  expect_refused("tick;id;x\n1;1;1,5\n2;1;1.500\n",
                 ":2: `1,5` has a comma, and `1.500` at line 3 has a point");
  expect_refused("tick;hash\n1.000;a\n", ":2: the tick `1.000` is not a plain whole number");
  expect_refused("tick,hash\n1,1.23457E+15\n",
                 ":2: the hash `1.23457E+15` was rounded, as a spreadsheet does");
  expect_refused("tick,id,x\n1,1,0\n2,1,0\n1,2,0\n2,2,0\n",
                 ":4: tick 1 was logged before, with none of these entities");
  expect_refused("tick,player,hash\n1,0,a\n1,1,a\n2,0,b\n2,1,c\n",
                 ":3: most ticks have several hashes, perhaps one for each `player`");
  expect_refused("tick,system,hash\n0,init,a\n1,physics,d\n1,ai,b\n2,physics,e\n2,ai,c\n",
                 ":4: most ticks have several hashes");
  expect_refused("tick,system,hash\n1,physics,d\n1,ai,b\n", ":3: most ticks have several hashes");
  const std::string line = "{\"tick\":1,\"system\":\"ai\",\"hash\":\"b\"}\n";
  expect_refused("{\"tick\":0,\"hash\":\"a\"}\n" + line + line + line, ":3: most ticks have several hashes");
}

TEST_F(LogErrors, CtrlCEndsTheFirstPass) {
  const std::string path = save("a", "tick,hash\n1,a\n");
  const auto survey = [&] {
    const CaughtSignals caught;
    std::raise(SIGINT);
    try {
      std::ignore = open_source(path);
    } catch (const Interrupted&) {
      std::_Exit(7);
    }
  };
  EXPECT_EXIT(survey(), testing::ExitedWithCode(7), "");
}

TEST_F(LogErrors, ABadRowNamesItsLine) {
  const std::string csv = "Title\ntick,id,x\n\n1,1,0\n";
  expect_refused(csv + "2,1\n", ":5: the row has 2 cells, and the header has 3");
  expect_refused(csv + "-2,1,0\n", ":5: the tick `-2` is not a plain whole number from 0");
  expect_refused(csv + ",1,0\n", ":5: the row has no tick");
  for (const std::string error : {"#DIV/0!", "#N/A", "#NAME?"})
    expect_refused(csv + error + ",1,0\n", ":5: the tick `" + error + "` is not a plain whole number");
  expect_refused(csv + "2,1,\"0\n3,1,0\n4,1,0\n", ":5: a quote is not closed");
  expect_refused(csv + "2,1,\"0\"1\n", ":5: `1` follows a closing quote");
  const std::string json = "{\"tick\":1,\"id\":1,\"x\":0}\n";
  expect_refused(json + "{\"tick\":2,}\n", ":2: invalid JSON at column 11");
  expect_refused(json + "2,\"id\":1,\"x\":0}\n", ":2: the line is not a whole JSON object");
  expect_refused(json + "{\"id\":1,\"x\":0}\n", ":2: the line has the keys of a row, and no tick");
  expect_refused(json + "{\"tick\":2,\"id\":1,\"x\":nan}\n", ":2: invalid JSON at column 23: write NaN");
}

TEST_F(LogErrors, ALogThatWasCutOffCanDivergeButNeverAgree) {
  const std::string log = "tick,id,x,y\n1,1,0,0\n2,1,0,0\n3,1,0,0\n3,2,0,0\n";
  const std::string cut = log.substr(0, log.size() - 4);
  EXPECT_THAT(diff(log, cut), testing::AllOf(StartsWith("error: b: truncated: line 5 is cut off"),
                                             HasSubstr("the last good tick is 2")));
  EXPECT_EQ(diff(replaced(log, "2,1,0", "2,1,9"), cut), "tick 2: entity 1 x 9 vs 0");
  EXPECT_THAT(diff("tick,hash\n1,aaaa\n2,bbbb\n3,cccc\n", "tick,hash\n1,aaaa\n2,bbbb\n3,cc"),
              StartsWith("error: b: truncated: line 4"));
  EXPECT_THAT(diff_with_itself("{\"tick\":1,\"x\":0}\n{\"tick\":2,\"x\":0}\n{\"tick\":3,\"x"),
              StartsWith("error: a: truncated: line 3"));
}

TEST_F(LogErrors, ALastTickThatLooksCutOffIsPointedOut) {
  const std::string log = "tick,id,x\n1,1,10\n1,2,10\n2,1,10\n2,2,10\n";
  EXPECT_EQ(diff(log, log.substr(0, log.size() - 9)), "tick 2: entity 1 x 10 vs 1");
  EXPECT_THAT(notes_, HasSubstr("b: tick 2 may be cut off"));
  EXPECT_EQ(diff(log, replaced(log, "2,2,10\n", "")), "tick 2: entity 2 row present vs absent");
  EXPECT_THAT(notes_, HasSubstr("b: tick 2 may be cut off"));
  EXPECT_EQ(diff(replaced(log, "1,1,10", "1,1,9"), replaced(log, "2,2,10\n", "")),
            "tick 1: entity 1 x 9 vs 10");
  EXPECT_EQ(notes_, "");
}

// A cut log may hold fewer ticks, but must not seem to hold other values without a word of doubt.
TEST_F(LogErrors, ACutAtAnyByteIsNoUnexplainedDivergence) {
  for (const std::string log :
       {"tick,hash\n1,aaaa\n2,bbbb\n3,cccc\n", "tick,id,x\n1,1,0.25\n2,1,0.75\n3,1,1.25\n",
        "tick,id,x,y\n1,1,10,2.5\n1,2,10,-3\n2,1,10,2.5\n2,2,11,-3.5\n",
        "{\"tick\":1,\"id\":1,\"x\":1}\n{\"tick\":1,\"id\":2,\"x\":1}\n"
        "{\"tick\":2,\"id\":1,\"x\":1}\n{\"tick\":2,\"id\":2,\"x\":1}\n"}) {
    // Within the first tick there is nothing to tell by.
    for (std::size_t size = std::min(log.find("\n2,"), log.find("\"tick\":2")); size < log.size(); ++size) {
      if (!diff(log, log.substr(0, size)).starts_with("tick")) continue;
      EXPECT_THAT(notes_, HasSubstr("cut off")) << log.substr(0, size);
    }
  }
}

TEST_F(Logs, ATraceThatIsCutOrFlippedAtAnyByteNeitherPassesNorDiverges) {
  const std::string sound = read_file("tests/harness/trace/version1-dense.trace", 1 << 20);
  ASSERT_EQ(diff_with_itself(sound), "agree on 5..10");
  for (std::size_t at = 0; at < sound.size() && !HasFailure(); ++at) {
    std::string flipped = sound;
    flipped[at] ^= static_cast<char>(1 << at % 8);
    EXPECT_THAT(diff(flipped, sound), StartsWith("error: a: the trace is corrupt at byte ")) << at;
    EXPECT_THAT(diff(sound, sound.substr(0, at + 1 < sound.size() ? at + 1 : 1)),
                StartsWith("error: b: the trace is truncated at byte "))
        << at;
  }
}

TEST_F(LogLimits, AHugeLine) {
  const MemoryCap cap;
  EXPECT_THAT(
      refusal([&] {
        return open_source(save("a", "tick,hash\n1," + std::string(kLogLineBytesMax + (1 << 16), 'a')));
      }),
      testing::EndsWith("a:2: the line is longer than 64 MiB"));
  EXPECT_EQ(refusal([] { return open_source("/dev/zero"); }), "/dev/zero: holds only zero bytes");
}

TEST_F(LogLimits, DepthsCountsAndNames) {
  const MemoryCap cap;
  const std::string line = "{\"tick\":1,\"id\":1,";
  expect_refused(line + "\"a\":" + repeated("[", 100'000) + '\n', ":1: the line is nested more than 32 deep");
  expect_refused(line + "\"a\":[" + repeated("[],", 1'000'000) + "0]}\n",
                 ":1: the line has more than 1000000 values");
  expect_refused(line + '"' + repeated("a", 1'000'000) + "\":[" + repeated("{},", 100'000) + "{}]}\n",
                 ":1: a name is longer than 1024 bytes");
  expect_refused(line + "\"a\":[" + repeated("[0],", 20'000) + "0]}\n",
                 ":1: there are more than 16384 columns");
  expect_refused("tick,id," + repeated("a", 1025) + "\n1,1,1\n", ":2: a name is longer than 1024 bytes");
  expect_refused("tick,id" + repeated(",a", 100'000) + '\n', ":1: the line has more than 16384 cells");
  expect_refused(repeated("title\n", kLogTitleLinesMax) + "tick,hash\n1,a\n", ":1: unknown column layout");
}

TEST_F(LogLimits, AsManyColumnsAsTheLimitAllowsAreCompared) {
  for (const std::string ending : {"", ".x"}) {
    std::string log = "tick,id";
    for (std::size_t column = 2; column < kLogColumnsMax; ++column)
      log += ",c" + std::to_string(column) + ending;
    log += "\n1,1" + repeated(",0", kLogColumnsMax - 3);
    EXPECT_EQ(diff(log + ",1\n", log + ",2\n"), "tick 1: entity 1 c16383" + ending + " 1 vs 2");
  }
}

}  // namespace
}  // namespace sametick::harness::test
