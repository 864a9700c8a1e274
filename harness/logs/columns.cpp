#include "logs/columns.hpp"

#include <fmt/format.h>

#include <tuple>

#include "logs/limits.hpp"

namespace sametick::harness {

std::uint32_t LogColumns::number(const std::string& component, const std::string& field, bool has_any_case) {
  if (const auto found = by_name_.find({component, field}); found != by_name_.end()) return found->second;
  if (std::max(component.size(), field.size()) > kLogNameBytesMax)
    throw BadRow(fmt::format("a name is longer than {} bytes", kLogNameBytesMax));
  const auto next = static_cast<std::uint32_t>(columns_.size());
  const auto alike =
      by_folded_name_.try_emplace({folded_name(component), folded_name(field)}, next).first->second;
  if (alike != next && has_any_case) return alike;
  if (alike != next && columns_[alike].has_any_case) {
    // A trace or JSON has the exact spelling.
    LogColumn& column = columns_[alike];
    std::tie(column.component, column.field, column.has_any_case) = std::tuple(component, field, false);
    column.is_ignored = column.is_ignored || ignore.leaves_out(column.name());
    return by_name_[{component, field}] = alike;
  }
  if (next >= kLogColumnsMax) throw BadRow(fmt::format("there are more than {} columns", kLogColumnsMax));
  LogColumn column{component, field, component_number(component, has_any_case)};
  column.meaning = meaning_of(column.name(), options);
  column.is_ignored = ignore.leaves_out(column.name()) || (field.empty() && ignore.covers(component));
  column.has_any_case = has_any_case;
  columns_.push_back(std::move(column));
  return by_name_[{component, field}] = next;
}

std::uint32_t LogColumns::component_number(const std::string& name, bool has_any_case) {
  const auto next = static_cast<std::uint32_t>(columns_.size());
  const auto alike = folded_components_.try_emplace(folded_name(name), next).first->second;
  const bool is_alike = alike != next && (has_any_case || columns_[alike].has_any_case);
  return components_.try_emplace(name, is_alike ? alike : next).first->second;
}

std::uint32_t LogColumns::number_of_name(std::string_view name, bool has_any_case) {
  const std::size_t dot = name.find('.');
  if (dot == 0 || dot == name.npos || dot + 1 == name.size())
    return number("", std::string(name), has_any_case);
  return number(std::string(name.substr(0, dot)), std::string(name.substr(dot + 1)), has_any_case);
}

}  // namespace sametick::harness
