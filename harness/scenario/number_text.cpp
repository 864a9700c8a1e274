#include "scenario/number_text.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>

namespace sametick::harness {
namespace {

std::optional<std::uint64_t> digits_in_base(std::string_view text, int base) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::optional<std::int64_t> read_exponent(std::string_view text) {
  const bool negative = take_sign(text);
  const auto size = digits_in_base(text, 10);
  if (!size || *size > 999'999'999) return std::nullopt;
  return negative ? -static_cast<std::int64_t>(*size) : static_cast<std::int64_t>(*size);
}

// None for a number that is too large for the type.
template <class Float, class Bits>
std::optional<std::uint64_t> nearest_bits(std::string_view text) {
  Float value = 0;
  const char* end = text.data() + text.size();
  const bool is_read = !text.empty() && fast_float::from_chars(text.data(), end, value).ptr == end;
  return is_read && std::isfinite(value) ? std::optional<std::uint64_t>(std::bit_cast<Bits>(value))
                                         : std::nullopt;
}

// fast_float reads no hexadecimal, so strtod does. The point is removed first, because it is the only thing
// that strtod reads differently in another locale.
std::optional<std::uint64_t> hex_float_bits(std::string text, Type type) {
  const std::size_t p = text.find('p');
  auto exponent = p == std::string::npos ? std::nullopt : read_exponent(std::string_view(text).substr(p + 1));
  if (!exponent) return std::nullopt;
  text.resize(p);
  if (const std::size_t point = text.find('.'); point != std::string::npos) {
    text.erase(point, 1);
    *exponent -= 4 * static_cast<std::int64_t>(text.size() - point);
  }
  if (text.find_first_not_of("0123456789abcdef", 2) != std::string::npos) return std::nullopt;
  text += 'p' + std::to_string(*exponent);
  const float single = std::strtof(text.c_str(), nullptr);
  const double wide = std::strtod(text.c_str(), nullptr);
  if (text[2] == 'p' || !std::isfinite(type == Type::kF32 ? single : wide)) return std::nullopt;
  return type == Type::kF32 ? std::bit_cast<std::uint32_t>(single) : std::bit_cast<std::uint64_t>(wide);
}

}  // namespace

std::optional<std::uint64_t> Decimal::magnitude() const {
  if (digits.empty()) return 0;
  auto value = exponent < 0 ? std::nullopt : digits_in_base(digits, 10);
  for (std::int64_t i = 0; value && i < exponent; ++i) {
    if (*value > UINT64_MAX / 10) return std::nullopt;
    *value *= 10;
  }
  return value;
}

std::optional<Decimal> parse_decimal(std::string_view text) {
  Decimal number;
  number.negative = take_sign(text);
  bool any_digit = false;
  bool after_point = false;
  for (; !text.empty() && text[0] != 'e' && text[0] != 'E'; text.remove_prefix(1)) {
    if (text[0] == '.' && !after_point) {
      after_point = true;
      continue;
    }
    if (text[0] < '0' || text[0] > '9') return std::nullopt;
    any_digit = true;
    if (text[0] != '0' || !number.digits.empty()) number.digits += text[0];
    if (after_point) --number.exponent;
  }
  const auto exponent = text.empty() ? std::optional<std::int64_t>(0) : read_exponent(text.substr(1));
  if (!any_digit || !exponent) return std::nullopt;
  for (; number.digits.ends_with('0'); ++number.exponent) number.digits.pop_back();
  number.exponent = number.digits.empty() ? 0 : number.exponent + *exponent;
  return number;
}

std::optional<std::uint64_t> parse_unsigned(std::string_view text) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  return is_hex ? digits_in_base(text.substr(2), 16) : digits_in_base(text, 10);
}

std::optional<std::uint64_t> parse_id(std::string_view text) {
  const std::size_t v = text.find('v');
  if (v == std::string_view::npos) return parse_unsigned(text);
  const auto slot = digits_in_base(text.substr(0, v), 10);
  const auto generation = digits_in_base(text.substr(v + 1), 10);
  if (!slot || !generation || *slot > UINT32_MAX || *generation > UINT32_MAX) return std::nullopt;
  return *generation << 32 | *slot;
}

