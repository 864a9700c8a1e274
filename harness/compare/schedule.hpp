// Which orders of a simulation's phases are legal, and which of them could matter.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "protocol/description.hpp"

namespace sametick::harness {

using PhasePair = std::pair<std::uint32_t, std::uint32_t>;  // In declared order.
using PhaseOrder = std::vector<std::uint32_t>;  // Only the order within each group means anything.

class PhaseTree {
 public:
  explicit PhaseTree(std::vector<Phase> phases);

  // Members of one group that nothing orders, and that run without presentation.
  [[nodiscard]] std::vector<PhasePair> unordered() const;
  // The first two systems, one within each, whose access conflicts.
  [[nodiscard]] std::optional<PhasePair> conflict_within(PhasePair pair) const;
  // "Move and Collide both write Velocity"
  [[nodiscard]] std::string describe_conflict(PhasePair systems) const;

  [[nodiscard]] PhaseOrder declared() const;
  // The legal order nearest to the declared one that swaps an unordered pair.
  [[nodiscard]] PhaseOrder flipping(PhasePair pair) const;
  // A legal order that runs everything as late or as early as it may.
  [[nodiscard]] PhaseOrder reversed() const;
  // Swaps of neighbours within a group that lead from the declared order to this one, by legal orders only.
  [[nodiscard]] std::vector<PhasePair> swaps_to(const PhaseOrder& order) const;
  [[nodiscard]] const std::string& name(std::uint32_t phase) const { return phases_[phase].name; }

 private:
  [[nodiscard]] std::vector<std::uint32_t> systems_within(std::uint32_t phase) const;

  std::vector<Phase> phases_;
  std::vector<std::vector<std::uint32_t>> groups_;  // The members of the root, then of each phase.
  std::vector<std::vector<bool>> follows_;          // [later][earlier], through any chain.
};

void swap_phases(PhaseOrder& order, PhasePair pair);
[[nodiscard]] bool is_flipped(const PhaseOrder& order, PhasePair pair);

}  // namespace sametick::harness
