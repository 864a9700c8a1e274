#pragma once

#include "origins/search.hpp"

namespace sametick::harness {

// The bad run, made again as far as its divergence, with less and less of its memory varied.
class VariedRun {
 public:
  explicit VariedRun(const Search& search);

  [[nodiscard]] Surroundings& surroundings() { return plan_.variation.surroundings; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  // Whether it now diverges or crashes.
  [[nodiscard]] bool goes_wrong();
  // Of a run that must not crash.
  [[nodiscard]] ShimReport report(bool name_callers = false);

  // Narrows the fills down to one, and to a few bytes of it, of which the last is known to matter. It starts
  // from the fills of the first `bytes`. Returns that fill; or nothing, if the run goes wrong whatever is
  // filled.
  [[nodiscard]] std::optional<shim::LastFill> narrow_fills(std::uint64_t bytes);

 private:
  const Search& search_;
  Plan plan_;
};

}  // namespace sametick::harness
