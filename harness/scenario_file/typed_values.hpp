// Components and bounds as they were typed, flattened to field names that the schema has yet to confirm.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "scenario_file/toml_reader.hpp"

namespace sametick::harness {

class ValueFlattener {
 public:
  explicit ValueFlattener(const std::string& path) : path_(path) {}
  [[nodiscard]] ComponentValue component(const TomlNode& node);
  void add_bounds(const TomlNode& node, std::vector<Bound>& bounds);
  // Calls `visit` for each value, array and empty table below `node`, with a name such as "a[0].x". It says
  // whether to go into an array.
  void walk(const TomlNode& node, const std::string& name,
            const std::function<bool(const TomlNode&, const std::string& name)>& visit);

 private:
  const std::string& path_;
  std::uint64_t name_bytes_ = 0;
};

}  // namespace sametick::harness
