#include "scenario_file/utf8_source.hpp"

#include <rapidjson/encodedstream.h>

#include <algorithm>

namespace sametick::harness {
namespace {

constexpr std::size_t kTextBlockBytes = 1 << 16;

// NOLINTBEGIN(readability-identifier-naming): RapidJSON chooses these names.
struct ByteStream {
  using Ch = char;
  explicit ByteStream(ByteSource& bytes) : source(bytes) { fill(); }
  void fill() {
    block.resize(kTextBlockBytes);
    block.resize(source.read(block.data(), block.size()));
    at = 0;
  }
  [[nodiscard]] const char* Peek4() const { return block.size() < 4 ? nullptr : block.data(); }
  char Take() {
    if (at == block.size() && past_end == 0) fill();
    if (at < block.size()) return block[at++];
    ++past_end;
    return 0;
  }

  ByteSource& source;
  std::string block;
  std::size_t at = 0;
  std::size_t past_end = 0;
};

struct Utf8Stream {
  using Ch = char;
  void Put(char byte) { text += byte; }
  std::string text;
};
// NOLINTEND(readability-identifier-naming)

using DecodedStream = rapidjson::AutoUTFInputStream<unsigned, ByteStream>;

}  // namespace

bool is_wide_text(std::string_view start) {
  StringSource source{std::string(start.substr(0, 4))};
  ByteStream bytes(source);
  return DecodedStream(bytes).GetType() != rapidjson::kUTF8;
}

bool copy_as_utf8(ByteSource& source, ByteSink& out) {
  ByteStream bytes(source);
  DecodedStream in(bytes);
  const std::size_t unit = in.GetType() == rapidjson::kUTF8 ? 1 : in.GetType() <= rapidjson::kUTF16BE ? 2 : 4;
  Utf8Stream utf8;
  bool is_whole = true;
  while (is_whole && bytes.past_end == 0) {
    unsigned point = 0;
    if (unit == 1) {
      utf8.Put(static_cast<char>(in.Take()));
    } else if (rapidjson::AutoUTF<unsigned>::Decode(in, &point) && point <= 0x10FFFF) {
      rapidjson::UTF8<>::Encode(utf8, point);
    } else {
      is_whole = false;
    }
    if (utf8.text.size() >= kTextBlockBytes) out.write(std::exchange(utf8.text, {}));
  }
  out.write(utf8.text);
  return is_whole && bytes.past_end == unit;
}

std::string with_line_feeds(std::string_view text) {
  std::string fed;
  for (std::size_t at = 0; (at = text.find('\r')) != text.npos;) {
    // CR CR LF is one line end too: a CRLF that was written in text mode.
    const std::size_t end = std::min(text.find_first_not_of('\r', at), text.size());
    fed.append(text.substr(0, at)).append(text.substr(end).starts_with('\n') ? 0 : end - at, '\n');
    text.remove_prefix(end);
  }
  return fed.append(text);
}

}  // namespace sametick::harness
