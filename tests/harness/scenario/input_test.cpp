#include <gmock/gmock.h>

#include <algorithm>
#include <limits>
#include <set>

#include "game.hpp"
#include "scenario/input_feed.hpp"
#include "scenario/literal.hpp"
#include "scenario/packed_inputs.hpp"

namespace sametick::harness::test {
namespace {

// One player's values of one input on ticks 1 to `ticks`; "-" where there is none.
std::vector<std::string> fed(const std::string& body, const std::string& name, Tick ticks,
                             std::uint32_t player = 0) {
  const Schema schema = game_schema();
  InputFeed feed(load_body(body), schema);
  std::vector<std::string> values(ticks, "-");
  for (Tick tick = ticks; tick >= 1; --tick) {
    for (const InputValue& given : feed.at(tick)) {
      if (schema.inputs[given.input].name == name && given.player == player)
        values[tick - 1] = literal_text(given.value);
    }
  }
  return values;
}

constexpr const char* kAllRandom = "[[input]]\nrandom = true\nevery = 1\n";

TEST(ScenarioInput, HoldsFromTickToUntilAndTheLaterSpanWins) {
  const std::string body = R"(input = [
    { tick = 2, until = 6, name = "turn", value = 1 },
    { tick = 3, name = "turn", value = -2 },
    { tick = 5, name = "turn", value = 0 },
    { tick = 1, name = "turn", value = 2, player = 1 }])";
  EXPECT_THAT(fed(body, "turn", 7), testing::ElementsAre("-", "1", "-2", "1", "-", "1", "-"));
  EXPECT_THAT(fed(body, "turn", 2, 1), testing::ElementsAre("2", "-"));
}

TEST(ScenarioInput, PackedInputsFeedTheSameValuesBitForBit) {
  const std::vector<std::pair<Type, std::vector<Literal>>> kinds = {
      {Type::kBool, {true}},
      {Type::kI64, {std::int64_t{1}, std::int64_t{-1}, std::int64_t{256}, INT64_MIN, INT64_MAX}},
      {Type::kF64, {0.5, -0.0, 0.1, 5e-324, std::numeric_limits<double>::quiet_NaN()}},
      {Type::kBytes, {std::string(1, '\0'), std::string("a\0", 2), std::string(20, 'x')}}};
  for (const auto& [type, values] : kinds) {
    const Schema schema{.inputs = {{"stick", type}}, .players = 2};
    Scenario plain;
    for (Tick tick = 5; tick < 200; tick += 3) {
      const auto player = static_cast<std::uint32_t>(tick % 2);
      plain.inputs.push_back({"stick", player, tick, tick + 1, values[tick % values.size()]});
    }
    const Scenario packed{.inputs = pack_inputs(plain.inputs)};
    EXPECT_EQ(packed.inputs.size(), 2U) << type_name(type);
    InputFeed expected(plain, schema);
    InputFeed found(packed, schema);
    const auto same = [](const InputValue& a, const InputValue& b) {
      return a.player == b.player && same_literal(a.value, b.value);
    };
    for (Tick tick = 0; tick < 210; ++tick)
      EXPECT_TRUE(std::ranges::equal(expected.at(tick), found.at(tick), same)) << type_name(type) << tick;
  }
}

TEST(ScenarioInput, PackingLeavesRareAndLongInputsAsTheyAre) {
  const std::vector<InputSpan> rare = {{"fire", 0, 1, 1, true}, {"fire", 0, 9000, 9000, true}};
  EXPECT_EQ(pack_inputs(rare), rare);
  std::vector<InputSpan> orders;
  for (Tick tick = 1; tick < 50; ++tick) orders.push_back({"order", 0, tick, tick, std::string(256, 'x')});
  EXPECT_EQ(pack_inputs(orders), orders);
}

TEST(ScenarioInput, RandomInputCoversItsRangeAndStaysInIt) {
  const auto distinct = [](const std::vector<std::string>& values) {
    return std::set(values.begin(), values.end());
  };
  EXPECT_THAT(distinct(fed(kAllRandom, "turn", 100)),
              testing::UnorderedElementsAre("-2", "-1", "-", "1", "2"));
  EXPECT_THAT(distinct(fed(kAllRandom, "fire", 100)), testing::UnorderedElementsAre("-", "true"));
  EXPECT_THAT(distinct(fed(kAllRandom, "cheat", 100)), testing::ElementsAre("-"));
  for (const std::string& value : fed(kAllRandom, "thrust", 100)) EXPECT_NEAR(std::stod(value), 0.75, 0.25);
  for (const std::string& value : fed(kAllRandom, "chat", 100))
    EXPECT_TRUE(!value.empty() && value.size() <= 4);
}

TEST(ScenarioInput, RandomInputDependsOnTheSeedAndPlayerButNotOnOtherInputs) {
  const auto values = fed(kAllRandom, "thrust", 20);
  EXPECT_EQ(fed(std::string(kAllRandom) + "name = \"thrust\"", "thrust", 20), values);
  EXPECT_NE(fed(std::string("seed = 1\n") + kAllRandom, "thrust", 20), values);
  EXPECT_NE(fed(kAllRandom, "thrust", 20, 1), values);
}

TEST(ScenarioInput, CuttingARandomSpanKeepsItsValues) {
  const std::string body = "[[input]]\nrandom = true\nevery = 3\n";
  const auto all = fed(body, "thrust", 6);
  EXPECT_THAT(all, testing::ElementsAre(all[0], all[0], all[0], testing::Ne(all[0]), all[3], all[3]));
  EXPECT_THAT(fed(body + "tick = 3\nuntil = 4", "thrust", 5),
              testing::ElementsAre("-", "-", all[0], all[3], "-"));
}

// Users' goldens hold these draws.
TEST(ScenarioInput, RandomInputNeverChanges) {
  EXPECT_THAT(fed(kAllRandom, "turn", 6), testing::ElementsAre("1", "2", "-", "-", "1", "-"));
  EXPECT_THAT(fed(kAllRandom, "thrust", 1), testing::ElementsAre("0.9514538713589837"));
}

TEST(ScenarioInput, SpansMadeFromAFeedGiveThatFeedAfterBeingSaved) {
  const Schema schema = game_schema();
  Scenario scenario = load_body("[[input]]\nrandom = true\nevery = 5");
  InputFeed original(scenario, schema);
  InputSpans spans(schema);
  for (Tick tick = 1; tick <= 100; ++tick) spans.add(tick, original.at(tick));
  scenario.inputs = spans.take();
  EXPECT_LE(scenario.inputs.size(), 4U * 2 * 20);
  InputFeed copy(load_text(format_scenario(scenario, schema)), schema);
  for (Tick tick = 1; tick <= 100; ++tick) EXPECT_TRUE(copy.at(tick) == original.at(tick)) << tick;
}

}  // namespace
}  // namespace sametick::harness::test
