// A fuzz target. libfuzzer.cpp or replay.cpp makes a program of it.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

namespace sametick::fuzz {

// Whether the input was valid. A refusal is fine; a crash, another exception or a broken claim is a fault.
bool try_input(std::string_view input);
// Valid inputs to begin from. The working directory is the top of the project.
std::vector<std::string> seeds();

inline void claim(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "it is not true that %s\n", what);
  std::abort();
}

// Divides one input into several, so that a mutation can change the length of each.
constexpr std::string_view kDivider = "\n~|~\n";

inline std::vector<std::string> parts_of(std::string_view input) {
  std::vector<std::string> parts;
  for (;;) {
    const std::size_t end = input.find(kDivider);
    parts.emplace_back(input.substr(0, end));
    if (end == std::string_view::npos) return parts;
    input.remove_prefix(end + kDivider.size());
  }
}

}  // namespace sametick::fuzz
