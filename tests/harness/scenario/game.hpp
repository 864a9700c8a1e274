// A made-up simulation with every kind of field, for scenarios to be resolved against.
#pragma once

#include <string>
#include <vector>

#include "scenario_file/scenario_file.hpp"

namespace sametick::harness::test {

inline Schema game_schema() {
  return {
      .components = {{"Position", {{"x", Type::kF32}, {"y", Type::kF32}}},
                     {"Health", {{"hp", Type::kI32}, {"max", Type::kU8}}},
                     {"Frozen", {}},
                     {"Name", {{"text", Type::kText, 0}, {"blob", Type::kBytes, 0}}},
                     {"Aim", {{"at", Type::kId}, {"locked", Type::kBool}, {"tint", Type::kU8, 1, true}}},
                     {"Body", {{"v", Type::kF64, 3}, {"mask", Type::kU64}, {"pose.angle", Type::kF32}}},
                     {.name = "Path", .fields = {{"x", Type::kI16, 0}, {"y", Type::kI16, 0}}, .list = true},
                     {.name = "Score", .fields = {{"points", Type::kI64}}, .global = true},
                     {.name = "Camera", .fields = {{"zoom", Type::kF32}}, .local = true},
                     {.name = "Slots", .fields = {{"next", Type::kU32}}, .bookkeeping = true}},
      .inputs = {{"fire", Type::kBool},
                 {"turn", Type::kI64, -2, 2},
                 {"thrust", Type::kF64, 0.5, 1},
                 {"chat", Type::kBytes, 1, 4},
                 {"cheat", Type::kI64}},
      .players = 2};
}

inline std::vector<Param> game_params() {
  return {
      {"entities", std::int64_t{100}}, {"gravity", 9.5}, {"fog", false}, {"map.name", std::string("plain")}};
}

inline Scenario load_text(const std::string& text) {
  Scenario scenario = parse_scenario(text, "game.toml", {"repeat", "order", "pacing"});
  resolve_scenario(scenario, game_schema(), game_params());
  return scenario;
}

// The body begins at line 3.
inline Scenario load_body(const std::string& body) {
  return load_text("simulation = \"game\"\nticks = 100\n" + body);
}

// Uses every key and form.
constexpr const char* kWholeScenario = R"toml(simulation = "game"
seed = "0xFEEDFACECAFEBEEF"
ticks = 100
tick_rate = 30
portable = true
manual = true
golden = false
[params]
entities = 5
gravity = 1.0
fog = true
map.name = "forêt 🌲"
[[spawn]]
tick = 0
label = "éclaireur un"
Position = { x = 1.0, y = -0.0 }
Name = { text = "a \"b\"\n", blob = "00ff" }
Frozen = {}
[[spawn]]
tick = 2
count = 3
label = "pack"
Aim = { at = "éclaireur un", locked = true }
Body = { v = [0.1, inf, nan], mask = "0xFFFFFFFFFFFFFFFF", pose = { angle = "nan(0x7fc00001)" } }
Path = [{ x = 1, y = 2 }, { y = 4 }]
[[set]]
tick = 3
entity = "pack"
Position = { y = 1.5 }
[[set]]
tick = 3
Score = { points = -7 }
[[disable]]
tick = 4
entity = "17v2"
components = ["Position", "Frozen"]
[[enable]]
tick = 5
entity = 17
components = ["Position"]
[[pause]]
tick = 6
[[resume]]
tick = 7
[[destroy]]
tick = 8
entity = "pack"
[[input]]
tick = 1
until = 9
player = 1
name = "chat"
value = "c0ffee"
[[input]]
name = "turn"
random = true
every = 4
[[expect]]
tick = 100
every_run = true
count = { Position = { min = 1 }, Aim = 0 }
Score = { points = { min = -9, max = 0 } }
[[expect]]
tick = 5
entity = "pack"
Aim = { at = "éclaireur un" }
Body = { "v[1]" = { min = 2.0 } }
Path = [{ x = 1 }, { y = { max = 4 } }]
Frozen = {}
[skip]
pacing = "it has no frames"
)toml";

}  // namespace sametick::harness::test
