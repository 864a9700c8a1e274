// What the HTML page draws: how a divergence spreads, and where the entities are.
#pragma once

#include <functional>
#include <vector>

#include "compare/divergence.hpp"

namespace sametick::harness {

// Pictures are taken of each of the first ticks after a divergence, and then ever more rarely.
[[nodiscard]] bool is_pictured(Tick ticks_after_divergence);
constexpr Tick kPicturedTicks = 512;

// Fills a divergence's spread and frames, from the ticks that follow it. The last tick that it sees is
// pictured too.
class Pictures {
 public:
  // Show it no other tick.
  [[nodiscard]] static bool may_want(Tick tick, const Divergence& divergence);
  // The schemas must last until `finish`.
  void see(Tick tick, StateRef a, StateRef b, Divergence& divergence);
  // For a tick without state: the components that differ, or none if the runs agree.
  void see(Tick tick, const std::vector<std::string>& differing, Divergence& divergence);
  void finish(Divergence& divergence);

 private:
  void offer(Tick tick, Divergence& divergence, std::function<void(Divergence&)> take);

  std::function<void(Divergence&)> latest_;  // Pictures the latest tick, if that has not been done.
};

}  // namespace sametick::harness
