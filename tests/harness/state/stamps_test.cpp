#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cstdlib>

#include "tables.hpp"

namespace sametick::harness::test {
namespace {

// One view that lives through random changes, and is shown them in random ways.
class StampedWorld {
 public:
  StampedWorld(bool dense_ids, bool by_slot)
      : schema_(every_kind_of_field(dense_ids)), by_slot_(by_slot), stamps_(schema_.components.size()) {
    // The widest component is slow to make, and no different to the stamps.
    schema_.components[1].fields.resize(3);
    view_ = view_for(schema_);
  }

  void operate(std::uint64_t seed) {
    SeededRandom random(seed);
    stamp(change_at_random(schema_, model_, random));
    if (random.below(3) == 0) return;
    const std::vector<std::uint32_t> only = {static_cast<std::uint32_t>(random.below(stamps_.size()))};
    const ShowOptions options{
        .trust_stamps = true, .keep = random.below(2) == 0, .only = random.below(4) == 0 ? &only : nullptr};
    show(options, random);
    const auto fresh = view_for(schema_);
    fresh->begin({});
    put_fields(*fresh, model_);
    fresh->end();
    RC_ASSERT(view_->component_digest(only[0]) == fresh->component_digest(only[0]));
    if (options.only != nullptr) return;
    RC_ASSERT(view_->digest() == fresh->digest());
    const bool kept_all =
        !options.keep || model_of(schema_, view_->snapshot()) == without_empty_components(model_);
    RC_ASSERT(kept_all);
  }

 private:
  void stamp(const Change& change) {
    const ModelRows& rows = model_[schema_.components[change.component].name];
    std::uint64_t& stamps = stamps_[change.component];
    if (by_slot_) {
      for (const std::uint64_t id : change.ids) stamps |= std::uint64_t{1} << (id / kPageRows);
    } else if (!change.ids.empty()) {
      // In a list, every later row may have moved.
      stamps |= ~std::uint64_t{0} << std::distance(rows.begin(), rows.lower_bound(change.ids[0])) / kPageRows;
    }
  }

  void show(const ShowOptions& options, SeededRandom& random) {
    view_->begin(options);
    if (random.below(6) == 0) {
      put_fields(*view_, model_, random.below(2) == 0 ? &random : nullptr);
    } else {
      put_tables(*view_, model_, {.by_slot = by_slot_}, random, stamps_.data());
    }
    view_->end();
    std::fill(stamps_.begin(), stamps_.end(), 0);
  }

  Schema schema_;
  bool by_slot_;
  Model model_;
  std::unique_ptr<StateView> view_;
  std::vector<std::uint64_t> stamps_;
};

TEST(Stamps, GiveTheDigestOfAFullRehashAfterRandomOperations) {
  const auto property = [](bool dense_ids, bool by_slot) {
    StampedWorld world(dense_ids, by_slot);
    const auto seeds = rc::gen::container<std::vector<std::uint64_t>>(
        rc::gen::resize(rc::kNominalSize, rc::gen::noShrink(rc::gen::arbitrary<std::uint64_t>())));
    for (const std::uint64_t seed : *seeds) world.operate(seed);
  };
  setenv("RC_PARAMS", "seed=11 max_success=50 max_size=60", 0);
  EXPECT_TRUE(rc::check(property));
}

// Three pages of counters.
class StampedCounters : public testing::Test {
 protected:
  std::uint64_t show(std::uint64_t stamps, bool trusted = true) {
    const sametick_column column{values_.data(), sizeof values_[0]};
    sametick_table table{sizeof table, 0, values_.size(), &column, 1};
    table.changed_pages = &stamps;
    view_->begin({.trust_stamps = trusted, .keep = true});
    view_->put_table(table);
    view_->end();
    return view_->digest();
  }

  std::vector<std::uint32_t> values_ = std::vector<std::uint32_t>(3 * kPageRows);
  std::unique_ptr<StateView> view_ =
      view_for({.components = {{"Counter", {{"n", Type::kU32}}}}, .dense_ids = true});
};

TEST_F(StampedCounters, AWriteWithoutItsStampShowsOnlyInAFullRehash) {
  const std::uint64_t before = show(0);
  values_[300] = 1;
  EXPECT_EQ(show(0b101), before);
  EXPECT_NE(show(0, false), before);
}

TEST_F(StampedCounters, ForgettingTheStampsHashesEverything) {
  const std::uint64_t before = show(0);
  values_[300] = 1;
  view_->forget_stamps();
  EXPECT_NE(show(0), before);
}

TEST_F(StampedCounters, RowsThatComeAndGoAtTheEndNeedNoStamp) {
  show(0);
  for (const std::size_t rows : {700, 256, 0, 5000, 3}) {
    values_.resize(rows);
    const std::uint64_t stamped = show(0);
    EXPECT_EQ(stamped, show(0, false)) << rows;
  }
}

TEST_F(StampedCounters, SnapshotsShareUnchangedPagesAndNeverChange) {
  show(0);
  const Snapshot before = view_->snapshot();
  values_[300] = 1;
  show(0b010);
  EXPECT_EQ(view_->snapshot().components[0][0], before.components[0][0]);
  EXPECT_EQ(find_row(view_->schema(), before, 0, 300)->fields[0], items(0U));
  EXPECT_EQ(find_row(view_->schema(), view_->snapshot(), 0, 300)->fields[0], items(1U));
}

}  // namespace
}  // namespace sametick::harness::test
