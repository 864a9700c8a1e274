// The caller's side of protocol/caller.hpp.
#pragma once

#include <string>
#include <vector>

#include "protocol/caller.hpp"

namespace sametick::harness {

// Has the tool carry out the arguments of sametick_main, and returns its exit code.
[[nodiscard]] int call_tool(const std::vector<std::string>& words);

// Throws the tool's error, if it had one.
[[nodiscard]] ToolResult ask_tool(Caller::Purpose purpose, const std::string& path);

}  // namespace sametick::harness
