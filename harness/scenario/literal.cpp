#include "scenario/literal.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "base/text.hpp"
#include "scenario/number_text.hpp"
#include "state/names.hpp"
#include "state/snapshot.hpp"

namespace sametick::harness {
namespace {

std::optional<std::uint64_t> whole_number_bits(const Literal& value, Type type) {
  if (const auto* number = std::get_if<std::int64_t>(&value)) {
    const auto bits = static_cast<std::uint64_t>(*number);
    return integer_bits(*number < 0, *number < 0 ? 0 - bits : bits, type);
  }
  if (const auto* number = std::get_if<std::uint64_t>(&value)) return integer_bits(false, *number, type);
  if (const auto* number = std::get_if<double>(&value)) {
    // From 2^53 on, the number that was typed may have been rounded.
    if (std::trunc(*number) != *number || std::abs(*number) >= 0x1p53) return std::nullopt;
    return integer_bits(*number < 0, static_cast<std::uint64_t>(std::abs(*number)), type);
  }
  const auto& text = std::get<std::string>(value);
  if (const auto number = type == Type::kId ? parse_id(text) : parse_unsigned(text)) {
    return integer_bits(false, *number, type);
  }
  const auto decimal = parse_decimal(text);
  const auto magnitude = decimal ? decimal->magnitude() : std::nullopt;
  return magnitude ? integer_bits(decimal->negative, *magnitude, type) : std::nullopt;
}

std::optional<std::uint64_t> real_number_bits(const Literal& value, Type type) {
  const auto* number = std::get_if<double>(&value);
  if (number == nullptr) return parse_float_bits(literal_text(value), type);
  constexpr double kRoundsToInfinity = 0x1.ffffffp127;
  if (type == Type::kF32 && std::isfinite(*number) && std::abs(*number) >= kRoundsToInfinity) {
    return std::nullopt;
  }
  return literal_bits(value, type);
}

std::string float_toml(double value, Type type) {
  const std::uint64_t bits = literal_bits(value, type);
  std::string text = item_text(type, bits);
  if (std::isnan(value)) return bits == parse_float_bits("nan", type) ? "nan" : double_quoted(text);
  // TOML reads a double first, and rounding twice may give the neighbouring float.
  const auto as_double = parse_double(text);
  return as_double && literal_bits(*as_double, type) == bits ? text : double_quoted(text);
}

}  // namespace

std::string literal_text(const Literal& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  if (const auto* number = std::get_if<std::int64_t>(&value)) return std::to_string(*number);
  if (const auto* number = std::get_if<std::uint64_t>(&value)) return std::to_string(*number);
  return item_text(Type::kF64, std::bit_cast<std::uint64_t>(std::get<double>(value)));
}

std::optional<Literal> number_as(const Literal& value, Type type) {
  if (std::holds_alternative<bool>(value)) return type == Type::kBool ? std::optional(value) : std::nullopt;
  const auto bits = is_float(type) ? real_number_bits(value, type) : whole_number_bits(value, type);
  return bits ? std::optional(literal_of(type, *bits)) : std::nullopt;
}

std::optional<Literal> param_as(const ParamValue& given, const Literal& fallback) {
  const auto* text = std::get_if<std::string>(&given.value);
  if (std::holds_alternative<std::string>(fallback)) {
    return text != nullptr ? std::optional(given.value) : std::nullopt;
  }
  if (std::holds_alternative<bool>(fallback)) {
    const std::string word = text != nullptr && given.line.number == 0 ? ascii_lower(*text) : "";
    if (word == "true" || word == "false") return Literal(word == "true");
    return number_as(given.value, Type::kBool);
  }
  return number_as(given.value, std::holds_alternative<double>(fallback) ? Type::kF64 : Type::kI64);
}

std::uint64_t literal_bits(const Literal& value, Type type) {
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? 1 : 0;
  if (const auto* number = std::get_if<std::int64_t>(&value)) return static_cast<std::uint64_t>(*number);
  if (const auto* number = std::get_if<double>(&value)) {
    return type == Type::kF32 ? narrow_float(*number) : std::bit_cast<std::uint64_t>(*number);
  }
  return std::get<std::uint64_t>(value);
}

std::string literal_bytes(const Literal& value, Type type) {
  if (is_string(type)) return std::get<std::string>(value);
  std::string bytes;
  append_item(bytes, type, literal_bits(value, type));
  return bytes;
}

Literal literal_of(Type type, std::uint64_t bits) {
  if (type == Type::kBool) return bits != 0;
  if (type == Type::kF32) return widen_float(static_cast<std::uint32_t>(bits));
  if (type == Type::kF64) return std::bit_cast<double>(bits);
  if (is_signed(type)) return static_cast<std::int64_t>(bits);
  return bits;
}

bool same_literal(const Literal& a, const Literal& b) {
  if (!std::holds_alternative<double>(a) || !std::holds_alternative<double>(b)) return a == b;
  return literal_bits(a, Type::kF64) == literal_bits(b, Type::kF64);
}

std::string literal_toml(const Literal& value, Type type) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    return double_quoted(type == Type::kBytes ? bytes_as_hex(*text) : *text);
  }
  if (const auto* number = std::get_if<double>(&value)) {
    return float_toml(*number, type == Type::kF32 ? type : Type::kF64);
  }
  const auto* number = std::get_if<std::uint64_t>(&value);
  return number != nullptr && *number > INT64_MAX ? fmt::format("\"0x{:X}\"", *number) : literal_text(value);
}

std::string item_toml(const Literal& value, const Field& field) {
  const std::string name =
      std::holds_alternative<std::string>(value) ? "" : value_name(field, literal_bits(value, field.type));
  return name.empty() ? literal_toml(value, field.type) : double_quoted(name);
}

}  // namespace sametick::harness
