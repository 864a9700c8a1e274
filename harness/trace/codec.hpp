// Reads and writes messages in the wire format of Protocol Buffers, as the .proto files specify them. We do
// not use that project's library, because two versions of it in one process crash, and a game may have its
// own.
//
// A type is a message if it has a function `void fields(Codec&, T&)` that lists its fields in ascending
// order. That one function serves both directions.
#pragma once

#include <bit>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "trace/wire.hpp"

namespace sametick::harness {

// Marks integers as fixed32 or fixed64. Otherwise unsigned ones are varints, and signed ones sint32 or
// sint64.
enum class Width : std::uint8_t { kVarint, kFixed };

// The bytes are no message of any type.
class Unparsable : public InputError {
 public:
  Unparsable() : InputError("a record cannot be parsed") {}
};

class Codec {
 public:
  explicit Codec(std::string& out) : out_(&out) {}
  // `memory` counts the bytes that the parsed message takes so far.
  Codec(std::string_view bytes, std::uint64_t& memory);

  [[nodiscard]] bool is_reading() const { return out_ == nullptr; }

  // A field that is zero or empty is not written, and an absent one is read as zero or empty.
  template <class T>
  void operator()(std::uint32_t number, T& value, Width width = Width::kVarint) {
    if (is_reading()) return take(last(number, kind_of<T>(width)).value_or(Entry{}), value);
    const std::size_t before = out_->size();
    if (!put(number, value, width)) out_->resize(before);
  }

  template <class T>
  void operator()(std::uint32_t number, std::optional<T>& value, Width width = Width::kVarint) {
    if (!is_reading()) return value ? void(put(number, *value, width)) : void();
    value.reset();
    if (const auto entry = last(number, kind_of<T>(width))) take(*entry, value.emplace());
  }

  template <class T>
  void operator()(std::uint32_t number, std::vector<T>& values, Width width = Width::kVarint) {
    if (is_reading()) return read_list(number, values, width);
    if constexpr (kIsNumber<T>) {
      std::string packed;
      for (const T value : values) put_number(packed, to_bits(value), kind_of<T>(width));
      (*this)(number, packed);
    } else {
      for (T& value : values) put(number, value, width);
    }
  }

  // As a list of pairs, which have `fields` of their own.
  template <class T>
  void operator()(std::uint32_t number, std::map<std::string, T>& values) {
    std::vector<std::pair<std::string, T>> pairs(values.begin(), values.end());
    (*this)(number, pairs);
    if (!is_reading()) return;
    values.clear();
    for (auto& [name, value] : pairs) values.insert_or_assign(std::move(name), std::move(value));
  }

 private:
  enum class Kind : std::uint8_t { kVarint = 0, kFixed64 = 1, kBytes = 2, kFixed32 = 5 };
  struct Entry {
    std::uint32_t number = 0;
    Kind kind = Kind::kVarint;
    std::uint64_t bits = 0;
    std::string_view bytes;
  };

  template <class T>
  static constexpr bool kIsNumber = std::is_arithmetic_v<T> || std::is_enum_v<T>;

  template <class T>
  static constexpr Kind kind_of(Width width) {
    if (!kIsNumber<T>) return Kind::kBytes;
    if (width == Width::kVarint && !std::is_same_v<T, double>) return Kind::kVarint;
    return sizeof(T) == 4 ? Kind::kFixed32 : Kind::kFixed64;
  }

  template <class T>
  static std::uint64_t to_bits(T value) {
    if constexpr (std::is_same_v<T, double>) {
      return std::bit_cast<std::uint64_t>(value);
    } else if constexpr (std::is_signed_v<T>) {
      const std::uint64_t doubled = static_cast<std::uint64_t>(value) << 1;
      return value < 0 ? ~doubled : doubled;
    } else {
      return static_cast<std::uint64_t>(value);
    }
  }

  // Returns whether the value is other than zero or empty.
  template <class T>
  bool put(std::uint32_t number, T& value, Width width) {
    append_varint(*out_, std::uint64_t{number} << 3 | static_cast<std::uint64_t>(kind_of<T>(width)));
    if constexpr (kIsNumber<T>) {
      put_number(*out_, to_bits(value), kind_of<T>(width));
      return to_bits(value) != 0;
    } else if constexpr (std::is_same_v<T, std::string>) {
      append_string(*out_, value);
      return !value.empty();
    } else {
      std::string body;
      Codec inner(body);
      fields(inner, value);
      append_string(*out_, body);
      return !body.empty();
    }
  }

  template <class T>
  void take(const Entry& entry, T& value) {
    if constexpr (std::is_same_v<T, double>) {
      value = std::bit_cast<double>(entry.bits);
    } else if constexpr (std::is_signed_v<T>) {
      value = static_cast<T>((entry.bits & 1) != 0 ? ~(entry.bits >> 1) : entry.bits >> 1);
    } else if constexpr (std::is_enum_v<T>) {
      // A number that is too large must not wrap round to a valid one.
      value = static_cast<T>(entry.bits >> (8 * sizeof(T) - 1) == 0 ? entry.bits : ~std::uint64_t{0});
    } else if constexpr (kIsNumber<T>) {
      value = static_cast<T>(entry.bits);
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = entry.bytes;
    } else {
      Codec inner(entry.bytes, *memory_);
      fields(inner, value);
    }
  }

  template <class T>
  void read_list(std::uint32_t number, std::vector<T>& values, Width width) {
    values.clear();
    const auto add = [&](const Entry& entry) {
      count_memory(2 * sizeof(T));  // A vector grows by doubling.
      take(entry, values.emplace_back());
    };
    const Kind kind = kind_of<T>(width);
    for (WireReader rest(bytes_); rest.left() > 0;) {
      const Entry entry = next_entry(rest);
      if (entry.number != number) continue;
      if (entry.kind == kind) add(entry);
      if (entry.kind == kind || entry.kind != Kind::kBytes) continue;
      for (WireReader packed(entry.bytes); packed.left() > 0;) add({.bits = next_number(packed, kind)});
    }
  }

  static void put_number(std::string& out, std::uint64_t bits, Kind kind);
  static std::uint64_t next_number(WireReader& reader, Kind kind);
  static Entry next_entry(WireReader& reader);
  [[nodiscard]] std::optional<Entry> last(std::uint32_t number, Kind kind) const;
  void count_memory(std::size_t bytes);

  std::string* out_ = nullptr;
  std::string_view bytes_;
  std::uint64_t* memory_ = nullptr;
};

template <class Message>
[[nodiscard]] std::string serialize(const Message& message) {
  std::string bytes;
  Codec codec(bytes);
  fields(codec, const_cast<Message&>(message));  // Writing changes nothing.
  return bytes;
}

// Returns false if the bytes are no message at all. If they are one, but break a rule of its type, it throws
// an InputError that gives the cause only. Unknown fields are skipped.
template <class Message>
[[nodiscard]] bool parse(std::string_view bytes, Message& message) {
  try {
    std::uint64_t memory = 0;
    Codec codec(bytes, memory);
    fields(codec, message);
    return true;
  } catch (const Unparsable&) {
    return false;
  }
}

}  // namespace sametick::harness
