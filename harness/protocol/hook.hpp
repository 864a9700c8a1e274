#pragma once

#include <cstdint>
#include <iterator>

namespace sametick::harness {

// The functions that a simulation registers. A child sends these numbers to its parent, so add at the end.
enum class Hook : std::uint8_t {
  kNone,
  kSetup,
  kTeardown,
  kTick,
  kFrame,
  kPresent,
  kEdit,
  kShow,
  kSave,
  kLoad,
  kSetWorkers,
  kReorder
};

// As in sametick_simulation. Empty for kNone, and for a hook of a later version.
[[nodiscard]] constexpr const char* hook_name(Hook hook) {
  constexpr const char* kNames[] = {"",     "setup", "teardown", "tick", "frame",       "present",
                                    "edit", "show",  "save",     "load", "set_workers", "reorder"};
  const auto index = static_cast<std::size_t>(hook);
  return index < std::size(kNames) ? kNames[index] : "";
}

}  // namespace sametick::harness
