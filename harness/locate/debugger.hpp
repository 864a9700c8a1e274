#pragma once

#include <string>
#include <vector>

#include "result/divergence.hpp"

namespace sametick::harness {

// A shell command that replays the trace under a debugger, and stops just before the guilty system.
[[nodiscard]] std::string debugger_command(const std::vector<std::string>& program, const std::string& trace,
                                           const Divergence& divergence);

}  // namespace sametick::harness
