// Parses results into a tree, with RapidJSON's reader. Its own tree (document.h) does not compile with
// Clang 19.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/error.hpp"

namespace sametick::harness {

// The text is JSON, but not of the shape that `verify --json` writes. The message does not name the file.
class NotAResult : public InputError {
 public:
  using InputError::InputError;
};

struct JsonValue {
  struct Member;
  using List = std::vector<JsonValue>;
  using Object = std::vector<Member>;

  template <class T>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<T>(value);
  }
  template <class T>
  [[nodiscard]] const T& as() const {
    return std::get<T>(value);
  }
  [[nodiscard]] bool is_list_of(std::size_t size) const;

  // Nothing unless this is a number.
  [[nodiscard]] std::optional<double> number() const;
  // Nothing unless this is a number that is written without a fraction or an exponent, and fits in T.
  template <class T>
  [[nodiscard]] std::optional<T> whole_number() const {
    if (is<std::uint64_t>() && std::in_range<T>(as<std::uint64_t>()))
      return static_cast<T>(as<std::uint64_t>());
    if (is<std::int64_t>() && std::in_range<T>(as<std::int64_t>())) return static_cast<T>(as<std::int64_t>());
    return std::nullopt;
  }

  // The last member of that name. Null if there is none, or if this is no object.
  [[nodiscard]] const JsonValue* find(std::string_view key) const;
  [[nodiscard]] bool contains(std::string_view key) const { return find(key) != nullptr; }

  std::variant<std::nullptr_t, bool, std::uint64_t, std::int64_t, double, std::string, List, Object> value;
};

struct JsonValue::Member {
  std::string key;
  JsonValue value;
};

// Parses what a JsonWriter of this process wrote, so it sets no limit, and strings may hold any bytes.
[[nodiscard]] JsonValue parse_own_json(std::string_view json);

// Parses a file. Each object in its top-level list `scenarios` is passed to `visit_scenario` instead of being
// kept, so that one at a time is in memory. Throws InputError if the file is not JSON, and NotAResult if it
// is past a limit.
[[nodiscard]] JsonValue read_result_json(const std::string& path,
                                         const std::function<void(const JsonValue&)>& visit_scenario);

}  // namespace sametick::harness
