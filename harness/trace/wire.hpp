// The numbers and strings inside a chunk's blocks.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "state/page.hpp"

namespace sametick::harness {

inline void append_varint(std::string& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
  out += static_cast<char>(value);
}

inline void append_string(std::string& out, std::string_view bytes) {
  append_varint(out, bytes.size());
  out += bytes;
}

template <class T>
void append_fixed(std::string& out, const T& value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// These throw an InputError that gives the cause only.
[[noreturn]] void malformed(const char* cause);
void check_limit(std::uint64_t count, std::uint64_t limit, const char* things);

class WireReader {
 public:
  WireReader() = default;
  explicit WireReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::size_t left() const { return rest_.size(); }
  [[nodiscard]] std::string_view peek(std::size_t most) const { return rest_.substr(0, most); }
  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) malformed("a chunk ends in the middle of a tick");
    const std::string_view bytes(rest_.data(), size);
    rest_.remove_prefix(size);
    return bytes;
  }
  template <class T>
  T fixed() {
    return load<T>(take(sizeof(T)).data());
  }
  std::uint64_t varint();
  // A number that must be below `end`, such as an index.
  std::uint32_t index(std::uint64_t end, const char* cause);
  std::string_view string() { return take(varint()); }

 private:
  std::string_view rest_;
};

}  // namespace sametick::harness
