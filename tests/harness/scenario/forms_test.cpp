#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "base/files.hpp"
#include "game.hpp"
#include "scenario/literal.hpp"

namespace sametick::harness::test {
namespace {

using testing::ElementsAre;

std::vector<Literal> spawned_items(const std::string& component, const std::string& field) {
  const Scenario scenario = load_body("[[spawn]]\ntick = 0\n" + component);
  for (const FieldValue& value : scenario.edits.at(0).components.at(0).fields) {
    if (value.field == field) return value.items;
  }
  return {};
}

std::uint64_t spawned_x_bits(const std::string& x) {
  return literal_bits(spawned_items("Position = { x = " + x + " }", "x").at(0), Type::kF32);
}

TEST(ScenarioForms, SettingsHaveDefaults) {
  const Scenario scenario = load_body("");
  EXPECT_EQ(scenario.simulation, "game");
  EXPECT_EQ(scenario.ticks, 100U);
  EXPECT_EQ(scenario.seed, 0U);
  EXPECT_EQ(scenario.tick_rate, 60U);
  EXPECT_FALSE(scenario.portable);
  EXPECT_FALSE(scenario.manual);
  EXPECT_TRUE(scenario.golden);
}

TEST(ScenarioForms, ReadsEverySetting) {
  const Scenario scenario = load_text(kWholeScenario);
  EXPECT_EQ(scenario.seed, 0xFEEDFACECAFEBEEF);
  EXPECT_EQ(scenario.tick_rate, 30U);
  EXPECT_EQ(scenario.portable, true);
  EXPECT_TRUE(scenario.manual);
  EXPECT_FALSE(scenario.golden);
  EXPECT_EQ(scenario.skips.at("pacing"), "it has no frames");
  EXPECT_EQ(scenario.params.at("entities").value, Literal(std::int64_t{5}));
  EXPECT_EQ(scenario.params.at("gravity").value, Literal(1.0));
  EXPECT_EQ(scenario.params.at("fog").value, Literal(true));
  EXPECT_EQ(scenario.params.at("map.name").value, Literal(std::string("forêt 🌲")));
}

TEST(ScenarioForms, SeedsReachAll64Bits) {
  EXPECT_EQ(load_body("seed = 7").seed, 7U);
  EXPECT_EQ(load_body("seed = 0x10").seed, 16U);
  EXPECT_EQ(load_body("seed = \"18446744073709551615\"").seed, UINT64_MAX);
}

TEST(ScenarioForms, ParametersFromTheCommandLineTakeTheirDeclaredTypes) {
  Scenario scenario = load_body("");
  for (const auto& [name, text] :
       {std::pair{"entities", "1e3"}, {"gravity", "2"}, {"fog", "TRUE"}, {"map.name", "12"}}) {
    scenario.params[name] = {std::string(text), {}};
  }
  resolve_scenario(scenario, game_schema(), game_params());
  EXPECT_EQ(scenario.params.at("entities").value, Literal(std::int64_t{1000}));
  EXPECT_EQ(scenario.params.at("gravity").value, Literal(2.0));
  EXPECT_EQ(scenario.params.at("fog").value, Literal(true));
  EXPECT_EQ(scenario.params.at("map.name").value, Literal(std::string("12")));
}

TEST(ScenarioForms, ReadsEveryEdit) {
  const std::vector<Edit> edits = load_text(kWholeScenario).edits;
  std::vector<std::tuple<Tick, EditKind, Target, std::size_t>> found;
  found.reserve(edits.size());
  for (const Edit& edit : edits)
    found.emplace_back(edit.tick, edit.kind, edit.target, edit.components.size());
  const decltype(found) expected{{0, EditKind::kSpawn, "éclaireur un", 3},
                                 {2, EditKind::kSpawn, "pack", 3},
                                 {3, EditKind::kSet, "pack", 1},
                                 {3, EditKind::kSet, Target(), 1},
                                 {4, EditKind::kDisable, std::uint64_t{2} << 32 | 17, 2},
                                 {5, EditKind::kEnable, std::uint64_t{17}, 1},
                                 {6, EditKind::kPause, Target(), 0},
                                 {7, EditKind::kResume, Target(), 0},
                                 {8, EditKind::kDestroy, "pack", 0}};
  EXPECT_TRUE(found == expected);
  EXPECT_EQ(edits.at(1).count, 3U);
}

TEST(ScenarioForms, EditsGoByTickThenKindThenPlaceInTheFile) {
  const Scenario scenario = load_body(R"(
    destroy = [{ tick = 1, entity = "a" }]
    set = [{ tick = 1, entity = "a", Frozen = {} }]
    spawn = [{ tick = 1, label = "b", Frozen = {} }, { tick = 1, label = "a", Frozen = {} }]
    pause = [{ tick = 0 }])");
  std::vector<EditKind> kinds;
  kinds.reserve(scenario.edits.size());
  for (const Edit& edit : scenario.edits) kinds.push_back(edit.kind);
  EXPECT_THAT(kinds, ElementsAre(EditKind::kPause, EditKind::kSpawn, EditKind::kSpawn, EditKind::kSet,
                                 EditKind::kDestroy));
  EXPECT_EQ(scenario.edits[1].target, Target("b"));
}

TEST(ScenarioForms, FloatsKeepTheirBits) {
  EXPECT_EQ(spawned_x_bits("0.1"), 0x3DCCCCCDU);
  EXPECT_EQ(spawned_x_bits("2"), 0x40000000U);
  EXPECT_EQ(spawned_x_bits("-0.0"), 0x80000000U);
  EXPECT_EQ(spawned_x_bits("-inf"), 0xFF800000U);
  EXPECT_EQ(spawned_x_bits("nan"), 0x7FC00000U);
  EXPECT_EQ(spawned_x_bits("\"nan(0xff800001)\""), 0xFF800001U);
  EXPECT_EQ(spawned_x_bits("\"0x1.8p1\""), 0x40400000U);
  EXPECT_EQ(spawned_x_bits("1e-45"), 1U);
}

TEST(ScenarioForms, ValuesTakeTheirFieldsTypes) {
  using Items = std::vector<Literal>;
  EXPECT_EQ(spawned_items("Health = { hp = -2147483648 }", "hp"), Items{std::int64_t{INT32_MIN}});
  EXPECT_EQ(spawned_items("Health = { max = 255.0 }", "max"), Items{std::uint64_t{255}});
  EXPECT_EQ(spawned_items("Body = { mask = \"0xFFFFFFFFFFFFFFFF\" }", "mask"), Items{UINT64_MAX});
  EXPECT_EQ(spawned_items("Body = { v = [1, 2.5, 3] }", "v"), (Items{1.0, 2.5, 3.0}));
  EXPECT_EQ(spawned_items("Body.pose.angle = 2", "pose.angle"), Items{2.0});
  EXPECT_EQ(spawned_items("Aim = { locked = true }", "locked"), Items{true});
  EXPECT_EQ(spawned_items("Aim = { at = \"3v1\" }", "at"), Items{std::uint64_t{1} << 32 | 3});
  EXPECT_EQ(spawned_items("Name = { text = \"00ff\" }", "text"), Items{std::string("00ff")});
  EXPECT_EQ(spawned_items("Name = { blob = \"00 FF\" }", "blob"), Items{std::string("\0\xFF", 2)});
}

TEST(ScenarioForms, AListIsGivenByRowsOrByColumnsAndFilledWithZeros) {
  const std::vector<Literal> xs{std::int64_t{1}, std::int64_t{0}};
  EXPECT_EQ(spawned_items("Path = [{ x = 1, y = 2 }, { y = 4 }]", "x"), xs);
  EXPECT_EQ(spawned_items("Path = { x = [1, 0] }", "x"), xs);
  EXPECT_EQ(spawned_items("Path = { x = [1, 0] }", "y").size(), 2U);
  EXPECT_EQ(spawned_items("[[spawn.Path]]\nx = 1\n[[spawn.Path]]\ny = 1", "x"), xs);
  EXPECT_EQ(load_body("[[spawn]]\ntick = 0\nPath = []").edits[0].components[0].fields.size(), 2U);
}

TEST(ScenarioForms, BracketsAndDotsInStringsAndCommentsMeanNothing) {
  const std::string text = "[[spawn]]\n" + std::string(50, '.') + "\\";
  EXPECT_EQ(spawned_items("# [[set]] '\nName = { text = '''" + text + "''' } # {{{", "text").at(0),
            Literal(text));
}

TEST(ScenarioForms, TheNameIsThePathBelowScenariosOrElseTheStem) {
  const auto name = [](const std::string& path) {
    return parse_scenario("simulation = \"g\"\nticks = 1", path, {}).name;
  };
  EXPECT_EQ(name("/game/scenarios/combat/duel.toml"), "combat/duel");
  EXPECT_EQ(name("/game/scenarios/a/../v1.2.toml"), "v1.2");
  EXPECT_EQ(name("/game/tests/duel.toml"), "duel");
  EXPECT_EQ(name("/game/my-scenarios/x.y/duel"), "duel");
}

TEST(ScenarioForms, LoadsFromAPathWithAccentsAndSpaces) {
  const TempFolder folder;
  const std::string path = folder.path() + "/scenarios/première mêlée.toml";
  replace_file(path, kWholeScenario);
  EXPECT_EQ(load_scenario(path, {"pacing"}).name, "première mêlée");
}

}  // namespace
}  // namespace sametick::harness::test
