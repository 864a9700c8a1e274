#include "logs/column_use.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "scenario/number_text.hpp"

namespace sametick::harness {
namespace {

enum CharacterClass : std::uint8_t { kDigit = 1, kHexLetter = 2, kPoint = 4, kLetter = 8, kSymbol = 16 };

constexpr auto kCharacterClasses = [] {
  std::array<std::uint8_t, 256> classes{};
  classes.fill(kSymbol);
  for (std::size_t c = 'a'; c <= 'z'; ++c)
    classes[c] = classes[c - 'a' + 'A'] = c <= 'f' ? kHexLetter : kLetter;
  for (std::size_t c = '0'; c <= '9'; ++c) classes[c] = kDigit;
  classes['+'] = classes['/'] = classes['='] = kLetter;  // As in Base64.
  classes['.'] = kPoint;
  return classes;
}();

bool could_separate_thousands(std::string_view size) {
  const std::size_t mark = size.find('.');
  return mark >= 1 && mark <= 3 && size.size() == mark + 4 && size[0] != '0';
}

}  // namespace

bool ColumnUse::add(const LogValue& value, std::uint64_t line) {
  is_array |= value.kind == LogValue::kArray;
  if (value.kind >= LogValue::kArray) return false;
  ++values;
  shortest = std::min(shortest, value.text.size());
  longest = std::max(longest, value.text.size());
  const bool has_prefix = value.text.starts_with("0x") || value.text.starts_with("0X");
  const std::string_view size = value.text.substr(has_prefix ? 2 : value.text.starts_with('-') ? 1 : 0);
  unsigned classes = 0;
  for (const char c : size) classes |= kCharacterClasses[static_cast<unsigned char>(c)];

  const bool is_hex = classes != 0 && classes <= (kDigit | kHexLetter);
  has_non_hex |= !is_hex;
  has_letters |= (classes & kHexLetter) != 0 && !has_prefix;
  has_strings |= value.kind == LogValue::kString;
  has_fraction |= classes != kDigit;
  if (classes == kDigit && !has_prefix) add_whole(size);
  const bool is_plain_number =
      classes == kDigit || (classes == (kDigit | kPoint) && size.find('.') == size.rfind('.'));
  if (is_plain_number || ((!number || !text) && is_number(value.text))) {
    if (value.kind != LogValue::kString) number.note(line, value.text);
  } else if (!is_array && value.text != "{}") {
    text.note(line, value.text);
  }
  if (value.kind == LogValue::kDecimalComma) {
    decimal_comma.note(line, value.text);
    comma_is_certain = comma_is_certain || !could_separate_thousands(size);
  } else if (is_plain_number && classes != kDigit) {
    decimal_point.note(line, value.text);
  }
  const bool is_hash = is_hex ? has_prefix || size.size() >= (classes == (kDigit | kHexLetter)          ? 4
                                                              : classes == kHexLetter || size[0] == '0' ? 8
                                                                                                        : 21)
                              : classes == (kDigit | kHexLetter | kLetter) && size.size() >= 20;
  hex_hashes_ += is_hash ? 1 : 0;
  return is_hash;
}

void ColumnUse::add_whole(std::string_view digits) {
  constexpr std::size_t kDigitsOfAHash = 9;  // Nearly every number of 32 random bits has as many.
  if (digits.size() < kDigitsOfAHash) return;
  const double whole = parse_double(digits).value_or(0);
  if (long_wholes_++ > 0) {
    rises_ += whole > latest_whole_ ? 1 : 0;
    falls_ += whole < latest_whole_ ? 1 : 0;
    leaps_ += std::abs(whole - latest_whole_) > whole / 64 ? 1 : 0;
  }
  latest_whole_ = whole;
}

bool ColumnUse::holds_hashes() const {
  if (hex_hashes_ > 0 && 4 * hex_hashes_ >= values) return true;
  const bool only_rises = rises_ >= 5 && rises_ > 8 * falls_;
  return long_wholes_ > 0 && 2 * long_wholes_ >= values && 2 * leaps_ >= rises_ + falls_ && !only_rises;
}

}  // namespace sametick::harness
