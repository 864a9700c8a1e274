// Logs as engines write them, with and without flags.
#include <fmt/format.h>

#include "base/random.hpp"
#include "logs.hpp"

namespace sametick::harness::test {
namespace {

class EngineLogs : public Logs {
 protected:
  std::string changed(const std::string& log, const char* from, const char* to) {
    return diff(log, replaced(log, from, to));
  }
};

TEST_F(EngineLogs, NamesAndIdsOfManyKinds) {
  EXPECT_EQ(changed("SimTick,EntityID,x\n1,crate,1\n1,-3,2\n", "crate,1", "crate,5"),
            "tick 1: entity crate x 1 vs 5");
  EXPECT_EQ(changed("frame_no,unit_id,x\n1,-3,2\n", "3,2", "3,5"), "tick 1: entity -3 x 2 vs 5");
  EXPECT_EQ(changed("step,x,map_hash\n1,2,ab\n", ",2,", ",3,"), "tick 1: x 2 vs 3");
}

TEST_F(EngineLogs, EveryHashIsComparedAndNothingElse) {
  const std::string log =
      "tick,world_hash,ai,dice,ms,units\n1,aa11,0c4f77e1,3120498811,16,4\n2,bb22,9d02c3aa,880143207,17,4\n";
  EXPECT_EQ(changed(log, "9d02c3aa", "9d02c3ab"), "tick 2: ai 9d02c3aa vs 9d02c3ab");
  EXPECT_EQ(changed(log, "880143207", "2880143207"), "tick 2: dice 880143207 vs 2880143207");
  EXPECT_EQ(changed(log, "17,4", "31,5"), "agree on 1..2");
  EXPECT_THAT(notes_, HasSubstr("not `ms` and `units`"));
}

TEST_F(EngineLogs, ATickOfOneLogDivergesUnlessBothAreSamples) {
  EXPECT_EQ(changed("tick,id,hit\n3,1,5\n9,1,5\n20,1,5\n", "\n9,", "\n10,"),
            "tick 9: entity 1 row present vs absent");
  std::string dense = "tick,x\n";
  for (int tick = 0; tick <= 12; ++tick) dense += fmt::format("{0},{0}\n", tick);
  EXPECT_EQ(diff(dense, "tick,x\n0,0\n4,4\n8,8\n12,12\n"), "agree on 0..12");
  EXPECT_THAT(result_.extent, HasSubstr("only 4 of the 13 ticks"));
  EXPECT_EQ(diff(dense, "tick,x\n0,0\n4,4\n12,12\n"), "tick 1: x 1 vs empty");
}

TEST_F(EngineLogs, ConsoleLinesAreCountedAndDamagedRowsRefused) {
  const std::string log = "tick,id,x\n1,1,5\n2,1,6\n3,1,7\n";
  for (const std::string line : {"Saving, please wait", "[10:02] 3 players joined", "fps=60 vsync=on"}) {
    EXPECT_EQ(changed(log, "2,1,6", (line + "\n2,1,6").c_str()), "agree on 1..3");
    EXPECT_THAT(notes_, HasSubstr("b: 1 line"));
  }
  for (const char* row : {"2,1", "x2,1,6", "Saving 2,1,6", "2;1;6", "2", "two,one,six"})
    EXPECT_THAT(changed(log, "2,1,6", row), StartsWith("error: b:3: ")) << row;
}

TEST_F(EngineLogs, PairsTablesAndArrays) {
  const std::string pairs =
      "09:00:01 Ready\n09:00:02 spawn tick=1 id=4 at=(1, 2)\n09:00:03 move tick=2 id=4 at=(1, 3)\n";
  EXPECT_EQ(changed(pairs, "09:00", "17:45"), "agree on 1..2");
  EXPECT_EQ(changed(pairs, "1, 3", "1, 4"), "tick 2: entity 4 at (1, 3) vs (1, 4)");
  EXPECT_EQ(changed(pairs, "spawn", "kill"), "tick 1: entity 4 words spawn vs kill");
  const std::string table =
      "step=1 is set\nStep  Mass  Spin\n   0   1.5     2\n  10   1.5     3\n12 bodies in all\n";
  EXPECT_EQ(changed(table, "12 bodies", "13 bodies"), "agree on 0..10");
  EXPECT_EQ(changed(table, "  Mass", "\u00A0Mass"), "agree on 0..10");
  EXPECT_THAT(changed(table, "1.5     3", "1.5"), StartsWith("error: b:4: the row has 2 cells"));
  EXPECT_EQ(changed("Step Who Does\n1 cat sits\n", "sits", "runs"), "tick 1: Does sits vs runs");
  EXPECT_EQ(changed(table, " 3\n", " 4\n"), "tick 10: Spin 3 vs 4");
  const std::string listed = R"({"tick":1,"ships":[{"id":1,"x":2},{"id":2,"x":3}]})";
  EXPECT_EQ(diff(listed, R"({"ships":[{"x":3,"id":2},{"id":1,"x":2}],"tick":1})"), "agree on 1..1");
  EXPECT_EQ(changed(listed, ":3", ":4"), "tick 1: entity 2 ships.x 3 vs 4");
}

TEST_F(EngineLogs, AnEmptyTextIsNotAnAbsentOne) {
  EXPECT_EQ(changed("{\"tick\":1,\"s\":\"a\"}\n{\"tick\":2,\"s\":\"\"}\n", ",\"s\":\"\"", ""),
            "tick 2: s  vs empty");
}

TEST_F(EngineLogs, FlagsGiveColumnsTheirRoles) {
  const std::string log = "clock;bus;wall_ms;x\n0,5;north;11;1\n1,0;north;12;2\n";
  EXPECT_THAT(diff_with_itself(log), HasSubstr("--tick-column clock"));
  options_.logs = {.tick_column = "clock", .id_column = "bus"};
  EXPECT_EQ(changed(log, ";12;", ";13;"), "tick 1: entity north wall_ms 12 vs 13");
  EXPECT_EQ(result_.finding.divergence->time, "1,0");
  EXPECT_THAT(result_.finding.help, HasSubstr("--ignore wall_ms"));
  options_.logs.id_column = "tram";
  EXPECT_THAT(diff_with_itself(log), StartsWith("error: --id-column"));
}

TEST_F(EngineLogs, PatternsAndLines) {
  const std::string log = "Host: one\nturn 4 (3 ms)\n unit 7\n  hp 5\nturn 5 (2 ms)\n unit 7\n  hp 4\n";
  options_.logs.patterns = {R"(turn (?P<tick>\d+))", R"(unit (?P<id>\d+))", R"(hp (?P<hp>\d+))"};
  EXPECT_EQ(changed(log, "hp 4", "hp 3"), "tick 5: entity 7 hp 4 vs 3");
  options_.logs = {.patterns = {R"(turn (?P<tick>\d+))"}, .lines = true, .masks = {R"(\d+ ms)"}};
  EXPECT_EQ(diff(log, replaced(replaced(log, "one", "two"), "3 ms", "41 ms")), "agree on 4..5");
  EXPECT_THAT(changed(log, "hp 4", "hp 3"), StartsWith("tick 5"));
  EXPECT_EQ(result_.finding.divergence->line_a, 7U);
  EXPECT_THAT(changed(log, "  hp 4\n", ""), StartsWith("tick 5"));
}

// The docs name the exceptions: a tick that only one hash log has, and a record that a rollback replaces.
TEST_F(EngineLogs, ChangingAddingOrDroppingOneRecordNeverAgrees) {
  const std::vector<std::pair<std::string, std::string>> forms{
      {"tick,id,x\n", "{},{},{}\n"},      {"Step Id X\n", "{} {} {}\n"},
      {"", "[0.1] tick={} id={} x={}\n"}, {"", "{{\"tick\":{},\"id\":{},\"x\":{}}}\n"},
      {"tick,x\n", "{0},{2}\n"},          {"tick,hash\n", "{0},a{2}\n"}};
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    SeededRandom random(seed);
    const std::size_t form = seed % forms.size();
    const auto row = [&](Tick tick, std::uint64_t id, std::uint64_t x) {
      return fmt::format(fmt::runtime(forms[form].second), tick, id, x);
    };
    const std::uint64_t step = random.below(4);  // 0 for events.
    const std::uint64_t entities = form < 4 ? 1 + random.below(3) : 1;
    std::vector<std::string> rows;
    std::vector<Tick> ticks;
    Tick tick = random.below(3);
    for (std::uint64_t left = 3 + random.below(6); left > 0; --left) {
      for (std::uint64_t id = 0; id < entities; ++id) {
        rows.push_back(row(tick, id, random.below(100)));
        ticks.push_back(tick);
      }
      tick += step > 0 ? step : 1 + random.below(5);
    }
    std::vector<std::string> other = rows;
    const std::size_t at = entities + random.below(rows.size() - 2 * entities);
    const auto place = other.begin() + static_cast<std::ptrdiff_t>(at);
    const std::uint64_t edit = form == 5 ? 0 : random.below(4);
    if (edit == 0) *place = row(ticks[at], at % entities, 100);
    if (edit == 1) other.erase(place);
    if (edit >= 2)
      other.insert(place, row(edit == 2 ? ticks[at] : std::max(ticks[at - 1], ticks[at] - 1), 9, 1));
    const std::string log = forms[form].first + join(rows, "");
    ASSERT_THAT(diff(log, forms[form].first + join(other, "")), testing::Not(StartsWith("agree")))
        << log << join(other, "");
    if (seed < 100) {
      ASSERT_THAT(diff_with_itself(log), StartsWith("agree")) << log;
    }
  }
}

}  // namespace
}  // namespace sametick::harness::test
