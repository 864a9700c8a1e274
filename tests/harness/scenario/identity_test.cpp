#include <gmock/gmock.h>

#include <bit>

#include "base/random.hpp"
#include "game.hpp"
#include "scenario/literal.hpp"
#include "support/comma_locale.hpp"
#include "support/saved_text.hpp"

namespace sametick::harness::test {
namespace {

std::string identity(const Scenario& scenario) { return format_scenario(scenario, game_schema()); }

std::vector<std::string> changes_between(const Scenario& before, const Scenario& after) {
  ScenarioChanges changes = scenario_changes(before, after);
  changes.setup.insert(changes.setup.end(), changes.script.begin(), changes.script.end());
  return changes.setup;
}

void expect_same(const Scenario& a, const Scenario& b) {
  EXPECT_EQ(identity(a), identity(b));
  EXPECT_THAT(changes_between(a, b), testing::IsEmpty());
}

TEST(ScenarioIdentity, AParameterThatOnlyARecorderHasMayBeAtItsDefault) {
  Scenario with;
  with.params["map"] = {std::string("desert")};
  const Scenario without;
  const auto counts = [](const ScenarioChanges& changes) {
    return std::pair(changes.setup.size(), changes.doubts.size());
  };
  using Counts = std::pair<std::size_t, std::size_t>;
  EXPECT_EQ(counts(scenario_changes(with, without, Unresolved::kBefore)), Counts(0, 1));
  EXPECT_EQ(counts(scenario_changes(without, with, Unresolved::kAfter)), Counts(0, 1));
  EXPECT_EQ(counts(scenario_changes(with, without, Unresolved::kAfter)), Counts(1, 0));
  EXPECT_EQ(counts(scenario_changes(with, without)), Counts(1, 0));
}

TEST(ScenarioIdentity, IgnoresHowTheFileWasSaved) {
  for (const auto& [name, bytes] : saved_forms(kWholeScenario)) {
    SCOPED_TRACE(name);
    expect_same(load_text(bytes), load_text(kWholeScenario));
  }
}

TEST(ScenarioIdentity, IgnoresACommaLocale) {
  const std::string text = replaced(kWholeScenario, "y = 1.5", "x = \"0x1.8p1\", y = 1234.5");
  const std::string plain = identity(load_text(text));
  EXPECT_THAT(plain, testing::HasSubstr("x = 3.0, y = 1234.5"));
  const CommaLocale locale;
  EXPECT_EQ(identity(load_text(text)), plain);
}

TEST(ScenarioIdentity, IgnoresLineEndsInsideLongStrings) {
  const std::string body = "[params]\nmap.name = \"\"\"a\nb\"\"\"\n";
  expect_same(load_body(body), load_body(replaced(body, "\n", "\r\n")));
}

TEST(ScenarioIdentity, IgnoresComments) {
  expect_same(load_text(replaced(kWholeScenario, "\n", " # [[set]] \"é\n# more\n")),
              load_text(kWholeScenario));
}

TEST(ScenarioIdentity, IgnoresKeyOrderTableStyleAndTheSpellingOfNumbers) {
  expect_same(load_body(R"(seed = 16
    [params]
    gravity = 2.0
    entities = 100
    [[spawn]]
    tick = 0
    Position = { x = 1.0, y = 0.1 }
    Health = { hp = 1000 }
    [[pause]]
    tick = 1)"),
              load_text(R"(seed = "0x10"
    ticks = 1e2
    tick_rate = 60
    simulation = 'game'
    params.gravity = 2
    [[pause]]
    tick = 1.0
    [[spawn]]
    count = 1
    Health.hp = 1_000.0
    tick = 0
    [spawn.Position]
    y = 0.100000001
    x = 1)"));
}

TEST(ScenarioIdentity, EveryRealChangeIsNamed) {
  const Scenario before = load_text(kWholeScenario);
  const auto after = [&](const char* from, const char* to) {
    return load_text(replaced(kWholeScenario, from, to));
  };
  const auto change = [&](const char* from, const char* to) {
    return changes_between(before, after(from, to));
  };
  using testing::ElementsAre;
  EXPECT_THAT(change("\"0xFEEDFACECAFEBEEF\"", "8"),
              ElementsAre("the seed was 18369614221190020847, and is 8"));
  EXPECT_THAT(change("\"game\"", "\"other\""), ElementsAre("the simulation was game, and is other"));
  EXPECT_THAT(change("rate = 30", "rate = 31"), ElementsAre("the tick rate was 30, and is 31"));
  EXPECT_THAT(change("entities = 5", ""), ElementsAre("the parameter `entities` was 5, and is its default"));
  EXPECT_THAT(change("-0.0", "0.0"), ElementsAre("the spawn of `éclaireur un` at tick 0 was changed"));
  EXPECT_THAT(change("0x7fc00001", "0x7fc00002"), ElementsAre("the spawn of `pack` at tick 2 was changed"));
  EXPECT_THAT(change("count = 3", "count = 4"), ElementsAre("the spawn of `pack` at tick 2 was changed"));
  EXPECT_THAT(change("tick = 8", "tick = 9"), ElementsAre("the destroy of `pack` at tick 8 was removed",
                                                          "the destroy of `pack` at tick 9 was added"));
  EXPECT_EQ(scenario_changes(before, after("tick = 8", "tick = 9")).script_tick, 8U);
}

TEST(ScenarioFormat, LoadsAsTheSameScenario) {
  const Scenario original = load_text(kWholeScenario);
  const Scenario copy = load_text(identity(original));
  expect_same(original, copy);
  EXPECT_TRUE(copy.inputs == original.inputs);
  EXPECT_TRUE(copy.expectations == original.expectations);
  EXPECT_EQ(copy.skips, original.skips);
  EXPECT_TRUE(copy.portable == true && copy.manual && !copy.golden);
}

TEST(ScenarioFormat, ResolvingTwiceChangesNothing) {
  Scenario scenario = load_text(kWholeScenario);
  resolve_scenario(scenario, game_schema(), game_params());
  expect_same(scenario, load_text(kWholeScenario));
}

TEST(ScenarioFormat, KeepsTheBitsOfAnyValue) {
  SeededRandom random(1);
  Scenario scenario = load_body("");
  for (int i = 0; i < 1000; ++i) {
    // Half have an exponent of all ones or all zeros: NaNs and subnormals.
    const auto bits = [&](std::uint64_t exponent) {
      const std::uint64_t any = random.next();
      return i % 4 == 0 ? any | exponent : i % 4 == 1 ? any & ~exponent : any;
    };
    const auto wide = [&] { return literal_of(Type::kF64, bits(0x7FFULL << 52)); };
    const std::string text{static_cast<char>(random.below(128)), static_cast<char>(random.below(128))};
    scenario.edits.push_back(
        {.components = {
             {"Body",
              {{"mask", {random.next()}},
               {"pose.angle", {literal_of(Type::kF32, bits(0xFFU << 23))}},
               {"v", {wide(), wide(), wide()}}}},
             {"Name", {{"blob", {std::string(2, static_cast<char>(random.next()))}}, {"text", {text}}}}}});
  }
  EXPECT_THAT(changes_between(scenario, load_text(identity(scenario))), testing::IsEmpty());
}

TEST(ScenarioFormat, LeavesOutWhatAShortenedRunNeverReaches) {
  Scenario scenario = load_text(kWholeScenario);
  scenario.ticks = 2;
  const Scenario copy = load_text(identity(scenario));
  EXPECT_EQ(copy.edits.size(), 2U);
  EXPECT_TRUE(copy.expectations.empty());
}

}  // namespace
}  // namespace sametick::harness::test
