#include "compare/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "compare/blame.hpp"

namespace sametick::harness {

PhaseTree::PhaseTree(std::vector<Phase> phases)
    : phases_(std::move(phases)),
      groups_(phases_.size() + 1),
      follows_(phases_.size(), std::vector<bool>(phases_.size())) {
  for (std::uint32_t phase = 0; phase < phases_.size(); ++phase) {
    groups_[phases_[phase].group + 1].push_back(phase);
    for (const std::uint32_t earlier : phases_[phase].after) {
      if (earlier >= phase || follows_[phase][earlier]) continue;
      follows_[phase][earlier] = true;
      for (std::uint32_t other = 0; other < earlier; ++other) {
        if (follows_[earlier][other]) follows_[phase][other] = true;
      }
    }
  }
}

std::vector<std::uint32_t> PhaseTree::systems_within(std::uint32_t phase) const {
  if (phases_[phase].presentation) return {};
  if (!phases_[phase].is_group) return {phase};
  std::vector<std::uint32_t> systems;
  for (const std::uint32_t member : groups_[phase + 1]) {
    for (const std::uint32_t system : systems_within(member)) systems.push_back(system);
  }
  return systems;
}

std::vector<PhasePair> PhaseTree::unordered() const {
  std::vector<PhasePair> pairs;
  for (std::vector<std::uint32_t> members : groups_) {
    std::erase_if(members, [&](std::uint32_t member) { return systems_within(member).empty(); });
    for (const std::uint32_t earlier : members) {
      for (const std::uint32_t later : members) {
        if (earlier < later && !follows_[later][earlier]) pairs.emplace_back(earlier, later);
      }
    }
  }
  return pairs;
}

std::optional<PhasePair> PhaseTree::conflict_within(PhasePair pair) const {
  std::optional<PhasePair> with_playback;
  for (const std::uint32_t first : systems_within(pair.first)) {
    for (const std::uint32_t second : systems_within(pair.second)) {
      if (!conflict(phases_[first], phases_[second])) continue;
      if (!phases_[first].playback && !phases_[second].playback) return PhasePair(first, second);
      if (!with_playback) with_playback = {first, second};
    }
  }
  return with_playback;
}

std::string PhaseTree::describe_conflict(PhasePair systems) const {
  const Phase& a = phases_[systems.first];
  const Phase& b = phases_[systems.second];
  if (!a.writes || !b.writes) return fmt::format("{} and {} may touch the same state", a.name, b.name);
  if (const auto both = shared_access(a.writes, b.writes); !both.empty()) {
    return fmt::format("{} and {} both write {}", a.name, b.name, in_words(both));
  }
  const bool a_writes = !shared_access(a.writes, b.reads).empty();
  const Phase& writer = a_writes ? a : b;
  const Phase& reader = a_writes ? b : a;
  return fmt::format("{} reads {}, which {} writes", reader.name,
                     in_words(shared_access(writer.writes, reader.reads)), writer.name);
}

PhaseOrder PhaseTree::declared() const {
  PhaseOrder order(phases_.size());
  std::iota(order.begin(), order.end(), 0U);
  return order;
}

PhaseOrder PhaseTree::flipping(PhasePair pair) const {
  PhaseOrder order = declared();
  std::stable_partition(
      order.begin() + pair.first, order.begin() + pair.second + 1,
      [&](std::uint32_t phase) { return phase == pair.second || follows_[pair.second][phase]; });
  return order;
}

PhaseOrder PhaseTree::reversed() const {
  PhaseOrder order;
  std::vector<bool> is_placed(phases_.size());
  const auto is_ready = [&](std::uint32_t phase) {
    const std::vector<std::uint32_t>& after = phases_[phase].after;
    return !is_placed[phase] && std::all_of(after.begin(), after.end(), [&](std::uint32_t earlier) {
      return earlier >= phase || is_placed[earlier];
    });
  };
  for (const std::vector<std::uint32_t>& members : groups_) {
    for (std::size_t placed = 0; placed < members.size(); ++placed) {
      order.push_back(*std::find_if(members.rbegin(), members.rend(), is_ready));
      is_placed[order.back()] = true;
    }
  }
  return order;
}

std::vector<PhasePair> PhaseTree::swaps_to(const PhaseOrder& order) const {
  std::vector<std::size_t> rank(order.size());
  for (std::size_t place = 0; place < order.size(); ++place) rank[order[place]] = place;
  std::vector<PhasePair> swaps;
  for (std::vector<std::uint32_t> members : groups_) {
    for (std::size_t sorted = 1; sorted < members.size(); ++sorted) {
      for (std::size_t at = sorted; at > 0 && rank[members[at]] < rank[members[at - 1]]; --at) {
        swaps.emplace_back(members[at - 1], members[at]);
        std::swap(members[at - 1], members[at]);
      }
    }
  }
  return swaps;
}

void swap_phases(PhaseOrder& order, PhasePair pair) {
  std::iter_swap(std::find(order.begin(), order.end(), pair.first),
                 std::find(order.begin(), order.end(), pair.second));
}

bool is_flipped(const PhaseOrder& order, PhasePair pair) {
  return std::find(order.begin(), order.end(), pair.second) <
         std::find(order.begin(), order.end(), pair.first);
}

}  // namespace sametick::harness
