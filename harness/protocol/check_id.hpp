// The checks. A simulation may decline some of them, so the child knows their names too.
#pragma once

#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sametick::harness {

// In the order in which they are reported. Files and messages hold the names, never these numbers.
enum class CheckId : std::uint8_t {
  kExpect,
  kSchedule,
  kGolden,
  kActivity,
  kShow,
  kRepeat,
  kOrder,
  kPacing,
  kThreads,
  kPresentation,
  kRestore,
  kRollback,
  kReuse,
  kMemory,
  kAddress,
  kClock,
  kEntropy,
  kHost,
  kLibm,
  kFpenv,
  kBuild
};

inline constexpr const char* kCheckNames[] = {
    "expect",  "schedule", "golden",       "activity", "show",     "repeat", "order",
    "pacing",  "threads",  "presentation", "restore",  "rollback", "reuse",  "memory",
    "address", "clock",    "entropy",      "host",     "libm",     "fpenv",  "build"};
static_assert(std::size(kCheckNames) == static_cast<std::size_t>(CheckId::kBuild) + 1);

[[nodiscard]] constexpr const char* check_name(CheckId check) {
  return kCheckNames[static_cast<std::size_t>(check)];
}

[[nodiscard]] constexpr std::optional<CheckId> check_named(std::string_view name) {
  for (std::size_t index = 0; index < std::size(kCheckNames); ++index) {
    if (name == kCheckNames[index]) return static_cast<CheckId>(index);
  }
  return std::nullopt;
}

[[nodiscard]] inline const std::vector<std::string>& check_names() {
  static const std::vector<std::string> names(std::begin(kCheckNames), std::end(kCheckNames));
  return names;
}

}  // namespace sametick::harness
