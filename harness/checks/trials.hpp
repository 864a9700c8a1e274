// What checks share in planning their trials, and in narrowing one that failed.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "checks/check.hpp"

namespace sametick::harness {

// Why a check cannot run, if the simulation lacks one of these hooks; or nothing.
[[nodiscard]] std::string missing_hook(const Lab& lab, const std::vector<Hook>& hooks);
// A trial whose frames come at about this rate.
[[nodiscard]] Trial paced_trial(const Lab& lab, std::uint32_t frame_rate);
// About `count` ticks before the last, ascending; all of them, if there are no more. Up to half lie `lead`
// ticks before something unusual happened, and the rest are scattered so that they follow no rhythm.
[[nodiscard]] std::vector<Tick> ticks_to_sample(const Lab& lab, std::size_t count, std::uint64_t stream,
                                                Tick lead = 0);
// Why `restore` and `rollback` are skipped, if they got no save.
constexpr const char* kNeverSaves = "the save hook said \"not now\" every time";
// How many ticks `restore` and `rollback` save at.
[[nodiscard]] std::size_t saves_to_try(const Lab& lab);
// The least count from 1 to `most` for which `fails` holds, given that it does for `most` and not for 0.
[[nodiscard]] std::size_t least_failing(std::size_t most, const std::function<bool(std::size_t)>& fails);

using TickList = std::vector<Tick> Variation::*;
// Cuts a failed trial's list of ticks down to the one that it needs, if one is enough. Returns the last that
// is left.
Tick narrow_ticks(Lab& lab, Trial& failed, TickList list);

}  // namespace sametick::harness
