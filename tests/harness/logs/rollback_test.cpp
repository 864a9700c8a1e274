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
  EXPECT_EQ(notes_, "b: 3 rows have no hash");
  EXPECT_EQ(diff(log, replaced(log, "a1", "b1")), "tick 1: a1 vs b1");
  EXPECT_EQ(diff(log, replaced(log, "a2", "b2")), "tick 2: a2 vs b2");
  EXPECT_EQ(diff(log, "tick,hash\n1,b1\n1,\n2,a2\n"), "tick 1: a1 vs b1");
}

TEST_F(LogRollback, AnEntityOfTheEarlierRecordIsForgotten) {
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

TEST_F(LogRollback, ALogThatEndsDuringOneSaysSo) {
  EXPECT_EQ(diff("tick,hash\n1,a1\n2,a2\n3,a3\n", "tick,hash\n1,a1\n2,b2\n3,b3\n2,a2\n"), "tick 3: a3 vs b3");
  EXPECT_THAT(notes_, HasSubstr("b: it ends during a rollback, so the ticks after 2 may be stale"));
}

TEST_F(LogRollback, AnyOrderOfTicksLeavesTheLatestRecordOfEach) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SeededRandom random(seed);
    const bool has_state = seed % 2 == 0;
    const std::string header = has_state ? "tick,id,v\n" : "tick,hash\n";
    std::string log = header;
    std::map<Tick, std::string> latest;
    std::uint64_t replacements = 0;
    Tick tick = 0;
    for (int record = 0; record < 800; ++record) {
      const std::uint64_t back = seed % 4 < 2 ? 5 : 400;
      tick = random.below(back) == 0 ? tick - random.below(std::min(tick, back) + 1)
                                     : tick + 1 + random.below(2);
      const auto row = [&](const char* id) {
        return std::to_string(tick) + id + std::to_string(random.below(1'000'000)) + '\n';
      };
      std::string rows = row(has_state ? ",1," : ",");
      if (has_state) rows += row(",2,");
      log += rows;
      replacements += latest.insert_or_assign(tick, rows).second ? 0 : 1;
    }
    std::string clean = header;
    for (const auto& entry : latest) clean += entry.second;
    ASSERT_THAT(diff(clean, log), StartsWith("agree")) << "seed " << seed;
    EXPECT_EQ(notes_.find("b: " + std::to_string(replacements) + " tick") != std::string::npos,
              replacements > 0)
        << notes_;
    const auto source = std::move(open_sources({save("b", log)})[0]);
    for (const auto& entry : latest) {
      const TickRecord* record = source->next();
      ASSERT_TRUE(record != nullptr && record->tick == entry.first) << "seed " << seed;
    }
    EXPECT_EQ(source->next(), nullptr);
  }
}

}  // namespace
}  // namespace sametick::harness::test
