#include <gmock/gmock.h>

#include "game.hpp"
#include "scenario/limits.hpp"
#include "support/refusal.hpp"
#include "support/saved_text.hpp"

namespace sametick::harness::test {
namespace {

struct Mistake {
  std::string text;
  int line;
  std::string cause;  // How the message goes on after the place.
};

// Each text comes after `before`, and its line counts from the top of the file.
void expect_refused(const std::string& before, const std::vector<Mistake>& mistakes) {
  for (const Mistake& mistake : mistakes) {
    EXPECT_THAT(refusal([&] { load_text(before + mistake.text); }),
                testing::StartsWith("game.toml:" + std::to_string(mistake.line) + ": " + mistake.cause))
        << mistake.text.substr(0, 200);
  }
}

std::string head(const std::string& more = "") { return "simulation = \"game\"\nticks = 100\n" + more; }

TEST(ScenarioErrors, InSettings) {
  expect_refused(
      "", {{"", 1, "a scenario needs `simulation`"},
           {"simulation = \"game\"", 1, "a scenario needs `ticks`"},
           {"[params]\nsimulation = \"game\"", 1, "a scenario needs `simulation`, before its first table"},
           {"ticks = 1\nsimulation = \" \"", 2, "`simulation` must be text in quotes, and not empty"},
           {"simulation = \"game\"\nticks = 0", 2, "`ticks` must be a whole number from 1 to 1000000000"},
           {"simulation = \"game\"\nticks = 1.5", 2, "`ticks` must be a whole number"}});
  expect_refused(head(), {{"sead = 1", 3, "unknown key `sead`; did you mean `seed`?"},
                          {"[[spwan]]", 3, "unknown key `spwan`; did you mean `spawn`?"},
                          {"seed = -1", 3, "`seed` must be a whole number from 0 to 18446744073709551615"},
                          {"seed = true", 3, "`seed` must be a whole number"},
                          {"seed = 1e17", 3, "`seed` must be a whole number"},
                          {"tick_rate = 0", 3, "`tick_rate` must be a whole number from 1 to 100000"},
                          {"portable = \"true\"", 3, "`portable` must be true or false, without quotes"},
                          {"[seed]", 3, "`seed` is a key before the first table"},
                          {"seed = 2020-01-01", 3, "a scenario has no use for a date"}});
}

TEST(ScenarioErrors, InParametersAndSkips) {
  expect_refused(
      head(),
      {{"[params]\nentitys = 1", 4,
        "the simulation `game` has no parameter `entitys`; did you mean `entities`?"},
       {"[params]\nentities = 1.5", 4, "the parameter `entities` takes a whole number, not 1.5"},
       {"[params]\ngravity = \"high\"", 4, "the parameter `gravity` takes a number, not \"high\""},
       {"[params]\nfog = 2", 4, "the parameter `fog` takes true or false, not 2"},
       {"[params]\nmap.name = 2", 4, "the parameter `map.name` takes text in quotes, not 2"},
       {"[params]\nfog = [1]", 4, "the parameter `fog` must be a number, text, true or false"},
       {"[params]\nfog = true\n[params]\nfog = true", 6, "the parameter `fog` is given twice"},
       {"[[params]]", 3, "write [params], with single brackets"},
       {"[skip]\npaceing = \"why\"", 4, "unknown check `paceing`; did you mean `pacing`?"},
       {"[skip]\npacing = true", 4, "the reason for skipping `pacing` must be text in quotes, and not empty"},
       {"[skip]\norder = \"a\"\n[skip]\norder = \"b\"", 6, "`order` is skipped twice"}});
}

TEST(ScenarioErrors, InEdits) {
  const std::string scout = "[[spawn]]\ntick = 5\nlabel = \"scout\"\nFrozen = {}\n";
  expect_refused(
      head(),
      {{"[spawn]\ntick = 0", 3, "begin each spawn with [[spawn]], in double brackets"},
       {"[[spawn]]\nFrozen = {}", 3, "this table needs `tick`"},
       {"[[spawn]]\ntick = 0", 3, "this [[spawn]] has no component"},
       {"[[pause]]\ntick = 101", 4, "tick 101 never comes: the scenario ends at tick 100"},
       {"[[resume]]\ntik = 1", 4, "unknown key `tik`; did you mean `tick`?"},
       {"[[destroy]]\ntick = 1", 3, "this table needs `entity`"},
       {"[[destroy]]\ntick = 1\nentity = -1", 5, "`entity` must be the label of a [[spawn]], or an id"},
       {"[[enable]]\ntick = 1\nentity = 1\ncomponents = []", 6, "`components` must be a list of names"},
       {"[[enable]]\ntick = 1\nentity = 1\ncomponents = [1]", 6, "the name of a component must be text"},
       {"[[disable]]\ntick = 1\nentity = 1\ncomponents = [\"Frozen\", \"Frozen\"]", 6,
        "`Frozen` is given twice"},
       {"[[set]]\ntick = 1\nHealth = { hp = 1 }", 5,
        "`Health` belongs to entities, so this [[set]] needs an `entity`"},
       {scout + "[[destroy]]\ntick = 6\nentity = \"scuot\"", 7,
        "no [[spawn]] has the label `scuot`; did you mean `scout`?"},
       {scout + "[[destroy]]\ntick = 4\nentity = \"scout\"", 7,
        "`scout` is used before it is spawned, at tick 5"},
       {scout + "count = 2\n[[spawn]]\ntick = 6\nAim = { at = \"scout\" }", 10,
        "`Aim.at` holds one entity, and `scout` is the label of 2"}});
}

TEST(ScenarioErrors, InComponentsAndValues) {
  expect_refused(
      head("[[spawn]]\ntick = 0\n"),
      {{"Positon = { x = 1 }", 5, "unknown component `Positon`; did you mean `Position`?"},
       {"Health = { hpp = 1 }", 5, "`Health` has no field `hpp`; did you mean `hp`?"},
       {"lable = \"a\"", 5,
        "`lable` is neither a component's { field = value } nor a known key; did you mean `label`?"},
       {"label = \"12\"\nFrozen = {}", 5, "a label cannot be a number"},
       {"Frozen = { on = true }", 5, "`Frozen` is a tag, with no fields: write Frozen = {}"},
       {"Position = [1, 2]", 5, "`Position` is not a list: write Position = { x = ... }"},
       {"Position = [{ x = 1 }]", 5, "`Position` is not a list"},
       {"Path = [1, 2]", 5, "`Path` is a list: write Path = [{ x = ... }]"},
       {"Path = [{ z = 1 }]", 5, "`Path` has no field `z`"},
       {"Path = { x = [1], y = [1, 2] }", 5, "`Path` is a list, so its fields must have one length"},
       {"Position = { x = {} }", 5, "`Position.x` is given no value"},
       {"Body = { v = [1, 2] }", 5, "`Body.v` takes 3 values, not 2"},
       {"Body = { \"pose.angle\" = 1, pose = { angle = 2 } }", 5, "`Body.pose.angle` is given twice"},
       {"Health = { max = 256 }", 5, "`Health.max` takes a whole number from 0 to 255, not 256"},
       {"Health = { hp = 1.5 }", 5,
        "`Health.hp` takes a whole number from -2147483648 to 2147483647, not 1.5"},
       {"Position = { x = 1e39 }", 5, "`Position.x` takes a number that fits f32, not 1e+39"},
       {"Position = { x = true }", 5, "`Position.x` takes a number that fits f32, not true"},
       {"Aim = { locked = \"yes\" }", 5, "`Aim.locked` takes true or false, not \"yes\""},
       {"Name = { text = 1 }", 5, "`Name.text` takes text in quotes, not 1"},
       {"Name = { blob = \"abc\" }", 5,
        "`Name.blob` takes pairs of hexadecimal digits in quotes, not \"abc\""},
       {"Score = { points = 1 }", 5, "`Score` is global, so it needs a [[set]] with no `entity`"},
       {"Slots = { next = 1 }", 5, "`Slots` is the engine's own record"},
       {"\n[spawn.Position]\nx = 1\nz = 2", 8, "`Position` has no field `z`"}});
}

TEST(ScenarioErrors, InInputs) {
  expect_refused(
      head("[[input]]\n"),
      {{"tick = 1\nname = \"fier\"\nvalue = true", 3,
        "the simulation `game` has no input `fier`; did you mean `fire`?"},
       {"tick = 1\nname = \"fire\"", 3, "this table needs `value`"},
       {"tick = 1\nvalue = 1", 3, "this table needs `name`"},
       {"tick = 0\nname = \"fire\"\nvalue = true", 3, "no step reads an input at tick 0"},
       {"tick = 5\nuntil = 4\nname = \"fire\"\nvalue = true", 5, "`until` must be a whole number from 5"},
       {"tick = 1\nname = \"turn\"\nvalue = 0.5", 3, "`turn` takes a whole number"},
       {"tick = 1\nname = \"turn\"\nvalue = [1]", 6,
        "`value` must be a number, true, false or hexadecimal text"},
       {"tick = 1\nname = \"turn\"\nvalue = 1\nplayer = 2", 3,
        "there is no player 2: the simulation has 2 players, counted from 0"},
       {"random = true\nvalue = 1", 5, "an input has a `value` or is `random`, not both"},
       {"every = 2", 4, "`every` needs `random = true`"},
       {"random = true\nname = \"cheat\"", 3,
        "the simulation `game` declares no range to draw `cheat` from"}});
}

TEST(ScenarioErrors, InExpectations) {
  expect_refused(
      head("[[expect]]\ntick = 1\n"),
      {{"", 3, "this [[expect]] expects nothing"},
       {"entity = 1\ncount = { Aim = 1 }", 3, "this [[expect]] expects nothing of its `entity`"},
       {"count = 3", 5, "`count` must name components"},
       {"count = { Aim = { min = 0 } }", 5, "any count of `Aim` would meet this expectation"},
       {"count = { Aim = { min = 2, max = 1 } }", 5, "`max` must be a whole number from 2"},
       {"count = { Aim = { mni = 2 } }", 5, "unknown key `mni`; did you mean `min`?"},
       {"count = { Helth = 1 }", 5, "unknown component `Helth`; did you mean `Health`?"},
       {"count = { Camera = 1 }", 5, "`Camera` is local, so nothing can be expected of it"},
       {"Health = { hp = 1 }", 5, "`Health` belongs to entities, so this [[expect]] needs an `entity`"},
       {"entity = 1\nScore = { points = 1 }", 6,
        "`Score` is global, so it needs an [[expect]] with no `entity`"},
       {"entity = 1\nAim = { tint = 1 }", 6, "`Aim.tint` is local"},
       {"entity = 1\nHealth = { hp = {} }", 6, "`Health.hp` expects nothing"},
       {"entity = 1\nHealth = { hp = { min = 2, max = 1 } }", 6,
        "the `min` of `Health.hp` is above its `max`"},
       {"entity = 1\nHealth = { hp = 1, \"hp.min\" = 1 }", 6, "`Health.hp` is given twice"},
       {"entity = 1\nName = { text = { min = \"a\" } }", 6, "`min` and `max` of `Name.text` take numbers"},
       {"entity = 1\nBody = { v = 1 }", 6, "`Body.v` is an array: give all its values, or one as \"v[0]\""},
       {"entity = 1\nBody = { v = [1] }", 6, "`Body.v` has 3 values"},
       {"entity = 1\nBody = { \"v[3]\" = 1 }", 6, "`Body` has no field `v[3]`"}});
}

TEST(ScenarioErrors, BadSyntaxNamesItsLineAndTheUsualReason) {
  const auto refused = [](const std::string& line) {
    return refusal([&] { load_body("[[pause]]\ntick = 1\n\n[params]\n" + line); });
  };
  for (const auto& [line, advice] :
       {std::pair{"gravity = 1,5", "write numbers with a decimal point"},
        {"map.name = “a”", "use straight quotes"},
        {"gravity = −1", "write a minus as -"},
        {"gravity\u00A0= 1", "no-break space"},
        {"<<<<<<< HEAD", "merge conflict"},
        {"entities = 18446744073709551615", "in quotes"},
        {"[[", "expected the name of a table"},
        {"map.name = \"caf\xE9\"", "byte 0xe9 is not UTF-8 text; save the file as UTF-8"}}) {
    EXPECT_THAT(refused(line),
                testing::AllOf(testing::StartsWith("game.toml:7: "), testing::HasSubstr(advice)));
  }
}

TEST(ScenarioErrors, LinesCountTheSameHoweverTheFileWasSaved) {
  for (const auto& form : saved_forms(head("[[pause]]\ntick = 1\n[[pause]]\ntock = 2\n"))) {
    EXPECT_THAT(refusal([&] { load_text(form.second); }),
                testing::StartsWith(form.first == "blank lines" ? "game.toml:12: " : "game.toml:6: "))
        << form.first;
  }
}

TEST(ScenarioErrors, TextThatCannotBeReadIsNamed) {
  EXPECT_EQ(refusal([] { load_text(as_utf16(head(), false) + 'x'); }),
            "game.toml: ends in the middle of a UTF-16 character");
  EXPECT_THAT(refusal([] { return load_scenario("no/such.toml", {}); }),
              testing::StartsWith("no/such.toml: "));
}

TEST(ScenarioErrors, ControlCharactersNeverReachTheTerminal) {
  expect_refused(head(), {{"\"\\u001b[2J\" = 1", 3, "unknown key `\\x1b[2J`"}});
}

TEST(ScenarioLimits, DepthsAndCountsAreRefusedInLittleMemory) {
  const MemoryCap cap;
  const std::string half = "[[spawn]]\ntick = 0\ncount = 10000000\nFrozen = {}\n";
  expect_refused(head(),
                 {{repeated("a.", 100'000) + "a = 1", 3, "a key has more than 32 parts"},
                  {"[" + repeated("\"a\" . ", 100'000) + "a]", 3, "a key has more than 32 parts"},
                  {"a = " + repeated("[", 100'000), 3, "arrays and tables are nested more than 32 deep"},
                  {"a = " + repeated("{ a = ", 100'000), 3, "arrays and tables are nested more than 32 deep"},
                  {repeated("a.b = 1\n", 20'001), 20'003, "the keys of one table have more than 20000 dots"},
                  {"a = [" + repeated("1,", 1'000'000) + "]", 3, "one table has more than 1000000 values"},
                  {repeated("[a]\nb = [" + repeated("1,", 900'000) + "]\n", 7), 16,
                   "the file has more than 6000000 values"},
                  {repeated("[a]\n", 2'000'001), 2'000'003, "the file has more than 2000000 tables"},
                  {"[params]\n" + repeated("a", 2000) + " = 1", 4, "a name is longer than 1024 bytes"},
                  {"[[spawn]]\ntick = 0\ncount = 1099511627776\nFrozen = {}", 5,
                   "`count` must be a whole number from 1 to 16777216"},
                  {half + half, 7, "the scenario spawns more than 16777216 entities"}});
}

TEST(ScenarioLimits, AHugeFileIsRefusedInLittleMemory) {
  const MemoryCap cap;
  EXPECT_EQ(refusal([] { load_text(std::string(kScenarioBytesMax + 1, '#')); }),
            "game.toml: is larger than 64 MiB");
  EXPECT_THAT(refusal([] { return load_scenario("/dev/zero", {}); }), testing::HasSubstr("is larger than"));
}

TEST(ScenarioLimits, ATraceCannotClaimAListOfAnyLength) {
  Scenario scenario =
      load_body("[[spawn]]\ntick = 0\nPath = [{ x = 1 }, {}]\n[[spawn]]\ntick = 1\nPath = []");
  scenario.edits[0].components[0].fields.pop_back();
  scenario.edits[1].components[0].fields = {{std::string(kListLength), {UINT64_MAX}}};
  EXPECT_THAT(refusal([&] { resolve_scenario(scenario, game_schema(), {}); }),
              testing::EndsWith("the scenario's lists have more than 6000000 values"));
}

TEST(ScenarioLimits, SmallFilesCannotGrowWithoutBound) {
  const MemoryCap cap;
  expect_refused(head("[[spawn]]\ntick = 0\n"),
                 {{"Path." + repeated("a", 1000) + " = [" + repeated("{},", 300'000) + "]", 5,
                   "the values and their names take more than 256 MiB"}});
  Schema crowd = game_schema();
  crowd.players = 4096;
  Scenario scenario = parse_scenario(head(repeated("[[input]]\nrandom = true\n", 200)), "game.toml", {});
  EXPECT_THAT(refusal([&] { resolve_scenario(scenario, crowd, {}); }),
              testing::EndsWith("the scenario has more than 2000000 inputs"));
}

}  // namespace
}  // namespace sametick::harness::test
