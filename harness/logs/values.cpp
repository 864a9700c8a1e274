#include "logs/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scenario/number_text.hpp"
#include "state/value_diff.hpp"

namespace sametick::harness {
namespace {

// In decimal if it was a truth value or hexadecimal, with a hyphen for a typographic minus, and with inf for
// the sign that .NET prints.
std::string plain_number(std::string_view text) {
  std::string plain = ascii_lower(text);
  if (plain == "true" || plain == "false") return plain == "true" ? "1" : "0";
  if (const auto whole = parse_unsigned(plain)) return std::to_string(*whole);
  if (plain.starts_with("\u2212")) plain.replace(0, 3, 1, '-');
  if (plain.ends_with("\u221E")) plain.replace(plain.size() - 3, 3, "inf");
  return plain;
}

bool is_integer(std::string_view plain) { return plain.find_first_not_of("+-0123456789") == plain.npos; }

// The bits of the float or double that prints as this number. A fixed-point number may have digits that its
// nearest double would lose, and then there is none.
std::optional<std::uint64_t> printed_bits(const std::string& plain, Type type) {
  const auto bits = parse_float_bits(plain, type);
  const auto number = parse_decimal(plain);
  if (!bits || !number) return bits;
  const std::size_t digits = type == Type::kF32 ? 9 : std::min<std::size_t>(number->digits.size(), 17);
  const bool prints_so = parse_decimal(item_text(type, *bits)) == number ||
                         parse_decimal(fmt::format("{:.{}g}", item_number(type, *bits), digits)) == number;
  return prints_so ? bits : std::nullopt;
}

// In lower case, without 0x or leading zeros.
std::string plain_hash(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  while (text.size() > 1 && text[0] == '0') text.remove_prefix(1);
  return ascii_lower(text);
}

bool is_decimal_of(std::string_view decimal, std::string_view hexadecimal) {
  const bool is_negative = decimal.starts_with('-');
  const auto size = parse_unsigned(decimal.substr(is_negative ? 1 : 0));
  const auto bits = parse_unsigned("0x" + plain_hash(hexadecimal));
  if (!size || !bits) return false;
  return is_negative ? *bits + *size == 0 || *bits + *size == 1ULL << 32 : *bits == *size;
}

}  // namespace

std::string Moment::text() const {
  if (nanos == 0) return std::to_string(whole);
  const std::string text = fmt::format("{}.{:09}", whole, nanos);
  return text.substr(0, text.find_last_not_of('0') + 1);
}

std::optional<Moment> parse_moment(std::string_view text, bool may_be_time) {
  if (const auto tick = parse_unsigned(text)) return Moment{*tick};
  // "1.000" is one to some people, and a thousand to others.
  if (!may_be_time && text.size() > 4 && text[text.size() - 4] == '.') return std::nullopt;
  Tick minutes = 0;
  for (std::size_t colon = 0; may_be_time && (colon = text.find(':')) != text.npos;) {
    const auto more = parse_unsigned(text.substr(0, colon));
    if (!more) return std::nullopt;
    minutes = minutes * 60 + *more;
    text.remove_prefix(colon + 1);
  }
  std::string pointed(text);
  if (may_be_time) std::ranges::replace(pointed, ',', '.');
  const auto number = parse_decimal(pointed);
  if (!number || number->negative) return std::nullopt;
  if (const auto whole = number->magnitude()) return Moment{minutes * 60 + *whole};
  const double seconds = parse_double(pointed).value_or(INFINITY);
  if (!may_be_time || seconds >= 0x1p53) return std::nullopt;
  const auto nanos = static_cast<std::uint32_t>(std::lround((seconds - std::floor(seconds)) * 1e9));
  return Moment{minutes * 60 + static_cast<Tick>(seconds) + nanos / 1'000'000'000, nanos % 1'000'000'000};
}

Moment read_moment(std::string_view text, bool may_be_time) {
  if (const auto moment = parse_moment(text, may_be_time)) return *moment;
  if (text.empty()) throw BadRow("the row has no tick");
  throw BadRow(fmt::format("the tick {} is not a plain whole number from 0{}", excerpt_of(text),
                           may_be_time ? ", nor a time"
                           : parse_moment(text, true)
                               ? "; if it is a time, name its column with --tick-column"
                               : ""));
}

bool same_value(const LogValue& a, const LogValue& b, const ValueRules& rules) {
  if (a.text == b.text) return true;
  if (rules.type == Type::kBytes)
    return bytes_from_hex(a.text) && bytes_from_hex(a.text) == bytes_from_hex(b.text);
  if (rules.is_hash && !rules.type) {
    return plain_hash(a.text) == plain_hash(b.text) ||
           (rules.may_be_decimal && (is_decimal_of(a.text, b.text) || is_decimal_of(b.text, a.text)));
  }
  if (rules.type ? rules.type == Type::kText : a.kind == LogValue::kString && b.kind == a.kind) return false;
  const std::string x = plain_number(a.text);
  const std::string y = plain_number(b.text);
  if (rules.type && is_float(*rules.type)) {
    const auto bits = parse_float_bits(x, *rules.type);
    return bits && bits == parse_float_bits(y, *rules.type);
  }
  if (const auto exact = parse_decimal(x); exact && exact == parse_decimal(y)) return true;
  const auto bits = parse_float_bits(x, Type::kF64);
  if (!bits || bits != parse_float_bits(y, Type::kF64) || rules.type || (is_integer(x) && is_integer(y)))
    return false;
  return printed_bits(x, Type::kF64) && printed_bits(y, Type::kF64);
}

void show_values(const LogValue& a, const LogValue& b, const ValueRules& rules, FieldDifference& difference) {
  const FieldItems text_a{Type::kText, a.text};
  const FieldItems text_b{Type::kText, b.text};
  const std::size_t byte = first_differing_byte(text_a, text_b).value_or(0);
  difference.a = string_cell(text_a, byte);
  difference.b = string_cell(text_b, byte);
  const std::string x = plain_number(a.text);
  const std::string y = plain_number(b.text);
  const bool are_strings = a.kind == LogValue::kString && b.kind == a.kind;
  if (!rules.type && (rules.is_hash || are_strings || (is_integer(x) && is_integer(y)))) return;
  for (const Type type : {Type::kF32, Type::kF64}) {
    const auto bits_a = rules.type ? parse_float_bits(x, type) : printed_bits(x, type);
    const auto bits_b = rules.type ? parse_float_bits(y, type) : printed_bits(y, type);
    if (type != rules.type.value_or(type) || !bits_a || !bits_b || bits_a == bits_b) continue;
    std::string items_a;
    std::string items_b;
    append_item(items_a, type, *bits_a);
    append_item(items_b, type, *bits_b);
    difference.a.bits = item_cell({type, items_a}, 0).bits;
    difference.b.bits = item_cell({type, items_b}, 0).bits;
    difference.ulps = item_ulps({type, items_a}, {type, items_b}, 0);
    return;
  }
}

bool is_number(std::string_view text) { return number_in(text) || parse_decimal(text); }

std::optional<double> number_in(std::string_view text) { return parse_double(plain_number(text)); }

std::optional<std::string> json_number(std::string_view text) {
  const std::string plain = plain_number(text);
  if (std::string word = ascii_lower(text); word == "true" || word == "false") return word;
  const auto number = parse_decimal(plain);
  const auto bits = printed_bits(plain, Type::kF64);
  if (!number || !parse_double(plain)) return std::nullopt;
  const std::string sign = number->negative ? "-" : "";
  if (is_integer(plain) && number->magnitude()) return sign + std::to_string(*number->magnitude());
  return bits ? item_text(Type::kF64, *bits) : fmt::format("{}{}e{}", sign, number->digits, number->exponent);
}

std::string_view without_padding(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && (is_space(text[0]) || (text[0] == '\xC2' && text.starts_with(kNoBreakSpace))))
    text.remove_prefix(is_space(text[0]) ? 1 : 2);
  while (!text.empty() && (is_space(text.back()) || (text.back() == '\xA0' && text.ends_with(kNoBreakSpace))))
    text.remove_suffix(is_space(text.back()) ? 1 : 2);
  return text;
}

std::string excerpt_of(std::string_view text) {
  constexpr std::size_t kShown = 80;
  return fmt::format("`{}{}`", text.substr(0, kShown), text.size() > kShown ? "..." : "");
}

}  // namespace sametick::harness
