#include "trace/logs/cell_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "scenario/utf8_source.hpp"

namespace sametick::harness {
namespace {

std::optional<bool> truth_of(std::string_view text) {
  if (text.size() != 4 && text.size() != 5) return std::nullopt;
  const std::string word = ascii_lower(text);
  return word == "true" || word == "false" ? std::optional(word == "true") : std::nullopt;
}

// With a decimal point for a decimal comma, a hyphen for a typographic minus, and inf for .NET's sign.
std::string number_spelling(const LogToken& token) {
  std::string text(without_padding(token.text));
  if (token.is_string) return text;
  if (text.starts_with("\u2212")) text.replace(0, 3, 1, '-');
  if (text.ends_with("\u221E")) text.replace(text.size() - 3, 3, "inf");
  if (const std::size_t comma = text.find(','); comma != std::string::npos) text[comma] = '.';
  return text;
}

std::optional<Decimal> exact_number(std::string_view text) {
  if (auto decimal = parse_decimal(text)) return decimal;
  if (const auto hex = parse_unsigned(text)) return parse_decimal(std::to_string(*hex));
  const auto truth = truth_of(text);
  return truth ? parse_decimal(*truth ? "1" : "0") : std::nullopt;
}

std::string exact_spelling(const Decimal& number) {
  constexpr std::int64_t kZerosMax = 40;
  std::string text = number.digits.empty() ? "0" : number.digits;
  if (std::abs(number.exponent) > kZerosMax) {
    text += fmt::format("e{}", number.exponent);
  } else if (number.exponent >= 0) {
    text.append(static_cast<std::size_t>(number.exponent), '0');
  } else {
    const auto decimals = static_cast<std::size_t>(-number.exponent);
    if (text.size() <= decimals) text.insert(0, decimals + 1 - text.size(), '0');
    text.insert(text.size() - decimals, 1, '.');
  }
  return number.negative ? '-' + text : text;
}

bool could_separate_thousands(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t comma = text.find(',');
  return comma >= 1 && comma <= 3 && text.size() == comma + 4 && text[0] != '0';
}

std::string spelled(const LogToken& token, Spelling spelling) {
  if (spelling == Spelling::kAsWritten) return token.text;
  if (spelling == Spelling::kHash) return plain_hash(token.text);
  const std::string text = number_spelling(token);
  const auto number = exact_number(text);
  return number ? exact_spelling(*number) : ascii_lower(text);
}

bool is_written_as(const Decimal& number, const std::string& text) {
  const auto written = parse_decimal(text);
  return written && written->digits == number.digits && written->exponent == number.exponent;
}

// Otherwise it has digits that its double would lose, as a fixed-point number may.
bool is_a_printed_double(const Decimal& number) {
  const auto bits = number.digits.size() > 17 ? std::nullopt : number.float_bits(Type::kF64);
  if (!bits) return false;
  const auto value = std::bit_cast<double>(*bits);
  return is_written_as(number, fmt::format("{}", value)) ||
         is_written_as(number, fmt::format("{:.{}g}", value, number.digits.size()));
}

std::optional<std::uint64_t> token_bits(const LogToken& token, Type type) {
  if (const auto plain = is_float(type) ? std::nullopt : parse_unsigned(token.text))
    return integer_bits(false, *plain, type);
  const std::string text = number_spelling(token);
  const auto number = exact_number(text);
  if (is_float(type)) return number ? number->float_bits(type) : parse_float_bits(text, type);
  const auto magnitude = number ? number->magnitude() : std::nullopt;
  return magnitude ? integer_bits(number->negative, *magnitude, type) : std::nullopt;
}

}  // namespace

void NumberNeeds::add(const Decimal& number, bool is_bare_digits) {
  const auto magnitude = number.magnitude();
  std::uint64_t& most = number.negative ? most_negative : most_positive;
  most = std::max(most, magnitude.value_or(0));
  not_whole = not_whole || !magnitude || (number.negative && number.digits.empty());
  has_point = has_point || !is_bare_digits;
  const std::int64_t order = static_cast<std::int64_t>(number.digits.size()) + number.exponent;
  beyond_double = beyond_double || (is_bare_digits && magnitude.value_or(UINT64_MAX) > 1ULL << 53) ||
                  ((number.digits.size() > 17 || std::abs(order) > 300) && !is_a_printed_double(number));
  if (number.digits.size() > 15) {
    ++long_numbers;
    if (!is_a_printed_double(number)) ++odd_long_numbers;
  }

  if (magnitude.value_or(UINT64_MAX) <= 1U << 24) return;
  // Six digits always come back from a float.
  const bool asks_shortest = shortest_floats && (number.digits.size() > 6 || std::abs(order) >= 30);
  if (!nine_digit_floats && !asks_shortest) return;
  const auto bits = number.float_bits(Type::kF32);
  const float value = std::bit_cast<float>(static_cast<std::uint32_t>(bits.value_or(0)));
  if (asks_shortest) shortest_floats = is_written_as(number, fmt::format("{}", value));
  nine_digit_floats =
      nine_digit_floats && is_written_as(number, fmt::format("{:.9g}", static_cast<double>(value)));
}

void NumberNeeds::add(const NumberNeeds& other) {
  most_positive = std::max(most_positive, other.most_positive);
  most_negative = std::max(most_negative, other.most_negative);
  not_whole = not_whole || other.not_whole;
  has_point = has_point || other.has_point;
  beyond_double = beyond_double || other.beyond_double;
  long_numbers += other.long_numbers;
  odd_long_numbers += other.odd_long_numbers;
  shortest_floats = shortest_floats && other.shortest_floats;
  nine_digit_floats = nine_digit_floats && other.nine_digit_floats;
}

bool NumberNeeds::fits(Type integer) const {
  return !not_whole && integer_bits(false, most_positive, integer) &&
         integer_bits(true, most_negative, integer);
}

Type NumberNeeds::type() const {
  if (!has_point || std::max(most_positive, most_negative) > 1ULL << 53) {
    if (fits(Type::kI64)) return Type::kI64;
    if (fits(Type::kU64)) return Type::kU64;
  }
  // Fast printers of doubles now and then choose another last digit. Fixed-point numbers often have one.
  if (beyond_double || odd_long_numbers * 50 > long_numbers) return Type::kText;
  return shortest_floats || nine_digit_floats ? Type::kF32 : Type::kF64;
}

ColumnValues::Kind ColumnValues::add_token(const LogToken& token, std::uint64_t line) {
  if (hex_width != SIZE_MAX) {
    const bool is_hex =
        !token.is_string && token.text.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
    hex_width = is_hex && (hex_width == 0 || hex_width == token.text.size()) ? token.text.size() : SIZE_MAX;
  }
  const std::string text = number_spelling(token);
  if (const auto number = exact_number(text)) {
    const bool is_truth = truth_of(text).has_value();
    numbers.add(*number, is_truth || text.find_first_of(".eE") == std::string::npos || parse_unsigned(text));
    if (token.is_string) return is_truth ? kText : kQuotedNumber;
    if (token.text.find(',') != std::string::npos) {
      decimal_comma.note(line, token.text);
      comma_is_certain = comma_is_certain || !could_separate_thousands(token.text);
    } else if (text.find('.') != std::string::npos) {
      decimal_point.note(line, token.text);
    }
    return is_truth ? kTruth : kNumber;
  }
  const auto bits = parse_float_bits(text, Type::kF64);
  if (!bits) return kText;
  const auto single = parse_float_bits(text, Type::kF32);
  const bool is_single =
      single && std::bit_cast<std::uint64_t>(widen_float(static_cast<std::uint32_t>(*single))) == *bits;
  numbers.add({.not_whole = true, .shortest_floats = is_single, .nine_digit_floats = is_single});
  return token.is_string ? kQuotedNumber : kNumber;
}

void ColumnValues::add(const LogCell& cell, std::span<const LogToken> tokens, std::uint64_t line) {
  ++cells;
  shortest = std::min(shortest, tokens.size());
  longest = std::max(longest, tokens.size());
  first[cell.is_array ? kArray : kSingle].note(line,
                                               cell.is_array ? std::string_view("[...]") : tokens[0].text);
  for (const LogToken& token : tokens) first[add_token(token, line)].note(line, token.text);
}

void cell_items(const LogCell& cell, std::span<const LogToken> tokens, Type type, Spelling spelling,
                std::string& items) {
  items.clear();
  if (type == Type::kText && cell.is_array) {
    for (const LogToken& token : tokens) {
      (items += items.empty() ? "[" : ", ") +=
          spelling == Spelling::kNumber ? spelled(token, spelling) : double_quoted(token.text);
    }
    items += items.empty() ? "[]" : "]";
    return;
  }
  for (const LogToken& token : tokens) {
    if (type == Type::kText) {
      items = spelled(token, spelling);
    } else if (auto bytes = type == Type::kBytes ? bytes_from_hex(token.text) : std::nullopt) {
      items += *bytes;
    } else if (const auto bits = type == Type::kBytes ? std::nullopt : token_bits(token, type)) {
      append_item(items, type, *bits);
    } else {
      throw BadRow(fmt::format("{} does not fit its type, {}", excerpt_of(token.text), type_name(type)));
    }
  }
}

std::string plain_hash(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  while (text.size() > 1 && text[0] == '0') text.remove_prefix(1);
  return ascii_lower(text);
}

}  // namespace sametick::harness
