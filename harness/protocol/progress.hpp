#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <string_view>

#include "protocol/hook.hpp"
#include "scenario/scenario.hpp"

namespace sametick::harness {

// How far a run has come. Signal handlers read it, and so does the parent, through a SharedPage: so all
// zeros must be a run that has not begun, and a change to the layout needs a new mark for that page.
struct Progress {
  static constexpr std::size_t kNameBytes = 64;

  std::atomic<std::uint64_t> steps = 0;  // Set-ups and ticks that have ended. While it grows, the run lives.
  std::atomic<Tick> tick = 0;
  std::atomic<Hook> hook = Hook::kNone;
  std::atomic<char> phase[kNameBytes] = {};  // The open one. Ends with a zero, unless it is full.

  void set_phase(std::string_view name) {
    name = name.substr(0, kNameBytes);
    for (std::size_t i = 0; i < name.size(); ++i) phase[i].store(name[i], std::memory_order_relaxed);
    if (name.size() < kNameBytes) phase[name.size()].store('\0', std::memory_order_relaxed);
  }

  // Returns the length of the name. `into` has room for kNameBytes.
  std::size_t copy_phase(char* into) const {
    std::size_t size = 0;
    while (size < kNameBytes && (into[size] = phase[size].load(std::memory_order_relaxed)) != '\0') ++size;
    return size;
  }
};

}  // namespace sametick::harness
