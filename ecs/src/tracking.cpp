#include "tracking.hpp"

#include <algorithm>

#include "fail.hpp"
#include "own_types.hpp"
#include "sametick/changes.hpp"

namespace sametick::detail {
namespace {

void find_changes_in_page(const Storage& storage, Tracker& tracker, std::size_t side, std::size_t page) {
  const Column& now = tracker.tracked->columns[side];
  const Column& seen = tracker.seen->columns[side];
  const Column& slots = storage.slot_table->columns[side];
  const std::uint32_t* generations = storage.generations(side);
  const auto* seen_generations = reinterpret_cast<const std::uint32_t*>(seen.data);
  const auto handle = [side](std::size_t slot, const std::uint32_t* of_slots) {
    return Entity{static_cast<std::uint32_t>(slot) | (side == 0 ? 0 : kPresentationBit), of_slots[slot]};
  };

  const bool may_be_reused = page < slots.pages && tracker.agreed[side][page] != slots.stamps[page];
  const std::size_t lost_before = tracker.lost.size();
  for (std::size_t word = page * kPageWords; word < (page + 1) * kPageWords; ++word) {
    const std::uint64_t has = page < now.pages ? now.enabled[word] : 0;
    const std::uint64_t had = page < seen.pages ? seen.present[word] : 0;
    std::uint64_t kept = has & had;
    for_each_bit(may_be_reused ? kept : 0, word * 64, [&](std::size_t slot) {
      if (generations[slot] != seen_generations[slot]) kept &= ~bit_of(slot);
    });
    for_each_bit(has & ~kept, word * 64,
                 [&](std::size_t slot) { tracker.gained.push_back(handle(slot, generations)); });
    for_each_bit(had & ~kept, word * 64,
                 [&](std::size_t slot) { tracker.lost.push_back(handle(slot, seen_generations)); });
  }
  if (may_be_reused && tracker.lost.size() == lost_before) tracker.agreed[side][page] = slots.stamps[page];
}

}  // namespace

void find_changes(Storage& storage, Node& node) {
  storage.drain(*storage.slot_table);
  for (Tracker& tracker : node.trackers) {
    tracker.gained.clear();
    tracker.lost.clear();
    for (std::size_t side = 0; side < (node.per_frame() ? kSides : 1); ++side) {
      Column& slots = storage.slot_table->columns[side];
      slots.restamp();
      tracker.agreed[side].resize(slots.pages);
      const Column& now = tracker.tracked->columns[side];
      const Column& seen = tracker.seen->columns[side];
      const auto occupied = [](const Column& column, std::size_t word) {
        return word < column.summary_words() ? column.occupied[word] : 0;
      };
      for (std::size_t word = 0; word < std::max(now.summary_words(), seen.summary_words()); ++word) {
        for_each_bit(occupied(now, word) | occupied(seen, word), word * 64,
                     [&](std::size_t page) { find_changes_in_page(storage, tracker, side, page); });
      }
    }
  }
}

void mark_changes_seen(Node& node) {
  for (const Tracker& tracker : node.trackers) {
    for (const Entity entity : tracker.lost) tracker.seen->columns[side_of(entity)].erase(slot_of(entity));
    for (const Entity entity : tracker.gained)
      ::new (tracker.seen->columns[side_of(entity)].insert(slot_of(entity))) Slot{entity.generation};
  }
}

void declare_tracking(const Table& table, Declaration& into) {
  into.add(table, Use::Filter);
  if (std::find(into.tracked.begin(), into.tracked.end(), table.id) == into.tracked.end())
    into.tracked.push_back(table.id);
}

std::span<const Entity> system_changes(Storage& storage, const Table& table, Change change) {
  for (const Tracker& tracker : Scope::current(storage)->node->trackers) {
    if (tracker.tracked == &table) return change == Change::Gained ? tracker.gained : tracker.lost;
  }
  fail({"does not track ", table.name});
}

}  // namespace sametick::detail
