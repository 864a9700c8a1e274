#include "scenario/expectation.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "base/text.hpp"
#include "game.hpp"
#include "state/state_view.hpp"

namespace sametick::harness::test {
namespace {

// Entity 1 is `scout`, and 2 and 3 are `pack`.
Snapshot example_state() {
  StateView view(game_schema(), {{0, 0}, {0, 1}, {3, 0}, {3, 1}, {4, 0}, {4, 1}, {6, 0}, {6, 1}, {7, 0}});
  view.begin({.keep = true});
  for (std::uint64_t id = 1; id <= 3; ++id) {
    view.put_f32(0, id, 0.1F * static_cast<float>(id));
    view.put_f32(1, id, id == 1 ? -0.0F : NAN);
  }
  view.put_component(2, 1, true);
  view.put_component(2, 2, false);
  view.put_items(2, 1, "Ann", 3);
  view.put_items(3, 1, "\xAB", 1);
  view.put_uint(4, 2, 1);
  view.put_uint(5, 2, 1);
  const std::int16_t items[] = {5, -6};
  view.put_items(6, 1, items, 2);
  view.put_items(7, 1, items, 2);
  view.put_int(8, 0, 40);
  view.end();
  return view.snapshot();
}

std::string unmet_of(const std::string& lines) {
  const Scenario scenario = load_body(R"(
    spawn = [{ tick = 0, label = "scout", Frozen = {} }, { tick = 0, label = "pack", count = 2, Frozen = {} }]
    [[expect]]
    tick = 1
    )" + lines);
  return join(
      unmet(scenario.expectations.at(0), game_schema(), example_state(), {{"scout", {1}}, {"pack", {2, 3}}}),
      "\n");
}

std::string unmet_of_scout(const std::string& lines) { return unmet_of("entity = \"scout\"\n" + lines); }

TEST(Expectation, CountsEnabledComponents) {
  EXPECT_EQ(unmet_of("count = { Position = { min = 3, max = 3 }, Frozen = 1, Health = 0 }"), "");
  EXPECT_EQ(unmet_of("count = { Position = { min = 4 } }"),
            "expected at least 4 entities with Position, found 3");
  EXPECT_EQ(unmet_of("count = { Position = { max = 1 } }"),
            "expected at most 1 entity with Position, found 3");
  EXPECT_EQ(unmet_of("count = { Frozen = 0 }"), "expected 0 entities with Frozen, found 1");
}

TEST(Expectation, ComparesNumbersByValueInTheFieldsType) {
  EXPECT_EQ(unmet_of_scout("Position = { x = 0.1, y = 0 }"), "");
  EXPECT_EQ(unmet_of_scout("Position = { x = 0.10000001 }"),
            "expected Position.x of `scout` to be 0.10000001, found 0.1");
  EXPECT_EQ(unmet_of("Score = { points = { min = 40 } }"), "");
  EXPECT_EQ(unmet_of("Score = { points = { min = 1, max = 39 } }"),
            "expected Score.points to be from 1 to 39, found 40");
}

TEST(Expectation, ANanIsInNoRange) {
  EXPECT_EQ(unmet_of("entity = 2\nPosition = { y = nan }"), "");
  EXPECT_EQ(unmet_of("entity = 2\nPosition = { y = { max = inf } }"),
            "expected Position.y of entity 2 to be at most inf, found nan");
  EXPECT_EQ(unmet_of_scout("Position = { y = nan }"), "expected Position.y of `scout` to be nan, found -0.0");
}

TEST(Expectation, HoldsForEveryEntityOfALabel) {
  EXPECT_EQ(unmet_of("entity = \"pack\"\nPosition = { x = { min = 0.2 } }"), "");
  EXPECT_EQ(unmet_of("entity = \"pack\"\nPosition = { x = 0.2 }"),
            "expected Position.x of `pack` (entity 3) to be 0.2, found 0.3");
  EXPECT_THAT(unmet_of("entity = \"pack\"\nPosition = { x = 9 }"), testing::EndsWith("; likewise 1 more"));
}

TEST(Expectation, NeedsTheComponent) {
  EXPECT_EQ(unmet_of_scout("Frozen = {}"), "");
  EXPECT_EQ(unmet_of("entity = 2\nFrozen = {}"), "expected entity 2 to have Frozen, but that is disabled");
  EXPECT_EQ(unmet_of_scout("Health = { hp = 0, max = 0 }"),
            "expected `scout` to have Health, but it does not");
}

TEST(Expectation, ComparesTextBytesLabelsAndLists) {
  EXPECT_EQ(unmet_of_scout("Name = { text = \"Ann\", blob = \"AB\" }\nPath = [{ x = 5 }, { y = -6 }]"), "");
  EXPECT_EQ(unmet_of_scout("Name = { blob = \"ac\" }"),
            "expected Name.blob of `scout` to be \"ac\", found \"ab\"");
  EXPECT_EQ(unmet_of_scout("Path = [{ x = 5 }]"), "expected the length of Path of `scout` to be 1, found 2");
  EXPECT_EQ(unmet_of_scout("Path = { \"[2].y\" = 1 }"),
            "expected Path[2].y of `scout` to be 1, found only 2 items");
  EXPECT_EQ(unmet_of("entity = 2\nAim = { at = \"scout\", locked = true }"), "");
  EXPECT_EQ(unmet_of("entity = 2\nAim = { at = 3 }"), "expected Aim.at of entity 2 to be 3, found 1");
}

}  // namespace
}  // namespace sametick::harness::test
