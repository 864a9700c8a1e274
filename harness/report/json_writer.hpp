#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace sametick::harness {

enum class JsonStrings : std::uint8_t {
  kReadable,  // Invalid UTF-8 and characters that reorder text are spelled out, as by printable().
  kBytes,     // Bytes are kept as they are, even if they are not UTF-8. Only for what we read back ourselves.
};

// RapidJSON's writer on a ByteSink. It streams a document, and ends the line when the outermost value closes.
class JsonWriter {
 public:
  explicit JsonWriter(ByteSink& out, JsonStrings strings = JsonStrings::kReadable);
  JsonWriter(const JsonWriter&) = delete;
  JsonWriter& operator=(const JsonWriter&) = delete;
  ~JsonWriter();

  JsonWriter& key(std::string_view name);
  JsonWriter& text(std::string_view value);
  JsonWriter& number(std::uint64_t value);
  JsonWriter& real(double value);  // Null unless it is finite.
  JsonWriter& real32(float value);
  JsonWriter& null();
  JsonWriter& boolean(bool value);
  JsonWriter& begin_object();
  JsonWriter& end_object();
  JsonWriter& begin_array();
  JsonWriter& end_array();

 private:
  class Output;

  JsonWriter& end_value();

  std::unique_ptr<Output> output_;
  JsonStrings strings_;
};

}  // namespace sametick::harness
