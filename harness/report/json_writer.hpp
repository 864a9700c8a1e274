#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace sametick::harness {

// Streams one JSON document, and ends the line when the outermost value closes. Any bytes make a valid
// string.
class JsonWriter {
 public:
  explicit JsonWriter(ByteSink& out) : out_(out) {}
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
  std::string pending_;
  int depth_ = 0;
  bool needs_comma_ = false;
};

}  // namespace sametick::harness
