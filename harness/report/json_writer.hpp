#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace sametick::harness {

enum class JsonStrings : std::uint8_t {
  kReadable,  // What is not valid UTF-8, or would mislead the eye, is spelled out.
  kBytes,     // Each byte is one character, so that nothing is lost.
};

// Streams one JSON document, and ends the line when the outermost value closes. Any bytes make a valid
// string.
class JsonWriter {
 public:
  explicit JsonWriter(ByteSink& out, JsonStrings strings = JsonStrings::kReadable)
      : out_(out), strings_(strings) {}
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
  JsonWriter& open(std::string_view token);
  JsonWriter& close(std::string_view token);
  JsonWriter& scalar(std::string_view token);

  ByteSink& out_;
  JsonStrings strings_;
  std::string pending_;
  int depth_ = 0;
  bool needs_comma_ = false;
};

}  // namespace sametick::harness
