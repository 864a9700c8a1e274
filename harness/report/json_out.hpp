// Writes the keys that json_keys.hpp lists.
#pragma once

#include <type_traits>

#include "base/text.hpp"
#include "report/json_keys.hpp"
#include "report/json_writer.hpp"
#include "report/words.hpp"

namespace sametick::harness {

// Brief leaves out what only the HTML page shows, and all but the first differences.
enum class JsonDetail : std::uint8_t { kBrief, kFull };

class JsonOut {
 public:
  template <class T>
  using Ref = const T&;

  JsonOut(JsonWriter& json, JsonDetail detail) : json_(json), detail_(detail) {}

  template <class T>
  void operator()(std::string_view key, const T& value) {
    if (!is_blank(value)) always(key, value);
  }
  template <class T>
  void always(std::string_view key, const T& value) {
    json_.key(key);
    put(value);
  }
  template <class T>
  void extra(std::string_view key, const T& value) {
    if (detail_ == JsonDetail::kFull) (*this)(key, value);
  }
  void status(Status status);
  void kind(const Phase& phase) { json_.key("kind").text(phase_kind(phase)); }
  void cell(std::string_view key, std::string_view bits_key, const std::optional<Cell>& cell);
  // As one string.
  void lines(std::string_view key, const std::vector<std::string>& lines) { (*this)(key, join(lines, "\n")); }
  // Also repeats the first difference's keys in the object around it.
  void first_of(std::string_view key, const std::vector<FieldDifference>& differences);

  void put(const std::string& text) { json_.text(text); }
  void put(Verdict verdict) { json_.text(verdict_word(verdict)); }
  void put(CheckId check) { json_.text(check_name(check)); }
  void put(Hook hook) { json_.text(hook_name(hook)); }
  void put(const PositionFrame::Point& point);
  template <class T>
  void put(const AsText<T>& text) {
    const std::uint64_t number = *std::optional<std::uint64_t>(text.number);
    json_.text(text.base == 16 ? hex64(number) : std::to_string(number));
  }
  template <class T>
  void put(const std::optional<T>& value) {
    put(*value);
  }
  template <class A, class B>
  void put(const std::pair<A, B>& pair) {
    json_.begin_array();
    put(pair.first);
    put(pair.second);
    json_.end_array();
  }
  template <class T>
  void put(const std::vector<T>& items) {
    json_.begin_array();
    for (const T& item : items) put(item);
    json_.end_array();
  }
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      json_.boolean(value);
    } else if constexpr (HasWords<T>) {
      json_.text(word_for(value));
    } else if constexpr (std::is_unsigned_v<T>) {
      json_.number(value);
    } else if constexpr (std::is_arithmetic_v<T>) {
      json_.real(value);
    } else {
      json_.begin_object();
      list_keys(*this, value);
      json_.end_object();
    }
  }

 private:
  template <class T>
  static bool is_blank(const T& value) {
    if constexpr (requires { value.base; }) {
      return !value.number;
    } else if constexpr (requires { value.empty(); }) {
      return value.empty();
    } else if constexpr (std::is_same_v<T, Hook> || std::is_same_v<T, Pass>) {
      return value == T{};
    } else {
      return !value;
    }
  }

  JsonWriter& json_;
  JsonDetail detail_;
};

}  // namespace sametick::harness
