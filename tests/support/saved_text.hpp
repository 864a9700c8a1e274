// One text, as editors and other systems save it.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace sametick::harness::test {

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

inline std::string as_utf16(std::string_view utf8, bool big_endian) {
  std::string bytes;
  const auto put = [&](unsigned unit) {
    (bytes += static_cast<char>(big_endian ? unit >> 8 : unit)) +=
        static_cast<char>(big_endian ? unit : unit >> 8);
  };
  for (std::size_t at = 0; at < utf8.size();) {
    unsigned point = static_cast<unsigned char>(utf8[at++]);
    int tails = point < 0x80 ? 0 : point < 0xE0 ? 1 : point < 0xF0 ? 2 : 3;
    if (tails > 0) point &= 0x3FU >> tails;
    while (tails-- > 0) point = point << 6 | (utf8[at++] & 0x3F);
    if (point > 0xFFFF) put(0xD800 | (point - 0x10000) >> 10);
    put(point > 0xFFFF ? 0xDC00 | (point & 0x3FF) : point);
  }
  return bytes;
}

// By name. `text` is UTF-8, and ends with a line feed.
inline std::map<std::string, std::string> saved_forms(const std::string& text) {
  const std::string bom = "\xEF\xBB\xBF";
  const std::string crlf = replaced(text, "\n", "\r\n");
  return {{"BOM", bom + text},
          {"CRLF", crlf},
          {"CR", replaced(text, "\n", "\r")},
          {"CRLF written in text mode", replaced(text, "\n", "\r\r\n")},
          {"no final newline", text.substr(0, text.size() - 1)},
          {"blank lines", "\n" + replaced(text, "\n", "\n \n")},
          {"trailing spaces", replaced(text, "\n", "  \n")},
          {"UTF-16 LE", as_utf16(bom + crlf, false)},
          {"UTF-16 BE", as_utf16(bom + text, true)},
          {"UTF-16 LE with no BOM", as_utf16(text, false)},
          {"UTF-16 BE with no BOM", as_utf16(text, true)}};
}

}  // namespace sametick::harness::test
