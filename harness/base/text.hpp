#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sametick::harness {

[[nodiscard]] const char* version();

// Valid UTF-8 with no control or direction-changing character: those are spelled out as \xNN or \u{NNNN}.
[[nodiscard]] std::string printable(std::string_view text);
// The length of the longest prefix that is valid UTF-8.
[[nodiscard]] std::size_t valid_utf8_bytes(std::string_view text);
// In double quotes, with the escapes that TOML and JSON share.
[[nodiscard]] std::string double_quoted(std::string_view utf8);
// Quotes the text as one word for a POSIX shell, with unprintable characters escaped.
[[nodiscard]] std::string shell_word(std::string_view text);
[[nodiscard]] std::string shell_line(const std::vector<std::string>& words);
// Splits a command as a shell would, by spaces, quotes and backslashes, but expands nothing.
[[nodiscard]] std::vector<std::string> split_command(std::string_view command);

// "; did you mean `Velocity`?", or a list of the few names there are, or nothing if there is none.
[[nodiscard]] std::string suggest_name(std::string_view wrong, const std::vector<std::string>& names);
// `*` is any run of characters, and `?` any one.
[[nodiscard]] bool matches_glob(std::string_view glob, std::string_view text);

[[nodiscard]] std::string join(const std::vector<std::string>& parts, std::string_view separator);
// "a", "a and b", "a, b and c".
[[nodiscard]] std::string in_words(const std::vector<std::string>& parts);
// Likewise with each in backticks, and of a long list only the first few.
[[nodiscard]] std::string listed_names(const std::vector<std::string>& names);
// Splits at each separator, trims the parts, and drops the empty ones.
[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator);
// "1 tick", "2 ticks"; `many` for an irregular plural.
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view one, std::string_view many = {});
[[nodiscard]] std::string hex64(std::uint64_t value);

template <class Range, class Item>
[[nodiscard]] bool contains(const Range& range, const Item& item) {
  for (const auto& each : range) {
    if (each == item) return true;
  }
  return false;
}

}  // namespace sametick::harness
