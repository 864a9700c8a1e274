// Reads TOML into plain nodes. No other file includes toml++.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "scenario/scenario.hpp"

namespace sametick::harness {

struct TomlNode {
  enum Kind : std::uint8_t { kValue, kArray, kTable };
  Kind kind = kValue;
  std::string key;  // Empty in an array.
  Line line;
  Literal value;
  std::vector<TomlNode> children;  // A table's are sorted by key.

  [[nodiscard]] const TomlNode* find(std::string_view child) const;
};

// Gives the top-level keys, and then each table in turn, as a root of its own. Parsing them one by one keeps
// time and memory in line with the size of the file.
void read_toml(std::string_view bytes, const std::string& path,
               const std::function<void(const TomlNode& root)>& visit);

// An InputError at "path:line", or at the path for line 0.
[[noreturn]] void refuse_line(const std::string& path, Line line, const std::string& cause);

}  // namespace sametick::harness
