// Which orders of a simulation's phases are legal, and which of them could matter.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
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

  // One thing that two such systems conflict over: "Velocity", or "the state" if both may touch anything.
  [[nodiscard]] std::string_view subject_of_conflict(PhasePair systems) const;

  [[nodiscard]] PhaseOrder declared() const;
  // The legal order nearest to the declared one that swaps an unordered pair.
  [[nodiscard]] PhaseOrder flipping(PhasePair pair) const;
  // A legal order that runs everything as late or as early as it may.
  [[nodiscard]] PhaseOrder reversed() const;
  // Swaps of neighbours within a group that lead from the declared order to this one, by legal orders only.
  [[nodiscard]] std::vector<PhasePair> swaps_to(const PhaseOrder& order) const;
  [[nodiscard]] const std::string& name(std::uint32_t phase) const { return phases_[phase].name; }

 private:
  std::vector<Phase> phases_;
  std::vector<std::vector<std::uint32_t>> groups_;   // The members of the root, then of each phase.
  std::vector<std::vector<std::uint32_t>> systems_;  // Within each phase, but for presentation.
  std::vector<std::vector<bool>> follows_;           // [later][earlier], through any chain.
};

// The place of each phase in the order. As the inverse of a permutation, it also turns places into an order.
[[nodiscard]] std::vector<std::uint32_t> places_in(const PhaseOrder& order);

}  // namespace sametick::harness
