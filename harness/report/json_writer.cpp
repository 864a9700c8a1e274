#include "report/json_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kPendingBytesMax = 1 << 16;

std::string json_string(std::string_view text, JsonStrings strings) {
  const auto needs_escape = [&](unsigned char c) {
    return c < 0x20 || c == 0x7F || c == '"' || c == '\\' || (c > 0x7F && strings == JsonStrings::kBytes);
  };
  std::string out = "\"";
  while (!text.empty()) {
    const auto plain =
        static_cast<std::size_t>(std::find_if(text.begin(), text.end(), needs_escape) - text.begin());
    for (const char c : printable(text.substr(0, plain))) out.append(c == '\\' ? 2 : 1, c);
    if (plain == text.size()) break;
    const char c = text[plain];
    if (c == '"' || c == '\\' || c == '\n') {
      out += {'\\', c == '\n' ? 'n' : c};
    } else {
      out += fmt::format("\\u{:04x}", static_cast<unsigned char>(c));
    }
    text.remove_prefix(plain + 1);
  }
  return out + '"';
}

}  // namespace

JsonWriter& JsonWriter::key(std::string_view name) {
  scalar(json_string(name, strings_) + ':');
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::text(std::string_view value) { return scalar(json_string(value, strings_)); }
JsonWriter& JsonWriter::number(std::uint64_t value) { return scalar(std::to_string(value)); }
JsonWriter& JsonWriter::real(double value) {
  return std::isfinite(value) ? scalar(fmt::format("{}", value)) : null();
}
JsonWriter& JsonWriter::real32(float value) {
  return std::isfinite(value) ? scalar(fmt::format("{}", value)) : null();
}
JsonWriter& JsonWriter::null() { return scalar("null"); }
JsonWriter& JsonWriter::boolean(bool value) { return scalar(value ? "true" : "false"); }
JsonWriter& JsonWriter::begin_object() { return open("{"); }
JsonWriter& JsonWriter::end_object() { return close("}"); }
JsonWriter& JsonWriter::begin_array() { return open("["); }
JsonWriter& JsonWriter::end_array() { return close("]"); }

JsonWriter& JsonWriter::open(std::string_view token) {
  ++depth_;
  scalar(token);
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(std::string_view token) {
  --depth_;
  needs_comma_ = false;
  return scalar(token);
}

JsonWriter& JsonWriter::scalar(std::string_view token) {
  if (needs_comma_) pending_ += ',';
  pending_ += token;
  needs_comma_ = depth_ > 0;
  if (depth_ == 0) pending_ += '\n';
  if (depth_ == 0 || pending_.size() >= kPendingBytesMax) {
    out_.write(pending_);
    pending_.clear();
  }
  return *this;
}

}  // namespace sametick::harness
