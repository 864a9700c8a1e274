#pragma once

#include <map>
#include <string>
#include <vector>

#include "logs/ignore.hpp"
#include "logs/names.hpp"
#include "logs/values.hpp"

namespace sametick::harness {

// Keys of JSON Lines that are not names. A name that could be taken for one is written after kNameEscape.
constexpr std::string_view kEnabledKey = "$enabled";
constexpr std::string_view kBytesKey = "$bytes";
constexpr std::string_view kUnusedKey = "$unused";
constexpr std::string_view kNameEscape = "$$";

struct LogColumn {
  std::string component;  // Empty for a name with no dot, which belongs to the entity itself.
  std::string field;      // Empty for the column that says whether the component is there, and enabled.
  std::uint32_t component_number = 0;  // The number of the component's first column.
  NameMeaning meaning;
  ValueRules rules;
  bool is_ignored = false;
  bool is_bookkeeping = false;  // Of a trace: the engine's own, which no log is expected to have.
  bool has_any_case = false;    // A header named it, so another log may spell it in another letter case.
  [[nodiscard]] std::string name() const {
    return component.empty() || field.empty() ? component + field : component + '.' + field;
  }
};

// The columns of all the files that are compared, so that one name has one number in each of them.
class LogColumns {
 public:
  LogColumns(LogOptions log_options, IgnoreFilter filter)
      : options(std::move(log_options)), ignore(std::move(filter)) {}
  // Finds or adds a column. Throws BadRow at a limit.
  std::uint32_t number(const std::string& component, const std::string& field, bool has_any_case = false);
  // Likewise for a whole name: what comes before its first dot is its component.
  std::uint32_t number_of_name(std::string_view name, bool has_any_case = false);
  [[nodiscard]] LogColumn& operator[](std::size_t column) { return columns_[column]; }
  [[nodiscard]] const LogColumn& operator[](std::size_t column) const { return columns_[column]; }
  [[nodiscard]] std::size_t size() const { return columns_.size(); }

  const LogOptions options;
  IgnoreFilter ignore;
  bool has_flagged_tick = false;  // Some log has the column of --tick-column.
  bool has_flagged_id = false;

 private:
  std::uint32_t component_number(const std::string& name, bool has_any_case);

  using Name = std::pair<std::string, std::string>;
  std::vector<LogColumn> columns_;
  std::map<Name, std::uint32_t> by_name_;
  std::map<Name, std::uint32_t> by_folded_name_;
  std::map<std::string, std::uint32_t> components_;
  std::map<std::string, std::uint32_t> folded_components_;
};

}  // namespace sametick::harness
