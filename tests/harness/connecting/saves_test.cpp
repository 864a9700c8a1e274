// Saves that are put off, and saves that are complete.
#include <sametick/engine.hpp>

#include "mill.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness::test {
namespace {

using NotNow = Connected;
using CompleteSaves = Connected;

TEST_F(NotNow, ASaveWaitsUntilTheHookAgrees) {
  for (const char* habits : {"rarely", "at-first"}) {
    const Verdict verdict = verify(habits, "--checks restore,rollback");
    EXPECT_EQ(verdict.output.exit_code, 0) << verdict.output;
    for (const char* check : {"restore", "rollback"})
      EXPECT_THAT(verdict.check(check).value("covered", ""), HasSubstr("not now"));
  }
  EXPECT_THAT(verify("", "--checks restore").check("restore").value("covered", ""),
              Not(HasSubstr("not now")));
}

TEST_F(NotNow, AFaultIsFoundFromTheOneTickThatCanBeSaved) {
  for (const char* check : {"restore", "rollback"}) {
    const Verdict verdict = verify("rarely wears", std::string("--checks ") + check);
    EXPECT_THAT(verdict.causes(), ElementsAre(check));
    EXPECT_THAT(verdict.check(check).value("varied", ""), HasSubstr("saved at tick 17,"));
  }
}

TEST_F(NotNow, ChecksThatGetNoSaveAreSkippedAndDoNotPass) {
  const Verdict verdict = verify("never wears", "--checks repeat,restore,rollback");
  EXPECT_EQ(verdict.status_of("restore"), "skipped");
  EXPECT_EQ(verdict.status_of("rollback"), "skipped");
  EXPECT_EQ(verdict.output.exit_code, 2);
}

TEST_F(NotNow, BelongsInTheSaveHook) {
  EXPECT_THAT(verify("hasty", "", "MILL_IS_OLD=1").output.out, HasSubstr("only be called in the save hook"));
}

TEST(PostponedSave, IsAskedForAgainByTheRecorderThroughRollbacks) {
  const TempFolder folder;
  const std::string path = folder.path() + "/t.trace";
  engine::Recorder recorder({.path = path.c_str(), .rollback_ticks = 8});
  const auto clock = recorder.schema().global<std::uint64_t>("Clock", "tick");
  for (const std::uint64_t tick : {0, 1, 2, 3, 4, 2, 3, 4, 5}) {
    recorder.begin(tick).put(clock, 0, tick);
    EXPECT_EQ(recorder.wants_save(), tick <= 3) << tick;
    if (recorder.wants_save()) recorder.writer().write(tick);
    if (tick < 3) recorder.writer().not_now();
    recorder.end();
    if (tick == 1) recorder.confirm(1);
  }
  ASSERT_TRUE(recorder.confirm(5) && recorder.close()) << sametick_last_error();
  std::vector<Tick> saved;
  const auto trace = open_trace(path);
  while (const TickRecord* record = trace->next()) {
    if (record->checkpoint) saved.push_back(record->tick);
  }
  EXPECT_THAT(saved, ElementsAre(3));
}

TEST_F(CompleteSaves, PassWithWhateverSetUpAcceptsChanged) {
  // One stone fewer is refused, and a loft changes the schema.
  const Verdict verdict = verify("complete", "--checks restore");
  EXPECT_EQ(verdict.output.exit_code, 0) << verdict.output;
  EXPECT_THAT(verdict.check("restore").value("covered", ""), HasSubstr("with `stones` and the seed changed"));
}

TEST_F(CompleteSaves, ALostSettingIsNamedOnlyOnceTheyAreDeclared) {
  for (const auto& [habit, setting] :
       {std::pair("asks-seed", "set up with seed 2"), {"keeps-stones", "set up with stones = 2"}}) {
    EXPECT_EQ(verify(habit, "--checks restore").status_of("restore"), "pass");
    const Verdict verdict = verify(std::string("complete ") + habit, "--checks restore");
    EXPECT_THAT(verdict.causes(), ElementsAre("restore"));
    EXPECT_THAT(verdict.check("restore").value("varied", ""), testing::EndsWith(setting));
    // The kept trace holds the other match, or it would not replay.
    const Output replayed =
        sh(mill() + " replay " + shell_word(verdict.check("restore").at("traces").back().get<std::string>()));
    EXPECT_EQ(replayed.exit_code, 0) << replayed;
  }
}

TEST_F(CompleteSaves, ASharedParameterIsLeftAsItIsAndMustExist) {
  EXPECT_EQ(verify("complete shares keeps-stones", "--checks restore").status_of("restore"), "pass");
  EXPECT_THAT(verify("complete misspelt").output.out,
              HasSubstr("`habit` is declared as shared, but is no parameter"));
}

TEST_F(CompleteSaves, AFaultThatAnyLoadShowsIsNotBlamedOnTheOtherMatch) {
  EXPECT_THAT(verify("complete wears", "--checks restore").check("restore").value("varied", ""),
              testing::EndsWith("loaded in a fresh process"));
}

TEST_F(CompleteSaves, TheCrawlerPassesUnlessItLosesItsSkill) {
  const Verdict sound = verify_example("crawler");
  EXPECT_EQ(sound.output.exit_code, 0) << sound.output;
  const Verdict lost = verify_example("crawler", "--checks restore --set bug=lost-skill");
  EXPECT_THAT(lost.check("restore").value("varied", ""), testing::EndsWith("skill = 2"));
  EXPECT_EQ(lost.check("restore").at("divergence").value("kind", ""), "Imp");
}

}  // namespace
}  // namespace sametick::harness::test
