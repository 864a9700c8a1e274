#pragma once

#include <string>

#include "logs/values.hpp"

namespace sametick::harness {

// Where something was first seen; line 0 for never.
struct Sighting {
  std::uint64_t line = 0;
  std::string text;
  void note(std::uint64_t at, std::string_view value) {
    if (line == 0) *this = {at, std::string(value.substr(0, 100))};
  }
  explicit operator bool() const { return line != 0; }
};

// What one log has in one column.
struct ColumnUse {
  // Returns whether the value looks like a hash.
  bool add(const LogValue& value, std::uint64_t line);
  // Whether the column holds hashes, whatever its name. Counts are too small for that, and times only rise.
  [[nodiscard]] bool holds_hashes() const;
  // Values such as 12345678 and 1234e567 are no numbers among those such as 00abcdef.
  [[nodiscard]] bool is_all_hexadecimal() const { return has_letters && !has_non_hex && shortest >= 8; }

  std::uint64_t values = 0;
  std::uint64_t rows = 0;
  std::uint64_t records = 0;
  std::uint64_t latest_row = 0;
  std::uint64_t latest_record = 0;
  bool is_global = false;
  bool is_array = false;
  bool has_fraction = false;
  bool has_letters = false;
  bool has_non_hex = false;
  bool has_strings = false;
  bool comma_is_certain = false;  // Some comma cannot have separated thousands.
  std::size_t shortest = SIZE_MAX;
  std::size_t longest = 0;
  Sighting number;
  Sighting text;
  Sighting decimal_point;
  Sighting decimal_comma;

 private:
  void add_whole(std::string_view digits);
  std::uint64_t hex_hashes_ = 0;
  std::uint64_t long_wholes_ = 0;
  std::uint64_t leaps_ = 0;
  std::uint64_t falls_ = 0;
  std::uint64_t rises_ = 0;
  double latest_whole_ = 0;
};

}  // namespace sametick::harness
