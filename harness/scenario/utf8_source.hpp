#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace sametick::harness {

// Text however it was saved (UTF-8 or UTF-16, with or without a BOM; LF, CRLF or CR), as UTF-8 with LF.
// Bytes that are not valid in their encoding come out as invalid UTF-8.
class Utf8Source {
 public:
  Utf8Source(ByteSource& source, std::string name) : source_(source), name_(std::move(name)) {}
  // Appends some more text; false at the end.
  bool read_more(std::string& text);
  // Whether the bytes ended in the middle of a UTF-16 character.
  [[nodiscard]] bool was_cut() const { return !pending_.empty(); }

 private:
  enum class Encoding : std::uint8_t { kUnknown, kUtf8, kUtf16Little, kUtf16Big };
  void detect_encoding();
  std::string decode_utf16();

  ByteSource& source_;
  std::string name_;
  Encoding encoding_ = Encoding::kUnknown;
  std::string pending_;
  std::size_t returns_ = 0;  // Carriage returns whose meaning depends on what follows.
};

void append_utf8(std::string& text, char32_t code_point);
// The length of the longest beginning that is valid UTF-8.
[[nodiscard]] std::size_t valid_utf8_bytes(std::string_view text);
// In double quotes, with the escapes that TOML and JSON share.
[[nodiscard]] std::string double_quoted(std::string_view utf8);

}  // namespace sametick::harness
