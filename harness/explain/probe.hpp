#pragma once

#include <optional>
#include <string>

#include "compare/divergence.hpp"
#include "launch/launch.hpp"

namespace sametick::harness {

// A run that can be made again, and the digests that it gave.
struct Rerun {
  Launcher launcher;
  Plan plan;
  std::optional<std::uint64_t> digest_before;  // Of the tick before the one to look at.
  std::optional<std::uint64_t> digest;
  std::string trace_path;           // Where to write its new trace.
  std::optional<Tick> later_state;  // One more tick whose state is wanted.
};

// Runs it again as far as `tick`, with the state before, within and after that tick; and with `pictures`,
// some way on. Returns whether it gave the same digests: only then is its trace evidence.
bool probe(const Rerun& run, Tick tick, bool pictures);

[[nodiscard]] std::optional<Divergence> divergence_between(const std::string& trace_a,
                                                           const std::string& trace_b, bool pictures,
                                                           Tick first = 0);

// Takes whatever these traces show of the same divergence. Ticks before `first` are not compared.
void add_detail(Divergence& divergence, const std::string& trace_a, const std::string& trace_b, bool pictures,
                Tick first = 0);

}  // namespace sametick::harness
