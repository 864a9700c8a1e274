// Scenarios and reports of the types that games have: lists, text, enums, maps, prefabs and players'
// commands.
#include "adapter/realm.hpp"

#include <sametick/simulation.hpp>

#include "support/program.hpp"

namespace sametick::harness::test {
namespace {

using testing::HasSubstr;
using testing::Not;

struct Realm : testing::Test {
  void write(const std::string& tables, const char* settings = "simulation = 'realm'\nticks = 10\n") const {
    replace_file(folder.path() + "/case.toml", settings + std::string("golden = false\n") + tables);
  }
  // `game` in the line is the program.
  [[nodiscard]] Output run_line(const std::string& line) const {
    return shell("game() { " + shell_word(program("../tests/bin/adapter-cases")) + " \"$@\"; }; " + line,
                 folder.path());
  }

  TempFolder folder;
};

constexpr const char* kKnights = R"(
[[spawn]]
tick = 1
prefab = "Knight"
label = "knights"
count = 2
[[spawn]]
tick = 1
prefab = "Knight"
label = "chief"
Hero = { name = "Zoë", goal = { y = 2.5 }, seen = [{ soil = "Void" }, { depth = 4 }] }
Chunk = { "plots[2999].soil" = "Lava" }
[[set]]
tick = 2
entity = "knights"
Hero = { tag = "squire", foe = "chief" }
Entity = ["chief"]
[[set]]
tick = 2
Atlas = { "plots[127][1]" = { soil = "Void", depth = 2 } }
Plot."[299, 2]" = { soil = "Lava" }
[[set]]
tick = 3
entity = "chief"
Hero = { goal = [], seen = [] }
[[command]]
tick = 1
player = 1
Rally = { heroes = ["knights", "chief"], path = [{ x = 0.1 }], strength = 1, cry = "ho!" }
[[command]]
tick = 1
player = 1
Rally = {}
[[command]]
tick = 1
Rally = { strength = 2, soil = "Void" }
)";

TEST_F(Realm, ScenariosWriteAndExpectEveryKindByName) {
  write(kKnights + std::string(R"(
[[expect]]
tick = 2
entity = "chief"
Hero = { tag = "sir", name = "Zoë", foe = [], goal = { x = 0.0, y = 2.5 }, seen = [{ soil = "Void" }, { depth = 4 }] }
Chunk = { "plots[2999].soil" = "Lava", "plots[2998].soil" = "Sand" }
[[expect]]
tick = 2
entity = "knights"
Hero = { tag = "squire", name = "Kay", foe = "chief" }
Entity = ["chief"]
[[expect]]
tick = 3
entity = "chief"
Hero = { goal = [], seen = [] }
[[expect]]
tick = 10
Atlas = { "plots[127][1]" = { soil = "Void", depth = { min = 2 } }, "plots[1][127].depth" = 0 }
Plot = { "[299,2].soil" = "Lava", "[298,2].soil" = "Sand" }
Ledger = { rallies = 3, heroes = 3, strength = 213 }
)"));
  const Output output = run_line("game verify case.toml --checks expect,repeat,rollback");
  EXPECT_EQ(output.exit_code, 0) << output;
}

TEST_F(Realm, AnUnmetExpectationUsesTheSameNames) {
  write(kKnights + std::string(R"(
[[expect]]
tick = 3
Atlas = { "plots[127][1].soil" = "Lava" }
Plot."[299,2]".soil = "Sand"
[[expect]]
tick = 3
entity = "chief"
Hero = { tag = "si", foe = 0 }
)"));
  const Output output = run_line("game verify case.toml --checks expect");
  EXPECT_EQ(output.exit_code, 1);
  for (const char* message :
       {R"(Atlas.plots[127][1].soil to be "Lava", found "Void")",
        R"(Plot[299,2].soil to be "Sand", found "Lava")", R"(Hero.tag of `chief` to be "si", found "sir")",
        "Hero.foe of `chief` to be 0, found none"})
    EXPECT_THAT(output.all(), HasSubstr(message));
}

TEST_F(Realm, MistakesAreRefusedWithTheirLine) {
  const std::string spawn = "[[spawn]]\ntick = 1\n";
  const std::string set = "[[set]]\ntick = 1\n";
  const std::string command = "[[command]]\ntick = 1\n";
  const std::pair<std::string, const char*> cases[] = {
      {spawn + "prefab = 'Night'",
       "case.toml:4: the simulation `realm` has no prefab `Night`; did you mean `Knight`?"},
      {spawn + "Hero = { name = 'Guinevere' }",
       "case.toml:6: `Hero.name` takes at most 8 bytes of text, not 9"},
      {spawn + "Hero = { tag = 'Guinevere' }", "`Hero.tag` takes at most 8 bytes of text"},
      {spawn + "Hero = { foe = [1, 2] }", "`Hero.foe` takes at most 1 value, not 2"},
      {spawn + "Hero = { seen = [{}, {}, {}, { depth = 1 }] }", "the last is `seen[2].depth`"},
      {spawn + "Hero = { seen = [{ soil = 'Larva' }] }", "has no value `Larva`; did you mean `Lava`?"},
      {set + "Atlas = { 'plots[0][128].depth' = 1 }", "the last is `plots[127][127].depth`"},
      {set + "Plot = { '[300,0].depth' = 1 }", "`Plot` is a grid of 300 by 3"},
      {command + "Raly = {}",
       "case.toml:6: the simulation `realm` has no command `Raly`; did you mean `Rally`?"},
      {command + "Rally = { strength = 6 }", "case.toml:6: `Rally.strength` is 6, but must be from -2 to 5"},
      {command + "Rally = { path = [{ y = 0.2 }] }", "`Rally.path.y` is 0.2, but must be from 0 to 0.1"},
      {command + "Rally = { soil = 7 }", "`Rally.soil` is 7, but must be one of its named values"},
      {command + "Rally = { heroes = ['nobody'] }", "no [[spawn]] has the label `nobody`"},
      {command + "player = 2\nRally = {}", "there is no player 2"},
      {spawn + "prefab = 'Knight'\nlabel = 'host'\ncount = 5\n" + command + "Rally = { heroes = ['host'] }",
       "has room for 4 entities, and is given 5"},
      {"[[input]]\ntick = 1\nname = 'Rally'\nvalue = 1", "write it by field, in a [[command]]"},
      {"[[input]]\ntick = 1\nname = 'Rally'\nvalue = '01ff'", "are not commands of that type"}};
  for (const auto& [tables, message] : cases) {
    write(tables);
    const Output output = run_line("game record case.toml -o case.trace");
    EXPECT_EQ(output.exit_code, 2) << tables;
    EXPECT_THAT(output.all(), HasSubstr(message));
  }
}

TEST_F(Realm, ADifferenceNamesItsCellAndLeftoverBytesAreNone) {
  write("");
  const std::string record = "game record case.toml --detail state -o ";
  ASSERT_EQ(run_line(record + "a.trace").exit_code, 0);
  const Output litter = run_line("export EDIT=litter; " + record + "b.trace && game diff a.trace b.trace");
  EXPECT_EQ(litter.exit_code, 0) << litter;
  const Output cells = run_line("export EDIT=cells; " + record + "b.trace && game diff a.trace b.trace -v");
  EXPECT_EQ(cells.exit_code, 1);
  for (const char* row :
       {R"(Atlas.plots\[37\]\[5\].soil .*Sand.*Lava)", R"(Plot\[299,2\].depth +0 +vs +7)",
        R"(Chunk.plots\[2999\].depth +0 +vs +1)", "Hero.tag .*good.*bad", "Hero.name .*Zoe.*Zoë",
        "Hero.foe +none +vs +0", R"(Hero.seen\[0\].soil .*Sand.*Void)"})
    EXPECT_THAT(cells.out, testing::ContainsRegex(row));
}

TEST_F(Realm, ASingletonOfSixteenMebibytesIsDigestedAndExpected) {
  write("[[expect]]\ntick = 2\nOcean = { 'depths[2047][2]' = 1, 'depths[2047][3]' = 0 }",
        "simulation = 'ocean'\nticks = 2\n");
  const Output output = run_line("game verify case.toml --checks expect");
  EXPECT_EQ(output.exit_code, 0) << output;
}

TEST_F(Realm, RandomCommandsAreValidAndNameLivingEntitiesAndAreReplayed) {
  write(
      "[[input]]\nrandom = true\nevery = 1\n[[expect]]\ntick = 10\nLedger = { rallies = { min = 10 }, heroes "
      "= { min = 5 } }");
  const Output output = run_line(
      "game verify case.toml --checks expect,rollback,reuse && game record case.toml -o a.trace && "
      "game replay a.trace && game inspect a.trace -v");
  EXPECT_EQ(output.exit_code, 0) << output;
  EXPECT_THAT(output.out, HasSubstr("player 1: Rally = { heroes = [\"any:"));
}

TEST_F(Realm, ShrinkKeepsTheOneCommandThatMatters) {
  write(kKnights +
        std::string("[[command]]\ntick = 1\nplayer = 1\nRally = { strength = 5, heroes = ['chief'] }"));
  const Output output =
      run_line("export EDIT=grudge; game shrink case.toml --checks rollback -o small.toml && cat small.toml");
  EXPECT_THAT(
      output.out,
      HasSubstr("[[command]]\ntick = 1\nplayer = 1\nRally = { heroes = [], \"path.x\" = [], \"path.y\" = [], "
                "soil = \"Lava\", strength = 5, cry = \"\" }"))
      << output;
  EXPECT_THAT(output.out, Not(HasSubstr("strength = 1")));
}

TEST_F(Realm, AGamesOwnRecordingReplaysWithItsCommands) {
  const std::string path = folder.path() + "/game.trace";
  for (const bool records_commands : {true, false}) {
    World world;
    realm::set_up(world);
    engine::Recorder recorder({.simulation = "realm", .path = path.c_str()});
    recorder.schema().players(2);
    WorldView view(world, recorder.schema().get());
    for (std::uint64_t tick = 0; tick < 4; ++tick) {
      view.show(recorder.begin(tick).get());
      if (records_commands) view.record_commands(recorder.get());
      ASSERT_TRUE(recorder.end());
      world.latch().command(realm::Rally{{Entity{0, 0}}, {{0.1F, 0}}, realm::Soil::Void, -2, "go"}, 1);
      world.latch().command(realm::Rally{}, 1);
      world.tick();
    }
    ASSERT_TRUE(recorder.close());
    const Output output = run_line("game replay game.trace");
    EXPECT_EQ(output.exit_code, records_commands ? 0 : 1) << output;
  }
}

}  // namespace
}  // namespace sametick::harness::test
