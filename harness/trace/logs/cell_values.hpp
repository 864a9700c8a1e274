// Finds the type that holds all of a column's values without making two of them equal, and converts them.
#pragma once

#include <array>
#include <span>
#include <string>

#include "scenario/number_text.hpp"
#include "trace/logs/rows.hpp"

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

// What the numbers of a column need of its type. Those of several logs can be joined.
struct NumberNeeds {
  std::uint64_t most_positive = 0;
  std::uint64_t most_negative = 0;
  bool not_whole = false;  // A fraction, -0, a NaN, or too large for 64 bits.
  bool has_point = false;
  bool beyond_double = false;
  std::uint64_t long_numbers = 0;      // Of 16 digits or more.
  std::uint64_t odd_long_numbers = 0;  // Those that are not the nearest way to write a double.
  // Each value is some F32 as it is written with the fewest digits, or with nine.
  bool shortest_floats = true;
  bool nine_digit_floats = true;

  void add(const Decimal& number, bool is_bare_digits);
  void add(const NumberNeeds& other);
  [[nodiscard]] bool fits(Type integer) const;
  // Text if no number type is exact.
  [[nodiscard]] Type type() const;
};

struct ColumnValues {
  enum Kind : std::uint8_t { kNumber, kTruth, kText, kQuotedNumber, kArray, kSingle, kKinds };
  std::array<Sighting, kKinds> first;
  NumberNeeds numbers;
  std::uint64_t cells = 0;
  std::size_t shortest = SIZE_MAX;  // Of its arrays.
  std::size_t longest = 0;
  std::size_t hex_width = 0;  // Of every value, if all are bare hexadecimal; otherwise SIZE_MAX.
  Sighting decimal_point;
  Sighting decimal_comma;
  bool comma_is_certain = false;  // Some comma cannot have separated thousands.

  void add(const LogCell& cell, std::span<const LogToken> tokens, std::uint64_t line);

 private:
  Kind add_token(const LogToken& token, std::uint64_t line);
};

// How the cells of a TEXT field are brought to one spelling.
enum class Spelling : std::uint8_t { kAsWritten, kNumber, kHash };

// The little-endian items of a cell. Throws BadRow.
void cell_items(const LogCell& cell, std::span<const LogToken> tokens, Type type, Spelling spelling,
                std::string& items);

// In lower case, without 0x or leading zeros.
[[nodiscard]] std::string plain_hash(std::string_view text);

}  // namespace sametick::harness
