// All that knows nlohmann/json.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "trace/logs/rows.hpp"

namespace sametick::harness {

// Numbers keep their digits, so that none is rounded before its column's type is known.
struct JsonNode {
  enum Kind : std::uint8_t { kNull, kValue, kArray, kObject };
  Kind kind = kNull;
  std::string key;
  LogToken token;
  std::vector<JsonNode> children;
};

// Also takes the NaN and Infinity that Python and printf write. Throws BadRow.
[[nodiscard]] JsonNode parse_json_line(std::string_view line);

}  // namespace sametick::harness
