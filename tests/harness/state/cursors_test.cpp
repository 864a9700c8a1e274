// Puts that follow the last show's ids take a shorter way than others. Both must give the same state and
// errors.
#include <gmock/gmock.h>

#include <set>

#include "base/error.hpp"
#include "support/model_state.hpp"

namespace sametick::harness::test {
namespace {

struct Crate {
  std::int16_t mass;
  std::int32_t tint;
  float place[3];
};

class Cursors : public testing::Test {
 protected:
  enum Part : std::uint8_t { kMass, kTint, kPlace, kWhole, kRow };
  struct Put {
    std::uint64_t id;
    Part part;
  };

  Cursors() {
    const sametick_member members[] = {SAMETICK_MEMBER(Crate, mass, SAMETICK_I16, 0),
                                       SAMETICK_MEMBER(Crate, tint, SAMETICK_I32, SAMETICK_LOCAL),
                                       SAMETICK_MEMBER(Crate, place, SAMETICK_F32, 0)};
    builder_.declare_members(builder_.declare_component("Crate", 0), members);
    view_.emplace(builder_.schema(), builder_.fields(), builder_.layouts());
  }

  static Crate crate_of(std::uint64_t id) {
    return {static_cast<std::int16_t>(id), 7, {1, 2, static_cast<float>(id % 97)}};
  }

  // As the C API does it.
  void carry_out(const Put& put) {
    const Crate crate = crate_of(put.id);
    sametick_target_* target = nullptr;
    if (put.part == kRow) return view_->put_component(0, put.id, true);
    if (put.part == kPlace) return view_->put_items(kPlace, put.id, crate.place, 3);
    if (put.part == kWhole) {
      if (!view_->put_expected_members(0, put.id, &crate)) view_->put_members(0, put.id, &crate);
    } else if (sametick_expects_(view_->handle(), put.part, put.id, &target) != 0) {
      sametick_store_integer_(target, put.part == kMass ? crate.mass : crate.tint);
    } else {
      view_->put_int(put.part, put.id, put.part == kMass ? crate.mass : crate.tint);
    }
  }

  // Nothing if the state is refused.
  std::optional<Model> shown(const std::vector<Put>& puts) {
    view_->begin({.keep = true});
    try {
      for (const Put& put : puts) carry_out(put);
      view_->end();
    } catch (const Misuse&) {
      return std::nullopt;
    }
    return model_of(view_->schema(), view_->snapshot());
  }

  static std::optional<Model> expected(const std::vector<Put>& puts) {
    std::map<std::uint64_t, std::multiset<Part>> parts;
    for (const Put& put : puts) parts[put.id].insert(put.part);
    Model model;
    for (const auto& [id, given] : parts) {
      if (given.count(kMass) + given.count(kWhole) != 1 || given.count(kPlace) + given.count(kWhole) != 1 ||
          given.count(kRow) > 1)
        return std::nullopt;
      const Crate crate = crate_of(id);
      model["Crate"][id] = {{items(crate.mass), "", std::string(bytes_of(crate.place, 3))}};
    }
    return model;
  }

  static std::vector<Put> puts_for(const std::vector<std::uint64_t>& ids, SeededRandom& random) {
    const std::vector<Part> ways[] = {
        {kWhole}, {kMass, kTint, kPlace}, {kPlace, kMass}, {kRow, kMass, kPlace}, {kWhole, kRow}};
    const std::uint64_t usual = random.below(std::size(ways));
    const bool is_mixed = random.below(4) == 0;
    std::vector<Put> puts;
    for (const std::uint64_t id : ids) {
      for (const Part part : ways[is_mixed ? random.below(std::size(ways)) : usual])
        puts.push_back({id, part});
    }
    if (random.below(4) == 0) std::ranges::stable_sort(puts, {}, &Put::part);
    if (puts.empty()) return puts;
    const auto any = [&] { return puts.begin() + static_cast<std::ptrdiff_t>(random.below(puts.size())); };
    const std::uint64_t slip = random.below(8);
    if (slip == 0) puts.erase(any());
    if (slip == 1) puts.insert(any(), Put(*any()));
    if (slip == 2) std::iter_swap(any(), any());
    return puts;
  }

  SchemaBuilder builder_;
  std::optional<StateView> view_;
};

TEST_F(Cursors, AnyOrderOfPutsGivesTheRowsOrTheErrorThatItShould) {
  SeededRandom random(1);
  std::vector<std::uint64_t> ids;
  int refused = 0;
  for (int show = 0; show < 3000; ++show) {
    const std::uint64_t change = random.below(6);
    const std::uint64_t id = random.below(40) - 2;  // With those that mean null and dangling.
    const auto place = ids.begin() + static_cast<std::ptrdiff_t>(random.below(ids.size() + 1));
    if (change <= 1 && std::ranges::count(ids, id) == 0) ids.insert(change == 0 ? ids.end() : place, id);
    if (change == 2 && place != ids.end()) ids.erase(place);
    if (show % 500 == 0) ids.clear();
    if (show % 700 == 0) view_.emplace(builder_.schema(), builder_.fields(), builder_.layouts());
    const std::vector<Put> puts = puts_for(ids, random);
    const std::optional<Model> model = expected(puts);
    ASSERT_TRUE(shown(puts) == model) << "show " << show;
    refused += model ? 0 : 1;
  }
  EXPECT_GT(refused, 300);
}

}  // namespace
}  // namespace sametick::harness::test
