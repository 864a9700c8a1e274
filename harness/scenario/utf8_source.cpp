#include "scenario/utf8_source.hpp"

#include <fmt/format.h>

#include "base/error.hpp"

namespace sametick::harness {

void append_utf8(std::string& text, char32_t code_point) {
  if (code_point < 0x80) {
    text += static_cast<char>(code_point);
    return;
  }
  int tails = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xFF80U >> tails | code_point >> (6 * tails));
  while (tails-- > 0) text += static_cast<char>(0x80 | (code_point >> (6 * tails) & 0x3F));
}

std::size_t valid_utf8_bytes(std::string_view text) {
  const auto byte = [&](std::size_t at) { return at < text.size() ? text[at] & 0xFF : 0; };
  std::size_t at = 0;
  while (at < text.size()) {
    const int lead = byte(at);
    const std::size_t bytes = lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (bytes > 1 && (lead < 0xC2 || lead > 0xF4)) break;
    // These exclude overlong forms, surrogates, and all above U+10FFFF.
    const int low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const int high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (bytes > 1 && (byte(at + 1) < low || byte(at + 1) > high)) break;
    if ((bytes > 2 && byte(at + 2) >> 6 != 2) || (bytes > 3 && byte(at + 3) >> 6 != 2)) break;
    at += bytes;
  }
  return at;
}

std::string double_quoted(std::string_view utf8) {
  std::string out = "\"";
  for (const char c : utf8) {
    if (c == '"' || c == '\\') out += '\\';
    if (static_cast<unsigned char>(c) < 0x20 || c == 0x7F) {
      out += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      out += c;
    }
  }
  return out + '"';
}

void Utf8Source::detect_encoding() {
  using namespace std::string_view_literals;
  if (pending_.starts_with("\xFF\xFE\0\0"sv) || pending_.starts_with("\0\0\xFE\xFF"sv)) {
    throw InputError(name_, "is UTF-32 text; save it as UTF-8");
  }
  const auto skip = [&](std::string_view mark) {
    const bool found = pending_.starts_with(mark);
    if (found) pending_.erase(0, mark.size());
    return found;
  };
  // Without a BOM, UTF-16 shows in the zero halves of its first two characters.
  const auto zeros_from = [&](std::size_t at) {
    return pending_.size() >= 4 && pending_[at] == 0 && pending_[at + 2] == 0 && pending_[1 - at] != 0;
  };
  if (skip("\xFF\xFE") || zeros_from(1)) {
    encoding_ = Encoding::kUtf16Little;
  } else if (skip("\xFE\xFF") || zeros_from(0)) {
    encoding_ = Encoding::kUtf16Big;
  } else {
    encoding_ = Encoding::kUtf8;
    while (skip("\xEF\xBB\xBF")) continue;
  }
}

std::string Utf8Source::decode_utf16() {
  const std::size_t high = encoding_ == Encoding::kUtf16Little ? 1 : 0;
  const auto unit = [&](std::size_t at) {
    return static_cast<char32_t>((pending_[at + high] & 0xFF) << 8 | (pending_[at + 1 - high] & 0xFF));
  };
  std::string text;
  std::size_t at = 0;
  for (; at + 2 <= pending_.size(); at += 2) {
    char32_t point = unit(at);
    if (point >> 10 == 0xD800 >> 10) {
      if (at + 4 > pending_.size()) break;
      if (unit(at + 2) >> 10 == 0xDC00 >> 10) {
        at += 2;
        point = 0x10000 + ((point & 0x3FF) << 10 | (unit(at) & 0x3FF));
      }
    }
    append_utf8(text, point);
  }
  pending_.erase(0, at);
  return text;
}

bool Utf8Source::read_more(std::string& text) {
  constexpr std::size_t kBlockBytes = 1 << 16;
  const std::size_t kept = pending_.size();
  pending_.resize(kept + kBlockBytes);
  pending_.resize(kept + source_.read(pending_.data() + kept, kBlockBytes));
  if (pending_.size() == kept) return false;
  if (encoding_ == Encoding::kUnknown) detect_encoding();

  const std::string block = encoding_ == Encoding::kUtf8 ? std::exchange(pending_, {}) : decode_utf16();
  if (returns_ == 0 && block.find('\r') == std::string::npos) {
    text += block;
    return true;
  }
  // CR CR LF is one line end too: a CRLF that was written in text mode.
  for (const char c : block) {
    if (c == '\r') {
      if (returns_++ == 0) text += '\n';
      continue;
    }
    if (c != '\n' && returns_ > 1) text.append(returns_ - 1, '\n');
    if (c != '\n' || returns_ == 0) text += c;
    returns_ = 0;
  }
  return true;
}

}  // namespace sametick::harness
