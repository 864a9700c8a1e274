// What the checks that vary a simulation's surroundings have in common.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "checks/check.hpp"
#include "shim/control.hpp"

namespace sametick::harness {

// The baseline's surroundings, to be varied.
[[nodiscard]] Surroundings pinned_surroundings(const Lab& lab, shim::Layout layout = shim::Layout::kPlain);
[[nodiscard]] Trial trial_in(const Lab& lab, const Surroundings& surroundings);
// A freed block is the next to be given out.
[[nodiscard]] Trial reused_block_trial(const Lab& lab);

// Empty if the shim is loaded.
[[nodiscard]] const std::string& why_no_shim(const Lab& lab);
[[nodiscard]] std::string why_setting_had_no_effect(const Lab& lab, const Trial& trial, const Reply& reply);

// How often the baseline made such a call: from its hooks, and before sametick_main.
[[nodiscard]] std::uint64_t baseline_calls(const Lab& lab, shim::Source source);
[[nodiscard]] std::uint64_t baseline_early_calls(const Lab& lab, shim::Source source);

// Whether the shim watched this run, and saw no call of an inexact function. `libm` then has nothing to vary.
[[nodiscard]] bool saw_no_inexact_maths(const ShimReport& report);

// Replaces `failed` with the first of these that fails too, and says which that was: -1 if none does.
int narrow_to_first_failure(Lab& lab, Trial& failed, const std::vector<Trial>& parts);

}  // namespace sametick::harness
