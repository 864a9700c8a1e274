#include <gmock/gmock.h>

#include <limits>

#include "state/state_diff.hpp"
#include "support/model_state.hpp"

namespace sametick::harness::test {
namespace {

using testing::ElementsAre;

StateDiff diff_of(const Schema& schema_a, const Model& a, const Schema& schema_b, const Model& b,
                  const DiffOptions& options = {}) {
  return diff_states({schema_a, snapshot_of(schema_a, a)}, {schema_b, snapshot_of(schema_b, b)}, options);
}

std::vector<std::string> lines_of(const StateDiff& diff) {
  std::vector<std::string> lines;
  lines.reserve(diff.first.size());
  for (const FieldDifference& each : diff.first) {
    lines.push_back(each.entity_text + " " + each.name() + " " + each.a.text + " vs " + each.b.text);
  }
  return lines;
}

// Of two states with one value each.
template <class A, class B>
StateDiff diff_of_values(Type type_a, A a, Type type_b, B b) {
  return diff_of({.components = {{"C", {{"v", type_a}}}}}, {{"C", {{1, {{items(a)}}}}}},
                 {.components = {{"C", {{"v", type_b}}}}}, {{"C", {{1, {{items(b)}}}}}});
}

TEST(StateDiff, IsEmptyForEqualStatesHoweverTheyArePaged) {
  SeededRandom random(3);
  const Schema dense = every_kind_of_field(true);
  const Model model = random_model(dense, 300, 60, random);
  EXPECT_TRUE(diff_of(dense, model, dense, model).empty());
  EXPECT_TRUE(diff_of(dense, model, every_kind_of_field(false), model).empty());
}

TEST(StateDiff, GivesTheBitsAndUlpsOfFloats) {
  const FieldDifference first = diff_of_values(Type::kF32, 1.5F, Type::kF32, 1.5000001F).first.at(0);
  EXPECT_EQ(first.a, (Cell{"1.5", "0x3fc00000"}));
  EXPECT_EQ(first.b, (Cell{"1.5000001", "0x3fc00001"}));
  EXPECT_EQ(first.ulps, 1U);
  const double tiny = std::numeric_limits<double>::denorm_min();
  EXPECT_EQ(diff_of_values(Type::kF64, -tiny, Type::kF64, tiny).first.at(0).ulps, 2U);
  EXPECT_THAT(lines_of(diff_of_values(Type::kF32, 0.0F, Type::kF32, -0.0F)),
              ElementsAre("1 C.v 0.0 vs -0.0"));
  EXPECT_THAT(lines_of(diff_of_values(Type::kF32, 0x7FC00000, Type::kF32, 0x7FC00001)),
              ElementsAre("1 C.v nan(0x7fc00000) vs nan(0x7fc00001)"));
}

TEST(StateDiff, ComparesFieldsOfOtherTypesByValue) {
  EXPECT_TRUE(diff_of_values(Type::kI8, std::int8_t{-3}, Type::kF64, -3.0).empty());
  EXPECT_TRUE(diff_of_values(Type::kF32, 1.5F, Type::kF64, 1.5).empty());
  EXPECT_FALSE(diff_of_values(Type::kI64, std::int64_t{-1}, Type::kU64, ~std::uint64_t{0}).empty());
  EXPECT_FALSE(diff_of_values(Type::kU64, (std::uint64_t{1} << 53) + 1, Type::kF64, 0x1p53).empty());
  EXPECT_FALSE(diff_of_values(Type::kI32, 0, Type::kF32, -0.0F).empty());
}

TEST(StateDiff, NamesRowsLengthsItemsAndGlobals) {
  const Schema schema = every_kind_of_field(false);
  const Model a = {{"Tag", {{1, {}}, {2, {}}}},
                   {"Clock", {{0, {{items(std::uint64_t{5})}}}}},
                   {"Notes", {{2, {{"ox", "r", "\x01", items(1.0F, 2.0F)}}}}}};
  const Model b = {{"Tag", {{2, {{}, false}}, {3, {}}}},
                   {"Clock", {{0, {{items(std::uint64_t{6})}}}}},
                   {"Notes", {{2, {{"ax", "r", "\xff", items(1.0F, 3.0F, 4.0F)}}}}}};
  const StateDiff diff = diff_of(schema, a, schema, b);
  EXPECT_THAT(lines_of(diff),
              ElementsAre(" Clock.now 5 vs 6", "2 Notes.name ox vs ax", "2 Notes.blob 01 vs ff",
                          "2 Notes.path.length 2 vs 3", "2 Notes.path[1] 2.0 vs 3.0",
                          "1 Tag present vs absent", "2 Tag enabled vs disabled", "3 Tag absent vs present"));
  EXPECT_EQ(diff.entities, 3U);

  const StateDiff counted = diff_of(schema, a, schema, b, {.limit = 1, .components_first = {"Tag"}});
  EXPECT_THAT(lines_of(counted), ElementsAre("1 Tag present vs absent"));
  EXPECT_EQ(counted.counts.size(), 5U);
  EXPECT_EQ(counted.counts.at(0).entities, 3U);
}

TEST(StateDiff, ListsSomeOfEachComponentBeyondTheLimit) {
  const Schema schema{.components = {{"A"}, {"B"}}};
  ModelRows rows;
  for (std::uint64_t id = 0; id < 30; ++id) rows[id] = {};
  const std::vector<std::string> lines =
      lines_of(diff_of(schema, {{"A", rows}, {"B", rows}}, schema, {}, {.limit = 20}));
  EXPECT_EQ(lines.size(), 21U);
  EXPECT_EQ(lines.back(), "0 B present vs absent");
}

TEST(StateDiff, SpellsEntitiesWithTheirGenerations) {
  const Component generation{.name = "Slot", .fields = {{"generation", Type::kU32}}, .generations = true};
  const Schema schema{.components = {generation, {"Tag"}}, .dense_ids = true};
  const ModelRows slots = {{17, {{items(2U)}}}};
  const StateDiff diff = diff_of(schema, {{"Slot", slots}, {"Tag", {{17, {}}}}}, schema, {{"Slot", slots}});
  EXPECT_THAT(lines_of(diff), ElementsAre("17v2 Tag present vs absent"));
  EXPECT_EQ(diff.first.at(0).entity, 2 * kDenseIdsEnd + 17);
}

TEST(SchemaChanges, AreEmptyExactlyWhenDigestsCompare) {
  const Schema before{.components = {{"Unit", {{"hp", Type::kI32}, {"age", Type::kU8}}}, {"Tag"}}};
  Schema after = before;
  std::swap(after.components[0], after.components[1]);
  std::vector<Field>& fields = after.components[1].fields;
  fields.push_back({.name = "tint", .local = true});
  EXPECT_THAT(schema_changes(before, after), ElementsAre());
  std::swap(fields[0], fields[1]);
  EXPECT_THAT(schema_changes(before, after), ElementsAre("the fields of Unit were reordered"));
  fields = {{"hp", Type::kF32}, {"mana", Type::kU8}};
  after.components[0].local = after.dense_ids = true;
  EXPECT_THAT(schema_changes(before, after),
              ElementsAre("ids became dense", "Unit.hp changed from i32 to f32", "Unit.mana was added",
                          "Unit.age was removed", "Tag became local"));
}

TEST(FindNan, NamesTheFirstAndPassesOverInfinity) {
  const Schema schema = every_kind_of_field(true);
  const std::string far = items(std::numeric_limits<float>::infinity());
  Model model = {{"Position", {{3, {{far, far, far}}}}}};
  EXPECT_EQ(find_nan(schema, snapshot_of(schema, model), {}), std::nullopt);
  model["Notes"][5] = {{"", "r", "", items(0U, 0xFFC00000U)}};
  EXPECT_EQ(find_nan(schema, snapshot_of(schema, model), {}), "entity 5 Notes.path");
  model["Position"][3].fields[1] = items(0x7F800001U);
  EXPECT_EQ(find_nan(schema, snapshot_of(schema, model), {}), "entity 3 Position.y");
}

}  // namespace
}  // namespace sametick::harness::test
