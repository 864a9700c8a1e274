// Finds the ticks on which something unusual happened. State that hides from a save, or outlives a match,
// tends to be alive just then.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "scenario/scenario.hpp"
#include "state/hash.hpp"

namespace sametick::harness {

// Ticks are of one kind if the same components changed, and the same inputs began to be given.
class EventfulTicks {
 public:
  void add(Tick tick, std::vector<std::uint64_t> component_digests, const std::vector<InputValue>& inputs) {
    std::uint64_t kind = 0;
    for (std::size_t index = 0; index < digests_.size(); ++index) {
      if (digests_[index] != component_digests[index]) kind = chain(kind, index);
    }
    for (const InputValue& given : inputs) {
      const auto is_same = [&](const InputValue& held) {
        return held.input == given.input && held.player == given.player;
      };
      if (std::none_of(inputs_.begin(), inputs_.end(), is_same)) kind = chain(~kind, given.input);
    }
    if (tick > 0 && (kinds_.size() < kKindsMax || kinds_.contains(kind))) {
      ++kinds_.try_emplace(kind, 0, tick).first->second.first;
    }
    digests_ = std::move(component_digests);
    inputs_ = inputs;
  }

  // The first tick of each of the rarest kinds, rarest first. The commonest kind is no event.
  [[nodiscard]] std::vector<Tick> rarest() const {
    std::vector<std::pair<std::uint64_t, Tick>> all;
    all.reserve(kinds_.size());
    for (const auto& [kind, seen] : kinds_) all.push_back(seen);
    std::sort(all.begin(), all.end());
    std::vector<Tick> ticks;
    for (std::size_t index = 0; index + 1 < all.size() && index < kRarestMax; ++index)
      ticks.push_back(all[index].second);
    return ticks;
  }

 private:
  static constexpr std::size_t kKindsMax = 4096;
  static constexpr std::size_t kRarestMax = 64;

  std::map<std::uint64_t, std::pair<std::uint64_t, Tick>> kinds_;  // How often, and when first.
  std::vector<std::uint64_t> digests_;
  std::vector<InputValue> inputs_;
};

}  // namespace sametick::harness