std::optional<std::uint64_t> parse_float_bits(std::string_view text, Type type) {
  const bool single = type == Type::kF32;
  const std::string_view decimal = text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  if (const auto bits =
          single ? nearest_bits<float, std::uint32_t>(decimal) : nearest_bits<double, std::uint64_t>(decimal))
    return bits;
  const std::uint64_t sign_bit = single ? 1ULL << 31 : 1ULL << 63;
  const std::uint64_t infinity = single ? 0x7F800000 : 0x7FF0000000000000;
  const std::uint64_t quiet_nan = single ? 0x7FC00000 : 0x7FF8000000000000;
  const std::uint64_t sign = take_sign(text) ? sign_bit : 0;
  const std::string word = ascii_lower(text);
  if (word == "inf" || word == "infinity") return sign | infinity;
  if (word == "nan" || word == "nan(ind)") return sign | quiet_nan;
  if (word.starts_with("nan(0x") && word.ends_with(')')) {
    auto bits = digits_in_base(std::string_view(word).substr(6, word.size() - 7), 16);
    if (!bits || (single && *bits > UINT32_MAX)) return std::nullopt;
    if (!single && *bits <= UINT32_MAX) {
      bits = std::bit_cast<std::uint64_t>(widen_float(static_cast<std::uint32_t>(*bits)));
    }
    return (*bits & ~sign_bit) > infinity ? std::optional(sign | *bits) : std::nullopt;
  }
  const auto bits = word.starts_with("0x") ? hex_float_bits(word, type) : std::nullopt;
  return bits ? std::optional(sign | *bits) : std::nullopt;
}

std::optional<double> parse_double(std::string_view text) {
  const auto bits = parse_float_bits(text, Type::kF64);
  return bits ? std::optional(std::bit_cast<double>(*bits)) : std::nullopt;
}

std::optional<std::uint64_t> integer_bits(bool negative, std::uint64_t magnitude, Type type) {
  const std::uint64_t all = type == Type::kBool ? 1 : UINT64_MAX >> (64 - 8 * item_bytes(type));
  const std::uint64_t most = is_signed(type) ? all / 2 + (negative ? 1 : 0) : negative ? 0 : all;
  if (magnitude > most) return std::nullopt;
  return negative ? 0 - magnitude : magnitude;
}

void append_item(std::string& items, Type type, std::uint64_t bits) {
  for (std::size_t left = item_bytes(type); left > 0; --left, bits >>= 8) items += static_cast<char>(bits);
}

double widen_float(std::uint32_t bits) {
  if ((bits & 0x7FFFFFFF) <= 0x7F800000) return std::bit_cast<float>(bits);
  const std::uint64_t wide = bits;
  return std::bit_cast<double>(wide >> 31 << 63 | 0x7FF0000000000000 | (wide & 0x7FFFFF) << 29);
}

std::uint32_t narrow_float(double value) {
  if (!std::isnan(value)) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const std::uint64_t payload = bits >> 29 & 0x7FFFFF;
  return static_cast<std::uint32_t>(bits >> 63 << 31 | 0x7F800000 | (payload == 0 ? 0x400000 : payload));
}

std::string bytes_as_hex(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  for (const char byte : bytes) (text += kDigits[byte >> 4 & 15]) += kDigits[byte & 15];
  return text;
}

std::optional<std::string> bytes_from_hex(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  std::string bytes;
  while (!text.empty()) {
    if (text[0] == ' ' || text[0] == '\n') {
      text.remove_prefix(1);
      continue;
    }
    const auto byte = text.size() < 2 ? std::nullopt : digits_in_base(text.substr(0, 2), 16);
    if (!byte) return std::nullopt;
    bytes += static_cast<char>(*byte);
    text.remove_prefix(2);
  }
  return bytes;
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

}  // namespace sametick::harness
