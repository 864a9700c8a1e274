#include <fmt/format.h>
#include <re2/re2.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "logs/rows.hpp"

namespace sametick::harness {
namespace {

class PatternReader final : public RowReader {
 public:
  PatternReader(const LogFile& file, LogColumns& shared)
      : RowReader(Form::kPatterns, file, shared),
        patterns_(compile_patterns(shared.options.patterns, "--pattern")) {
    bool has_tick = false;
    for (const auto& pattern : patterns_) {
      for (const auto& [name, group] : pattern->NamedCapturingGroups()) {
        has_tick |= name == "tick";
        if (name != "tick" && name != "id") numbers_[name] = own(columns.number("", name));
        has_entities |= name == "id";
      }
    }
    if (!has_tick) throw InputError("--pattern", R"(none has the group `tick`, as in 'frame (?P<tick>\d+)')");
    if (numbers_.empty() && !has_entities)
      throw InputError(
          "--pattern",
          R"(no pattern captures a value to compare, such as (?P<hash>\w+); add one, or add --lines)");
  }
  void resume(std::uint32_t /*context*/, Moment tick) override {
    rows.tick = tick;
    entity_.clear();
  }

 private:
  Line parse(std::string_view line) override {
    bool matches = false;
    for (const auto& pattern : patterns_) {
      groups_.resize(static_cast<std::size_t>(pattern->NumberOfCapturingGroups()) + 1);
      if (!pattern->Match(line, 0, line.size(), RE2::UNANCHORED, groups_.data(),
                          static_cast<int>(groups_.size())))
        continue;
      if (const auto tick = group(*pattern, "tick")) {
        set_tick(*tick, NameMeaning::kNamedByFlag);
        has_tick_ = true;
        entity_.clear();
      }
      if (!has_tick_) continue;
      matches = true;
      const auto id = group(*pattern, "id");
      const std::size_t values = rows.values();
      add_row(id.value_or(entity_), 0);
      for (const auto& [name, column] : numbers_) {
        const auto text = group(*pattern, name);
        if (text && !(text->empty() && columns[column].meaning.hash > 0)) add_value(column, *text);
      }
      // A line that only names an entity is the heading of the lines below it.
      if (id) entity_ = rows.values() == values ? *id : "";
    }
    return matches ? Line::kRows : Line::kOther;
  }

  [[nodiscard]] std::optional<std::string_view> group(const RE2& pattern, const std::string& name) const {
    const auto found = pattern.NamedCapturingGroups().find(name);
    if (found == pattern.NamedCapturingGroups().end()) return std::nullopt;
    const re2::StringPiece& text = groups_[static_cast<std::size_t>(found->second)];
    return text.data() == nullptr ? std::nullopt : std::optional(without_padding({text.data(), text.size()}));
  }

  std::vector<std::unique_ptr<RE2>> patterns_;
  std::map<std::string, std::uint32_t> numbers_;  // The column of each group that holds a value.
  std::vector<re2::StringPiece> groups_;
  bool has_tick_ = false;
  std::string entity_;
};

}  // namespace

std::unique_ptr<RowReader> pattern_reader(const LogFile& file, LogColumns& columns) {
  return std::make_unique<PatternReader>(file, columns);
}

std::vector<std::unique_ptr<RE2>> compile_patterns(const std::vector<std::string>& patterns,
                                                   const char* flag) {
  std::vector<std::unique_ptr<RE2>> compiled;
  for (const std::string& pattern : patterns) {
    const RE2& made = *compiled.emplace_back(std::make_unique<RE2>(pattern, RE2::Quiet));
    if (made.ok()) continue;
    throw InputError(flag,
                     printable(fmt::format(
                         "{} is no regular expression of RE2: {}{}", excerpt_of(pattern), made.error(),
                         pattern.find("(?<") == pattern.npos ? "" : "; name a group with (?P<name>...)")));
  }
  return compiled;
}

}  // namespace sametick::harness
