#include <map>

#include "base/random.hpp"
#include "logs.hpp"

namespace sametick::harness::test {
namespace {

using LogRollback = Logs;

TEST_F(LogRollback, TheLaterRecordReplacesTheEarlierAndIsCounted) {
  const std::string clean = "tick,hash\n1,a1\n2,a2\n3,a3\n4,a4\n";
  EXPECT_EQ(diff(clean, "tick,hash\n1,a1\n2,bad\n3,bad\n2,a2\n3,a3\n4,bad\n4,a4\n"), "agree on 1..4");
  EXPECT_EQ(notes_, "b: 3 ticks were logged again after a rollback");
  EXPECT_EQ(diff(clean, "tick,hash\n1,a1\n2,a2\n3,a3\n2,bad\n3,a3\n4,a4\n"), "tick 2: a2 vs bad");
}

TEST_F(LogRollback, AHashLogWithOtherColumnsMayHaveThem) {
  const std::string clean = "tick,hash\n1,a\n2,b\n3,c\n4,d\n5,e\n";
  for (const std::string rows :
       {"1,f,0\n1,a,0\n2,b,0\n3,c,0\n4,f,0\n4,d,0\n5,e,0\n",
        "1,a,0\n2,f,0\n2,f,0\n2,f,0\n2,f,0\n2,b,0\n3,c,0\n4,d,0\n5,e,0\n",
        "1,f,0\n2,f,0\n1,a,0\n2,f,0\n3,f,0\n2,b,0\n3,f,0\n4,f,0\n3,c,0\n4,d,0\n5,e,0\n"})
    EXPECT_EQ(diff(clean, "tick,hash,ms\n" + rows), "agree on 1..5");
  EXPECT_EQ(diff(clean, "tick,hash,ms\n1,f,0\n1,a,0\n2,b,0\n"), "agree on 1..2");
  EXPECT_EQ(diff(clean, "tick,hash\n1,f\n1,a\n2,f\n2,b\n"), "agree on 1..2");
}

TEST_F(LogRollback, ARowWithNoHashReplacesNothing) {
  const std::string log = R"({"tick":1,"hash":"a1"}
{"tick":1,"event":"spawn"}
{"tick":9,"event":"timer"}
{"tick":2,"hash":"a2"}
{"tick":1,"hash":null}
{"tick":3,"hash":"a3"}
)";
  EXPECT_EQ(diff("tick,hash\n1,a1\n2,a2\n3,a3\n", log), "agree on 1..3");
  EXPECT_THAT(notes_, HasSubstr("b: 3 rows have no hash"));
  EXPECT_EQ(diff(log, replaced(log, "a1", "b1")), "tick 1: a1 vs b1");
  EXPECT_EQ(diff(log, replaced(log, "a2", "b2")), "tick 2: a2 vs b2");
  EXPECT_EQ(diff(log, "tick,hash\n1,b1\n1,\n2,a2\n"), "tick 1: a1 vs b1");
}

TEST_F(LogRollback, AnEntityOfTheEarlierRecordIsForgotten) {
  options_.logs.restart = Restart::kRollback;
  EXPECT_EQ(diff("tick,id,hp\n1,1,5\n2,1,4\n", "tick,id,hp\n1,1,6\n1,2,6\n2,1,6\n2,2,6\n1,1,5\n2,1,4\n"),
            "agree on 1..2");
}

TEST_F(LogRollback, OneTickMayBeLoggedAgainAtOnce) {
  EXPECT_EQ(diff("tick,id,hp\n1,1,5\n1,2,5\n", "tick,id,hp\n1,1,6\n1,2,6\n1,1,5\n1,2,5\n"), "agree on 1..1");
  EXPECT_EQ(notes_, "b: 1 tick was logged again after a rollback");
}

TEST_F(LogRollback, ATickThatIsLoggedAgainAtOnceMayGainAndLoseSomeEntities) {
  const std::string guess = "tick,id,hp\n1,1,6\n1,2,6\n1,3,6\n";
  for (const std::string rows : {"1,1,5\n1,3,5\n", "1,1,5\n1,2,5\n1,3,5\n1,4,5\n", "1,1,5\n1,4,5\n1,2,5\n"})
    EXPECT_EQ(diff("tick,id,hp\n" + rows, guess + rows), "agree on 1..1");
  EXPECT_THAT(diff_with_itself(guess + "1,1,5\n1,4,5\n1,5,5\n"), StartsWith("error: a:5: duplicate id"));
  const std::string wide = "{\"tick\":1,\"id\":1,\"A\":{},\"B\":{},\"C\":{}}\n";
  EXPECT_THAT(diff_with_itself(wide + "{\"tick\":1,\"id\":2,\"A\":{}}\n" + wide),
              StartsWith("error: a:3: duplicate id"));
}

TEST_F(LogRollback, APredictedTickThatWasPassedOverRaisesNoAlarm) {
  const std::string clean = "tick,hash\n1,a\n2,b\n3,c\n4,d\n";
  EXPECT_EQ(diff(clean, "tick,hash\n1,a\n2,f\n3,f\n2,b\n"), "agree on 1..2");
  EXPECT_THAT(notes_, HasSubstr("b: it ends during a rollback"));
  for (const std::string rest : {"2,b\n4,d\n", "2,b\n3,\n4,d\n", "2,\n3,c\n4,d\n", "2,\n3,\n4,d\n"})
    EXPECT_EQ(diff(clean, "tick,hash\n1,a\n2,f\n3,f\n" + rest), "agree on 1..4") << rest;
  EXPECT_EQ(diff("tick,x\n1,1\n2,2\n3,3\n4,4\n", "tick,x\n1,1\n2,9\n3,9\n2,2\n4,4\n"), "agree on 1..4");
}

TEST_F(LogRollback, ANewMatchIsNoRollback) {
  const std::string first = "0,a0\n1,a1\n2,a2\n";
  const std::string second = "0,b0\n1,b1\n2,b2\n";
  const std::string headed = "tick,crc\n" + first + "tick,crc\n" + second;
  EXPECT_EQ(diff(headed, replaced(headed, "a1", "ff")), "tick 1: a1 vs ff");
  EXPECT_EQ(result_.finding.divergence->match, 1U);
  EXPECT_EQ(diff(headed, replaced(headed, "b2", "ff")), "tick 2: b2 vs ff");
  EXPECT_EQ(result_.finding.divergence->match, 2U);

  const std::string bare = "tick,crc\n" + first + second;
  EXPECT_EQ(diff_with_itself(bare), "agree on 0..2");
  EXPECT_THAT(diff(bare, replaced(bare, "a1", "ff")),
              testing::AllOf(StartsWith("error: a:5"), HasSubstr("--restart")));
  options_.logs.restart = Restart::kMatch;
  EXPECT_EQ(diff(bare, replaced(bare, "a1", "ff")), "tick 1: a1 vs ff");
  options_.logs.restart = Restart::kRollback;
  EXPECT_EQ(diff(bare, replaced(bare, "a1", "ff")), "agree on 0..2");
}

TEST_F(LogRollback, AnEpisodeThatEndsSoonerDiverges) {
  const std::string log = "episode,step,x\n4,0,1\n4,1,2\n4,2,3\n5,0,1\n5,1,2\n";
  EXPECT_EQ(diff(log, replaced(log, "4,2,3\n", "")), "tick 2: episode 4 vs empty");
  EXPECT_EQ(result_.finding.divergence->match_label, "episode 4");
  EXPECT_EQ(diff(log, "episode,step,x\n5,0,1\n5,1,2\n"), "agree on 0..1");
}

TEST_F(LogRollback, RowsOutOfOrderAreNeverDroppedInSilence) {
  EXPECT_THAT(diff("tick,hash\n1,a\n2,b\n3,c\n4,d\n5,e\n", "tick,hash\n1,a\n2,b\n4,f\n3,c\n5,e\n"),
              HasSubstr("--restart"));
}

TEST_F(LogRollback, RandomRollbacksLeaveTheLatestRecordOfEachTick) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    SeededRandom random(seed);
    std::string log = "tick,id,v\n";
    std::map<Tick, std::string> latest;
    Tick tick = 0;
    for (int record = 0; record < 300; ++record) {
      tick = tick > 12 && random.below(6) == 0 ? tick - random.below(8) : tick + 1;
      latest.erase(latest.lower_bound(tick), latest.end());
      for (const char* id : {",1,", ",2,"})
        latest[tick] += std::to_string(tick) + id + std::to_string(random.below(999)) + '\n';
      log += latest[tick];
    }
    std::string clean = "tick,id,v\n";
    for (const auto& entry : latest) clean += entry.second;
    ASSERT_EQ(diff(clean, log), "agree on 1.." + std::to_string(tick)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace sametick::harness::test
