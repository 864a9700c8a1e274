#include "report/json_writer.hpp"

#include <fmt/format.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kPendingBytesMax = 1 << 16;

// Control characters are left as they are, because JSON has escapes for them.
std::string readable_string(std::string_view text) {
  const auto is_control = [](unsigned char c) { return c < 0x20 || c == 0x7F; };
  std::string readable;
  while (!text.empty()) {
    const auto plain = static_cast<std::size_t>(std::ranges::find_if(text, is_control) - text.begin());
    readable += printable(text.substr(0, plain));
    readable += text.substr(plain, 1);
    text.remove_prefix(std::min(plain + 1, text.size()));
  }
  return readable;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): RapidJSON chooses these names.
class JsonWriter::Output {
 public:
  using Ch = char;

  explicit Output(ByteSink& sink) : writer(*this), sink_(sink) {}

  void Put(char c) {
    // RapidJSON escapes every control character but DEL.
    c == '\x7f' ? pending_ += "\\u007f" : pending_ += c;
    if (pending_.size() >= kPendingBytesMax) write_pending();
  }
  static void Flush() {}

  void write_pending() {
    sink_.write(pending_);
    pending_.clear();
  }

  // RapidJSON would write 1 as 1.0, and a float with the digits of a double.
  template <class Real>
  void write_real(Real value) {
    const std::string digits = std::isfinite(value) ? fmt::format("{}", value) : "null";
    writer.RawValue(digits.data(), digits.size(), rapidjson::kNumberType);
  }

  rapidjson::Writer<Output> writer;

 private:
  ByteSink& sink_;
  std::string pending_;
};
// NOLINTEND(readability-identifier-naming)

JsonWriter::JsonWriter(ByteSink& out, JsonStrings strings)
    : output_(std::make_unique<Output>(out)), strings_(strings) {}

JsonWriter::~JsonWriter() = default;

JsonWriter& JsonWriter::key(std::string_view name) { return text(name); }

JsonWriter& JsonWriter::text(std::string_view value) {
  const std::string written = strings_ == JsonStrings::kBytes ? std::string(value) : readable_string(value);
  output_->writer.String(written.data(), static_cast<rapidjson::SizeType>(written.size()));
  return end_value();
}

JsonWriter& JsonWriter::number(std::uint64_t value) {
  output_->writer.Uint64(value);
  return end_value();
}

JsonWriter& JsonWriter::real(double value) {
  output_->write_real(value);
  return end_value();
}

JsonWriter& JsonWriter::real32(float value) {
  output_->write_real(value);
  return end_value();
}

JsonWriter& JsonWriter::null() {
  output_->writer.Null();
  return end_value();
}

JsonWriter& JsonWriter::boolean(bool value) {
  output_->writer.Bool(value);
  return end_value();
}

JsonWriter& JsonWriter::begin_object() {
  output_->writer.StartObject();
  return *this;
}

JsonWriter& JsonWriter::end_object() {
  output_->writer.EndObject();
  return end_value();
}

JsonWriter& JsonWriter::begin_array() {
  output_->writer.StartArray();
  return *this;
}

JsonWriter& JsonWriter::end_array() {
  output_->writer.EndArray();
  return end_value();
}

JsonWriter& JsonWriter::end_value() {
  if (!output_->writer.IsComplete()) return *this;
  output_->writer.Reset(*output_);
  output_->Put('\n');
  output_->write_pending();
  return *this;
}

}  // namespace sametick::harness
