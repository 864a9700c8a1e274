#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "state/schema.hpp"

namespace sametick::harness {

// The globs of --ignore, and the names that they have left out so far.
class IgnoreFilter {
 public:
  explicit IgnoreFilter(std::vector<std::string> globs) : globs_(std::move(globs)) {}
  // A glob that matches `Body` or `Body.pose` also leaves out `Body.pose.x`. Letter case counts.
  bool leaves_out(std::string_view path);
  // Whether it also leaves out which entities have the component, as `Sprite` and `Sprite.*` do.
  bool covers(const std::string& component);
  // The schema with a mark on each name that is left out, so that no other schema has that name. States that
  // were made for `schema` can still be read with it.
  [[nodiscard]] Schema hide_in(Schema schema);
  // For a report: what was left out, and the globs that matched nothing.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  std::vector<std::string> globs_;
  std::vector<bool> has_matched_ = std::vector<bool>(globs_.size());
  std::vector<std::string> left_out_;
};

}  // namespace sametick::harness
