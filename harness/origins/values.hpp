// Values in the memory of a paused run.
#pragma once

#include <string>

#include "origins/paused_run.hpp"
#include "symbols/debug_types.hpp"

namespace sametick::harness {

// `bits` is how many of the low bits of `raw` count.
[[nodiscard]] std::string number_text(const DebugType& type, std::uint64_t raw, std::uint64_t bits);

// "1.5", "\"north\"", "3 elements"; empty for a struct or an array.
[[nodiscard]] std::string value_text(PausedRun& run, const DebugType& type, std::uint64_t address);

// The same for equal values, wherever they lie. It ignores padding, and follows pointers one step.
[[nodiscard]] std::uint64_t fingerprint(PausedRun& run, const DebugType& type, std::uint64_t address,
                                        int pointer_steps = 1);

}  // namespace sametick::harness
