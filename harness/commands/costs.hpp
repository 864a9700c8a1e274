// The statistics of tick cost. Runs repeat exactly, so tick 412 does the same work each time, and whatever it
// takes above its fastest time is the machine's noise.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compare/result.hpp"

namespace sametick::harness {

// What one kind of work took on each tick, over runs that come in groups.
class Cost {
 public:
  // Adds to the tick's time in the present run.
  void add(Tick tick, std::uint64_t length_ns);
  void end_run();
  void end_group();

  // Nothing if the work was never done.
  [[nodiscard]] std::optional<Timing> timing() const;
  // Of the total time. The noise is how far from that any one pair of groups would have put it.
  [[nodiscard]] std::optional<CostChange> change_from(const Cost& other) const;

 private:
  // By tick; 0 where the work was not done.
  std::vector<std::uint64_t> run_ns_;
  std::vector<std::uint64_t> group_ns_;
  std::vector<std::uint64_t> fastest_ns_;
  std::vector<double> group_totals_ns_;
};

[[nodiscard]] bool exceeds(const CostChange& change, double limit_percent);
// Says where the noise may hide a regression.
[[nodiscard]] std::vector<std::string> notes_on_noise(const std::vector<CostChange>& changes,
                                                      double limit_percent);

}  // namespace sametick::harness
