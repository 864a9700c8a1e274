#include <gmock/gmock.h>

#include <set>

#include "base/text.hpp"
#include "tables.hpp"

namespace sametick::harness::test {
namespace {

// Whether ids are dense.
class Digest : public testing::TestWithParam<bool> {
 protected:
  Schema schema_ = every_kind_of_field(GetParam());
  SeededRandom random_{7};
};

INSTANTIATE_TEST_SUITE_P(Ids, Digest, testing::Bool(),
                         [](const auto& each) { return each.param ? "Dense" : "Arbitrary"; });

// The digests of the model with each bit of one row flipped in turn. Gives how many there were.
std::size_t add_flips(const Schema& schema, Model model, const std::string& component, std::uint64_t id,
                      std::set<std::uint64_t>& digests) {
  std::size_t flips = 0;
  for (std::string& bytes : model.at(component).at(id).fields) {
    for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit, ++flips) {
      bytes[bit / 8] ^= static_cast<char>(1 << bit % 8);
      digests.insert(digest_of(schema, model, TableForm{.by_slot = schema.dense_ids}));
      bytes[bit / 8] ^= static_cast<char>(1 << bit % 8);
    }
  }
  return flips;
}

TEST_P(Digest, ChangesWithAnyOneBitOfAnyField) {
  const Model model = random_model(schema_, 3, 100, random_);
  std::set<std::uint64_t> digests = {digest_of(schema_, model)};
  std::size_t flips = 0;
  for (const auto& [component, rows] : model) {
    for (const auto& entry : rows) flips += add_flips(schema_, model, component, entry.first, digests);
  }
  EXPECT_GT(flips, 1800U);
  EXPECT_EQ(digests.size(), flips + 1);
}

TEST_P(Digest, ChangesWithOneBitAtTheEdgesOfFullHoledAndSparsePages) {
  const Schema schema{.components = {{"Health", {{"hp", Type::kU8}}}}, .dense_ids = GetParam()};
  for (const std::uint64_t percent : {100, 80, 20}) {
    Model model = random_model(schema, 520, percent, random_);
    std::set<std::uint64_t> digests;
    const std::vector<std::uint64_t> edges = {0, 255, 256, 519};
    for (const std::uint64_t id : edges) model["Health"][id] = {{"h"}};
    for (const std::uint64_t id : edges) add_flips(schema, model, "Health", id, digests);
    digests.insert(digest_of(schema, model));
    EXPECT_EQ(digests.size(), 8 * edges.size() + 1) << percent;
  }
}

TEST_P(Digest, TellsApartStatesWhoseBytesAreAlike) {
  const std::string zero = items(0.0F);
  const std::string one = items(1.0F);
  const ModelRow origin{{zero, zero, zero}};
  const ModelRow east{{one, zero, zero}};
  const std::vector<Model> models = {
      {},
      {{"Position", {{0, origin}}}},
      {{"Position", {{1, origin}}}},
      {{"Position", {{256, origin}}}},
      {{"Position", {{0, {origin.fields, false}}}}},
      {{"Position", {{0, {{items(-0.0F), zero, zero}}}}}},
      {{"Position", {{0, origin}, {1, origin}}}},
      {{"Position", {{0, origin}, {1, east}}}},
      {{"Position", {{0, east}, {1, origin}}}},
      {{"Position", {{0, origin}, {256, east}}}},
      {{"Position", {{0, east}, {256, origin}}}},
      {{"Tag", {{0, {}}}}},
      {{"Tag", {{1, {}}}}},
      {{"Notes", {{0, {{"ab", "r", "", ""}}}}}},
      {{"Notes", {{0, {{"a", "r", "b", ""}}}}}},
      {{"Notes", {{0, {{"a", "r", "", ""}}}, {1, {{"b", "r", "", ""}}}}}},
      {{"Notes", {{0, {{"ab", "r", "", ""}}}, {1, {{"", "r", "", ""}}}}}},
  };
  std::set<std::uint64_t> digests;
  for (const Model& model : models) digests.insert(digest_of(schema_, model));
  EXPECT_EQ(digests.size(), models.size());
}

TEST_P(Digest, CoversNamesAndTypes) {
  const std::vector<Component> components = {{"A", {{"bc", Type::kU32}}},
                                             {"Ab", {{"c", Type::kU32}}},
                                             {"A", {{"bd", Type::kU32}}},
                                             {"A", {{"bc", Type::kI32}}},
                                             {"A", {{"bc", Type::kU16, 2}}}};
  std::set<std::uint64_t> digests;
  for (const Component& component : components) {
    const Schema schema{.components = {component}, .dense_ids = GetParam()};
    digests.insert(digest_of(schema, {{component.name, {{0, {{items(5U)}}}}}}));
  }
  EXPECT_EQ(digests.size(), components.size());
}

TEST_P(Digest, IsTheSameFieldByFieldAndForEveryTableWhateverItsPadding) {
  for (const std::uint64_t percent : {100, 90, 50, 3}) {
    const Model model = random_model(schema_, 530, percent, random_);
    const std::uint64_t expected = digest_of(schema_, model);
    for (const std::size_t padding : {0, 8}) {
      SCOPED_TRACE(testing::Message() << percent << "% present, padding " << padding);
      EXPECT_EQ(digest_of(schema_, model, TableForm{.padding = padding}, 2), expected);
      EXPECT_EQ(digest_of(schema_, model, TableForm{.shuffled = true, .padding = padding}, 3), expected);
      if (!schema_.dense_ids) continue;
      EXPECT_EQ(digest_of(schema_, model, TableForm{.by_slot = true, .padding = padding + 3}, 4), expected);
      EXPECT_EQ(digest_of(schema_, model, TableForm{.by_slot = true, .padding = padding}, 5), expected);
    }
  }
}

TEST_P(Digest, IsTheSameForFieldsOfEveryWidth) {
  for (std::uint32_t bytes = 1; bytes <= 70; ++bytes) {
    const Schema schema{.components = {{"Blob", {{"v", Type::kU8, bytes}}}}, .dense_ids = GetParam()};
    Model model;
    for (const std::uint64_t id : {0, 1, 5}) model["Blob"][id] = random_row(schema.components[0], random_);
    EXPECT_EQ(digest_of(schema, model, TableForm{.by_slot = true, .padding = 1}), digest_of(schema, model))
        << bytes;
  }
}

TEST_P(Digest, IgnoresTheOrderOfPuts) {
  const Model model = random_model(schema_, 300, 70, random_);
  const auto view = view_for(schema_);
  for (int show = 0; show < 3; ++show) {
    view->begin({});
    put_fields(*view, model, &random_);
    view->end();
    EXPECT_EQ(view->digest(), digest_of(schema_, model));
  }
}

TEST_P(Digest, IgnoresTheOrderOfDeclaringComponents) {
  const Model model = random_model(schema_, 10, 70, random_);
  Schema reversed = schema_;
  std::reverse(reversed.components.begin(), reversed.components.end());
  EXPECT_EQ(digest_of(reversed, model), digest_of(schema_, model));
}

TEST_P(Digest, LeavesOutWhatIsLocalOrHasNoRows) {
  const Model model = random_model(schema_, 10, 70, random_);
  Schema wider = schema_;
  wider.components.push_back({"Unused", {{"n", Type::kI8}}});
  wider.components.push_back({.name = "Camera", .fields = {{"zoom", Type::kF32}}, .local = true});
  wider.components[0].fields.push_back({.name = "blur", .type = Type::kF64, .local = true});
  Model more = model;
  more["Camera"][3] = {{items(2.0F)}};
  for (auto& entry : more["Position"]) entry.second.fields.push_back(random_bytes(8, random_));
  EXPECT_EQ(digest_of(wider, more), digest_of(schema_, model));
  EXPECT_EQ(digest_of(wider, more, TableForm{}), digest_of(schema_, model));
}

TEST(Hash, IsTheSameAtEveryVectorWidth) {
  SeededRandom random(1);
  const std::string bytes = random_bytes(70'000, random);
  const std::vector<HashKernel> kernels = hash_kernels();
  for (std::size_t size = 0; size < 69'000; size += 1 + size / 64) {
    const char* start = bytes.data() + size % 64;
    for (const HashKernel& kernel : kernels) {
      ASSERT_EQ(kernel.hash(start, size), kernels[0].hash(start, size)) << kernel.name << ", " << size;
    }
    ASSERT_EQ(hash_bytes({start, size}), kernels[0].hash(start, size));
  }
}

// These are the test vectors of docs/format.md. They may never change.
TEST(FrozenDigest, OfTheSpecificationsVectors) {
  const Component health{"Health", {{"hp", Type::kI32}}};
  const Component unit{"Unit", {{"name", Type::kText, 0}, {"at", Type::kF32, 2}}};
  const auto hex = [&](bool dense_ids, const Model& model) {
    return hex64(digest_of({.components = {unit, health, {"Tag"}}, .dense_ids = dense_ids}, model));
  };
  const auto healths = [](std::int32_t end, const auto& has) {
    Model model;
    for (std::int32_t id = 0; id < end; ++id) {
      if (has(id)) model["Health"][static_cast<std::uint64_t>(id)] = {{items(id)}};
    }
    return model;
  };
  const Model one = {{"Health", {{7, {{items(100)}}}}}};
  const Model holed = healths(600, [](std::int32_t id) { return id % 3 != 0; });
  const Model half = healths(512, [](std::int32_t id) { return id % 2 == 1 || id == 256; });
  const Model mixed = {{"Unit", {{2, {{"ox", items(1.5F, -0.0F)}}}, {300, {{"", items(0.0F, 2.0F)}, false}}}},
                       {"Tag", {{2, {}}}},
                       {"Health", {{7, {{items(100)}}}}}};
  EXPECT_EQ(hex(true, {}), "2d06800538d394c2");
  EXPECT_EQ(hex(true, one), "6725064b904fdafc");
  EXPECT_EQ(hex(false, one), "33b2f24e08bf02af");
  EXPECT_EQ(hex(true, holed), "6664751562c86415");
  EXPECT_EQ(hex(false, holed), "618fe99d9aaa9bd7");
  EXPECT_EQ(hex(true, half), "c6f8640bf41dad13");
  EXPECT_EQ(hex(false, half), "120455e901732428");
  EXPECT_EQ(hex(true, mixed), "022e73f7a3a70d91");
  EXPECT_EQ(hex(false, mixed), "54d2fd2e52827c6d");
  EXPECT_EQ(hex64(chain(chain(0, 1), 2)), "d6440487114a6cc7");
}

}  // namespace
}  // namespace sametick::harness::test
