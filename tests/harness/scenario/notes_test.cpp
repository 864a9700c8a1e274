// Fields with notes, grids, prefabs and commands, as any engine can declare them.
#include <gmock/gmock.h>

#include "base/error.hpp"
#include "scenario/input_feed.hpp"
#include "scenario/player_commands.hpp"
#include "scenario_file/scenario_file.hpp"
#include "state/schema_rules.hpp"

namespace sametick::harness {
namespace {

Field noted(const char* name, Type type, std::uint32_t count, FieldNotes notes,
            std::vector<std::string> names = {}) {
  return {.name = name,
          .type = type,
          .count = count,
          .value_names = std::move(names),
          .notes = SharedNotes(std::move(notes))};
}

Schema noted_schema() {
  const Field mood =
      noted("mood", Type::kI8, 1, {.named_values = {UINT64_MAX, 4}, .fallback = 4}, {"Low", "High"});
  const Field leg_x =
      noted("path.x", Type::kF32, 0, {.list = "path", .items_max = 3, .has_range = true, .max = 0.1});
  const Field leg_by = noted("path.by", Type::kId, 0, {.list = "path", .items_max = 3});
  const Field units = noted("units", Type::kId, 0, {.list = "units", .items_max = 4});
  const Field foe = noted("foe", Type::kId, 0, {.list = "foe", .items_max = 1, .is_optional = true});
  const Field tag = noted("tag", Type::kU8, 4, {.holds_characters = true});
  const Field cry = noted("cry", Type::kText, 0, {.items_max = 5});
  const Field wide = noted("wide", Type::kU8, 1, {.has_range = true, .min = -9, .max = 1e9});
  return {.components = {{.name = "Hero", .fields = {mood, leg_x, leg_by, foe, tag, cry}},
                         {.name = "Map",
                          .fields = {noted("tiles.hp", Type::kU8, 0, {.list = "tiles", .extents = {2, 3}})},
                          .global = true},
                         {.name = "Fog", .fields = {mood}, .width = 4, .height = 2}},
          .inputs = {{.name = "Go",
                      .type = Type::kBytes,
                      .is_command = true,
                      .fields = {mood, leg_x, leg_by, units, foe, tag, cry, wide}},
                     {.name = "Quit", .type = Type::kBytes, .is_command = true}},
          .players = 2,
          .dense_ids = true,
          .prefabs = {"Knight"}};
}

Scenario resolved_with_notes(const std::string& text) {
  Scenario scenario = parse_scenario(text, "case.toml", {});
  resolve_scenario(scenario, noted_schema(), {});
  return scenario;
}

void expect_to_be_written_back(const Scenario& scenario) {
  const std::string text = format_scenario(scenario, noted_schema());
  Scenario again = resolved_with_notes(text);
  resolve_scenario(again, noted_schema(), {});
  EXPECT_TRUE(again.edits == scenario.edits && again.expectations == scenario.expectations) << text;
  InputFeed before(scenario, noted_schema());
  InputFeed after(again, noted_schema());
  for (Tick tick = 1; tick <= scenario.ticks; ++tick)
    EXPECT_TRUE(before.at(tick) == after.at(tick)) << tick << '\n' << text;
  EXPECT_THAT(text, testing::Not(testing::HasSubstr("[[input]]")));
}

TEST(Notes, EveryFormIsWrittenBackAsTheSameScenario) {
  check_schema(noted_schema());
  expect_to_be_written_back(resolved_with_notes(R"(
simulation = "game"
ticks = 5
[[spawn]]
tick = 0
prefab = "Knight"
label = "a"
[[set]]
tick = 1
entity = "a"
Hero = { mood = "Low", path = [{ x = 1.5 }, { by = "a" }], foe = "a", tag = "né", cry = "\"" }
[[set]]
tick = 1
Map = { "tiles[1][2].hp" = 3 }
Fog = { "[3, 1]" = "High" }
[[command]]
tick = 2
player = 1
Go = { units = ["a", 7, "any:3"], path = [{ x = 0.1, by = "a" }], tag = "ab" }
Quit = {}
[[expect]]
tick = 2
entity = "a"
Hero = { mood = { min = "Low" }, path = [{ x = 1.5 }, { by = "a" }], foe = "a", tag = "né" }
[[expect]]
tick = 2
Map = { "tiles[1][2].hp" = { max = 3 } }
Fog = { "[3,1].mood" = "High" }
)"));
}

TEST(Notes, RandomCommandsAreAllowedAndGivenOnceInTheirPeriod) {
  Scenario scenario =
      resolved_with_notes("simulation = 'game'\nticks = 300\n[[input]]\nrandom = true\nevery = 3");
  scenario.inputs = spelled_out_inputs(scenario, noted_schema(), 10'000).value();
  EXPECT_GT(scenario.inputs.size(), 200U);
  for (const InputSpan& span : scenario.inputs) EXPECT_TRUE(span.tick % 3 == 1 && span.until == span.tick);
  expect_to_be_written_back(scenario);  // Resolving refuses what is not allowed.
}

TEST(Notes, CommandsThatAreCutShortAreNone) {
  const Input go = noted_schema().inputs[0];
  const Scenario scenario = resolved_with_notes(
      "simulation = 'game'\nticks = 1\n[[command]]\ntick = 1\nGo = { units = [1, 2], cry = 'hi' }");
  const std::string bytes = std::get<std::string>(scenario.inputs.at(0).value);
  EXPECT_EQ(encode_commands(go, decode_commands(go, bytes).value()), bytes);
  for (std::size_t size = 1; size < bytes.size(); ++size)
    EXPECT_FALSE(decode_commands(go, bytes.substr(0, size))) << size;
}

TEST(Notes, ThatDoNotFitTheirFieldAreRefused) {
  for (const Field& field :
       {noted("x", Type::kU8, 0, {.list = "longer"}), noted("x", Type::kU8, 1, {.list = "x"}),
        noted("x", Type::kU8, 0, {.list = "x", .extents = {0}}),
        noted("x", Type::kU8, 1, {.named_values = {1}}),
        noted("x", Type::kF32, 4, {.holds_characters = true}),
        noted("x", Type::kU8, 1, {.has_range = true, .min = 1})})
    EXPECT_THROW(check_field({}, field), Misuse);
  EXPECT_THROW(check_command_field({}, noted("x", Type::kU8, 0, {})), Misuse);
  EXPECT_THROW(check_grid(noted_schema(), {.width = 1}), Misuse);
}

}  // namespace
}  // namespace sametick::harness
