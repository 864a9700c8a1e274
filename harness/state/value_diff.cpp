#include "state/value_diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "state/names.hpp"

namespace sametick::harness {
namespace {

// An integer of any type. Zero is not negative, so -0.0 equals no integer.
struct Whole {
  bool negative;
  std::uint64_t size;
  bool operator==(const Whole&) const = default;
};

std::optional<Whole> whole_of(Type type, std::uint64_t bits) {
  if (!is_float(type)) {
    const bool negative = is_signed(type) && static_cast<std::int64_t>(bits) < 0;
    return Whole{negative, negative ? 0 - bits : bits};
  }
  const double number = item_number(type, bits);
  if (!(std::fabs(number) < 0x1p64) || std::trunc(number) != number) return std::nullopt;
  return Whole{std::signbit(number), static_cast<std::uint64_t>(std::fabs(number))};
}

std::string as_string(FieldItems items) {
  if (is_string(items.type)) return std::string(items.bytes);
  std::string text;
  for (std::size_t i = 0; i < items.count(); ++i) {
    if (i != 0) text += ' ';
    text += item_text(items.type, items.bits(i));
  }
  return text;
}

}  // namespace

bool same_item(FieldItems a, FieldItems b, std::size_t index) {
  const std::uint64_t x = a.bits(index);
  const std::uint64_t y = b.bits(index);
  if (a.type == b.type) return x == y;
  if (is_float(a.type) && is_float(b.type)) {
    return std::bit_cast<std::uint64_t>(item_number(a.type, x)) ==
           std::bit_cast<std::uint64_t>(item_number(b.type, y));
  }
  return whole_of(a.type, x) == whole_of(b.type, y);
}

Cell item_cell(FieldItems items, std::size_t index) {
  const std::uint64_t bits = items.bits(index);
  Cell cell{.text = reported_item(items.type, bits)};
  if (is_float(items.type)) cell.bits = fmt::format("0x{:0{}x}", bits, 2 * item_bytes(items.type));
  return cell;
}

std::optional<std::uint64_t> item_ulps(FieldItems a, FieldItems b, std::size_t index) {
  const std::uint64_t x = a.bits(index);
  const std::uint64_t y = b.bits(index);
  if (a.type != b.type || !is_float(a.type)) return std::nullopt;
  if (!std::isfinite(item_number(a.type, x)) || !std::isfinite(item_number(a.type, y))) return std::nullopt;
  const std::uint64_t sign = std::uint64_t{1} << (8 * item_bytes(a.type) - 1);
  if (((x ^ y) & sign) != 0) return (x & ~sign) + (y & ~sign);
  return std::max(x, y) - std::min(x, y);
}

std::optional<std::size_t> first_differing_byte(FieldItems a, FieldItems b) {
  const std::string x = as_string(a);
  const std::string y = as_string(b);
  if (x == y) return std::nullopt;
  return static_cast<std::size_t>(std::mismatch(x.begin(), x.end(), y.begin(), y.end()).first - x.begin());
}

Cell string_cell(FieldItems items, std::size_t around) {
  const std::string whole = as_string(items);
  const std::size_t width = items.type == Type::kBytes ? 32 : kTextBytesShown;
  const std::size_t start = around < width ? 0 : std::min(around - width / 4, whole.size());
  Cell cell;
  if (start != 0) cell.text = fmt::format("({} bytes)...", start);
  for (const char byte : std::string_view(whole).substr(start, width)) {
    cell.text += items.type == Type::kBytes ? fmt::format("{:02x}", static_cast<unsigned char>(byte))
                                            : std::string(1, byte);
  }
  if (start + width < whole.size()) cell.text += "...";
  return cell;
}

}  // namespace sametick::harness
