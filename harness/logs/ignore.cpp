#include "logs/ignore.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sametick::harness {

bool IgnoreFilter::leaves_out(std::string_view path) {
  bool matches = false;
  for (std::size_t glob = 0; glob < globs_.size(); ++glob) {
    for (std::size_t end = 1; end <= path.size(); ++end) {
      if (end < path.size() && path[end] != '.' && path[end] != '[') continue;
      if (matches_glob(globs_[glob], path.substr(0, end))) matches = has_matched_[glob] = true;
    }
  }
  if (matches && !contains(left_out_, path)) left_out_.emplace_back(path);
  return matches;
}

bool IgnoreFilter::covers(const std::string& component) {
  const auto matches_any_field = [&](const std::string& glob) { return matches_glob(glob, component + '.'); };
  return leaves_out(component) || std::ranges::any_of(globs_, matches_any_field);
}

Schema IgnoreFilter::hide_in(Schema schema) {
  const std::string mark = " (ignored)";
  for (Component& component : schema.components) {
    if (component.local) continue;
    for (Field& field : component.fields) {
      if (!field.local && leaves_out(field_path(component, field))) field.name += mark;
    }
    if (covers(component.name)) component.name += mark;
  }
  return schema;
}

std::vector<std::string> IgnoreFilter::notes() const {
  std::vector<std::string> notes;
  if (!left_out_.empty()) notes.push_back("--ignore left out " + listed_names(left_out_));
  for (std::size_t glob = 0; glob < globs_.size(); ++glob) {
    if (!has_matched_[glob]) notes.push_back("--ignore " + shell_word(globs_[glob]) + " matches nothing");
  }
  return notes;
}

}  // namespace sametick::harness
