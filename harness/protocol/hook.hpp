#pragma once

#include <cstdint>
#include <iterator>
#include <string_view>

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

// kNone if no hook has that name.
[[nodiscard]] constexpr Hook hook_named(std::string_view name) {
  for (auto hook = static_cast<std::uint8_t>(Hook::kSetup); *hook_name(static_cast<Hook>(hook)) != '\0';
       ++hook) {
    if (name == hook_name(static_cast<Hook>(hook))) return static_cast<Hook>(hook);
  }
  return Hook::kNone;
}

}  // namespace sametick::harness
