// The words that every report uses for the same things.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "compare/result.hpp"

namespace sametick::harness {

inline constexpr std::array<std::string_view, 6> kVerdictWords = {"unchanged", "behaviour",        "schema",
                                                                  "scenario",  "nondeterministic", "missing"};

[[nodiscard]] constexpr std::string_view verdict_word(Verdict verdict) {
  return kVerdictWords.at(static_cast<std::size_t>(verdict));
}

[[nodiscard]] constexpr std::string_view status_word(Status status) {
  constexpr std::array<std::string_view, 5> kWords = {"pass", "skipped", "fail", "error", "error"};
  return kWords.at(static_cast<std::size_t>(status));
}

[[nodiscard]] inline const char* phase_kind(const Phase& phase) {
  return phase.is_group ? "group" : phase.is_hook ? "hook" : phase.playback ? "playback" : "system";
}

[[nodiscard]] constexpr bool is_failure(Status status) { return status >= Status::kFail; }

// "412 ns", "1.25 us", "16.7 ms", "3.20 s".
[[nodiscard]] std::string duration_text(std::uint64_t ns);
// "812 KiB", "41.5 MiB".
[[nodiscard]] std::string size_text(std::uint64_t bytes);
// "a, b and 7 more", when `total` is more than there are `parts`, or there are more than `most`.
[[nodiscard]] std::string some_in_words(std::vector<std::string> parts, std::size_t most,
                                        std::uint64_t total = 0);

}  // namespace sametick::harness
