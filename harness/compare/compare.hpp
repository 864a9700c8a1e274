#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compare/divergence.hpp"
#include "compare/result.hpp"
#include "logs/options.hpp"
#include "trace/trace.hpp"

namespace sametick::harness {

struct CompareOptions {
  // Stop at the first divergent tick. Otherwise both are read to the end, which finds values, damage, and
  // whether the runs meet again.
  bool stop_at_divergence = false;
  bool pictures = false;  // Fill the divergence's spread and frames.
  Tick first = 0;         // Earlier ticks are not compared.
  // One of the runs began by loading a save of this tick. A load may leave derived state for the next tick to
  // work out, so a difference at this tick counts only if the next tick differs too. It is then the load's.
  std::optional<Tick> loaded_tick;
  std::vector<std::string> ignore;  // The globs of --ignore.
  LogOptions logs;
};

struct Comparison {
  std::optional<std::pair<Tick, Tick>> compared;  // None: no tick could be compared.
  std::uint64_t compared_ticks = 0;
  std::uint64_t common_ticks = 0;
  std::optional<std::pair<Tick, Tick>> range_a;  // The ticks that were read.
  std::optional<std::pair<Tick, Tick>> range_b;
  std::optional<Divergence> divergence;
  bool agreed_on_state = false;     // On some synced state, and not only on having none.
  std::optional<Tick> last_agreed;  // Before the divergence.
  std::optional<Tick> inputs_tick;  // The first on which the inputs differ, if no later than the state.
  bool has_inputs = false;          // On some tick up to the divergence.
  std::string inputs_text;          // "input fire of player 0 is true in one and false in the other"
  std::vector<std::string> schema_changes;  // If any, only what both have was compared.
  bool has_each_unshared_fields = false;    // So that neither was compared whole. Ignored ones do not count.
  std::vector<std::string> ignore_notes;
  // With --ignore, the first tick whose digests differ, with no state to show whether that matters.
  std::optional<Tick> undecided_tick;
};

// One streaming pass over two traces, or two runs. The caller looks at each source's ending afterwards.
[[nodiscard]] Comparison compare(TickSource& a, TickSource& b, const CompareOptions& options = {});

// A fact that only one of them states is not known to differ.
[[nodiscard]] std::vector<BuildDifference> build_differences(const Build& a, const Build& b);

}  // namespace sametick::harness
