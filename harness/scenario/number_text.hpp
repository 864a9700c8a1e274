// Reads numbers the same way in every locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "state/schema.hpp"

namespace sametick::harness {

// An exact decimal number, digits times ten to the exponent. It is normalised, so equal values have equal
// members.
struct Decimal {
  bool negative = false;
  std::string digits;  // No zero at either end; empty for zero.
  std::int64_t exponent = 0;

  // Without the sign, if it is whole and fits.
  [[nodiscard]] std::optional<std::uint64_t> magnitude() const;
  bool operator==(const Decimal&) const = default;
};

// "-1.50", "+.5", "1e-3".
[[nodiscard]] std::optional<Decimal> parse_decimal(std::string_view text);
// Digits, or hexadecimal ones after 0x.
[[nodiscard]] std::optional<std::uint64_t> parse_unsigned(std::string_view text);
// An id, or "17v2" for slot 17 in its generation 2.
[[nodiscard]] std::optional<std::uint64_t> parse_id(std::string_view text);
// An F32 or F64: a decimal, "0x1.8p1", "inf", "nan", or "nan(0x7fc00001)" for exact bits.
[[nodiscard]] std::optional<std::uint64_t> parse_float_bits(std::string_view text, Type type);
[[nodiscard]] std::optional<double> parse_double(std::string_view text);

// The widened item of an integer, BOOL or ID type, if the number fits it.
[[nodiscard]] std::optional<std::uint64_t> integer_bits(bool negative, std::uint64_t magnitude, Type type);
// Appends one little-endian item.
void append_item(std::string& items, Type type, std::uint64_t bits);
// Unlike casts, these two keep a NaN's bits.
[[nodiscard]] double widen_float(std::uint32_t bits);
[[nodiscard]] std::uint32_t narrow_float(double value);

[[nodiscard]] std::string bytes_as_hex(std::string_view bytes);
// Pairs of digits, with or without 0x and spaces.
[[nodiscard]] std::optional<std::string> bytes_from_hex(std::string_view text);
[[nodiscard]] std::string ascii_lower(std::string_view text);

}  // namespace sametick::harness
