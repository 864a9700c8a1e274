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
      systems_(phases_.size()),
      follows_(phases_.size(), std::vector<bool>(phases_.size())) {
  for (std::uint32_t phase = 0; phase < phases_.size(); ++phase) {
    groups_[phases_[phase].group + 1].push_back(phase);
    for (auto at = static_cast<std::int32_t>(phase);
         !phases_[phase].is_group && at >= 0 && !phases_[at].presentation; at = phases_[at].group) {
      systems_[at].push_back(phase);
    }
    for (const std::uint32_t earlier : phases_[phase].after) {
      if (earlier >= phase || follows_[phase][earlier]) continue;
      follows_[phase][earlier] = true;
      for (std::uint32_t other = 0; other < earlier; ++other) {
        if (follows_[earlier][other]) follows_[phase][other] = true;
      }
    }
  }
}

std::vector<PhasePair> PhaseTree::unordered() const {
  std::vector<PhasePair> pairs;
  for (std::vector<std::uint32_t> members : groups_) {
    std::erase_if(members, [&](std::uint32_t member) { return systems_[member].empty(); });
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
  for (const std::uint32_t first : systems_[pair.first]) {
    for (const std::uint32_t second : systems_[pair.second]) {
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

std::string_view PhaseTree::subject_of_conflict(PhasePair systems) const {
  const Phase& a = phases_[systems.first];
  const Phase& b = phases_[systems.second];
  if (!a.writes || !b.writes) return "the state";
  for (const auto& [writer, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    for (const std::string& name : *writer->writes) {
      if (!other->reads || contains(*other->reads, name) || contains(*other->writes, name)) return name;
    }
  }
  return "the state";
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
  const std::vector<std::uint32_t> rank = places_in(order);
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

std::vector<std::uint32_t> places_in(const PhaseOrder& order) {
  std::vector<std::uint32_t> places(order.size());
  for (std::uint32_t place = 0; place < order.size(); ++place) places[order[place]] = place;
  return places;
}

}  // namespace sametick::harness
