// The values of a log stay text. Whether two are equal depends on those two, and never on other rows'
// numbers.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "state/state_diff.hpp"

namespace sametick::harness {

// What is wrong with one row. On a last line with no line end, it means that the log was cut off.
class BadRow : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A tick, or a time that stands for one.
struct Moment {
  Tick whole = 0;
  std::uint32_t nanos = 0;
  auto operator<=>(const Moment&) const = default;
  [[nodiscard]] double since(Moment earlier) const {
    return static_cast<double>(whole - earlier.whole) + (static_cast<double>(nanos) - earlier.nanos) / 1e9;
  }
  [[nodiscard]] std::string text() const;
};

// A whole number from 0; or with `may_be_time` also "0.25" or "00:01:30.5".
[[nodiscard]] std::optional<Moment> parse_moment(std::string_view text, bool may_be_time);
// Likewise, but throws BadRow.
[[nodiscard]] Moment read_moment(std::string_view text, bool may_be_time);

struct LogValue {
  enum Kind : std::uint8_t {
    kBare,          // A number, a truth value or a text.
    kDecimalComma,  // A number that was written with a comma, and here has a point.
    kString,        // In JSON's quotes, or text of a trace.
    kArray,         // Its items follow, in the same column.
    kComponent,     // Only says that the entity has this component.
  };
  std::string_view text;
  std::uint32_t column = 0;
  Kind kind = kBare;
};

// What is known of all the values in one column.
struct ValueRules {
  std::optional<Type> type;  // Of a trace's field.
  bool is_hash = false;
  bool may_be_decimal =
      false;  // One log has its hashes in decimal, and the other may have them in hexadecimal.
};

[[nodiscard]] bool same_value(const LogValue& a, const LogValue& b, const ValueRules& rules);
// Fills the two cells, and for floats their bits and distance.
void show_values(const LogValue& a, const LogValue& b, const ValueRules& rules, FieldDifference& difference);

// Truth values, NaN and infinity count as numbers.
[[nodiscard]] bool is_number(std::string_view text);
[[nodiscard]] std::optional<double> number_in(std::string_view text);
// The same value as JSON spells it, if it is a truth value or a finite number.
[[nodiscard]] std::optional<std::string> json_number(std::string_view text);

[[nodiscard]] std::string_view without_padding(std::string_view text);
// In backticks, and cut to a length that suits a message.
[[nodiscard]] std::string excerpt_of(std::string_view text);

}  // namespace sametick::harness
