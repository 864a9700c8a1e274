// What the checks add for a program that runs in a language's runtime (see <sametick/runtime.h>).
#pragma once

#include "checks/check.hpp"

namespace sametick::harness {

// Trials that each vary one of the runtime's factors for this check, `values` times each.
[[nodiscard]] std::vector<Trial> factor_trials(const Lab& lab, CheckId check, std::uint32_t values);

// Trials with other entropy at start-up: one, or if the runtime seeds its hashes then, up to `wanted`.
[[nodiscard]] std::vector<Trial> early_entropy_trials(const Lab& lab, std::uint32_t wanted);

// Replaces a trial of `entropy` with one that varies only the hash seed, or one factor, if that fails too.
// Returns whether one did.
bool narrow_to_runtime_entropy(Lab& lab, Trial& failed);

// A runtime's objects all come from one heap. So if the state depends on their identities, even a show hook
// that only reads changes it. Returns a failure of `address` if that is so, in runs that show as often as the
// baseline.
[[nodiscard]] std::optional<CheckResult> blame_runtime_addresses(Lab& lab);

// Marks the failures that only follow from how a runtime uses the clock itself. Call it before name_causes.
void explain_runtimes_use_of_clock(const Runtime& runtime, std::vector<CheckResult>& checks);

// What the run had loaded that computes sines and the like by itself, in words; empty if nothing is known to.
[[nodiscard]] std::string own_maths_in(const RecordedRun& run);

}  // namespace sametick::harness
