#include "logs/rows.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "logs/limits.hpp"

namespace sametick::harness {
namespace {

// The flags that would read a log with this line, or nothing if the line gives no hint.
std::string flags_for(const std::string& line) {
  static const RE2 sentence(
      R"((?i)\b((?:tick|frame|turn|step)[ :#=]+)\d+(?:([ :,=\w]*?[ :=])(?:0x)?[\da-f]{6,}\b)?)");
  static const RE2 header(R"([^\d,;|\t][^,;|\t]*(?:[,;|\t]+[^\d,;|\t-][^,;|\t]*)+[,;|\t]*|.*(?:\w=|":).*)");
  static const RE2 time(R"((?i)\b(\w*time\w*|t)\b)");
  static const RE2 spaced_header(R"((?i)(?:\w*time\w*|t)(?:[ \t]+\pL\S*)+)");
  static const RE2 word(R"((\pL\w*))");
  std::string before;
  std::string between;
  if (RE2::PartialMatch(line, sentence, &before, &between)) {
    const std::string tick = before + R"((?P<tick>\d+))";
    return between.empty() ? "--lines --pattern " + shell_word(tick)
                           : "--pattern " + shell_word(tick + between + R"((?P<hash>\w+))");
  }
  std::string name;
  const bool has_name = (RE2::FullMatch(line, header) || RE2::FullMatch(line, spaced_header)) &&
                        (RE2::PartialMatch(line, time, &name) || RE2::PartialMatch(line, word, &name));
  return has_name ? "--tick-column " + shell_word(name) : "";
}

[[noreturn]] void refuse_unknown_layout(const LogFile& file, const LogOptions& options) {
  constexpr std::uint64_t kLinesTried = 1000;
  LineReader lines(file);
  std::string tried;
  std::string flags;
  std::uint64_t tried_line = 0;
  while (const auto line = flags.empty() && lines.place().line <= kLinesTried ? lines.next() : std::nullopt) {
    const std::string text(without_padding(*line).substr(0, 1000));
    if (contains(text, '\0')) file.refuse(0, "is neither a trace nor a text log");
    if (static const RE2 names(R"((?i)^(tick|frame|turn|step)\s+[^\d\s]+\s+\D)");
        RE2::PartialMatch(text, names)) {
      file.refuse(lines.place().line - 1, "unknown column layout " + excerpt_of(text) +
                                              "; no row with a cell for each of these names follows. Try "
                                              "--lines, which compares any text, or --pattern");
    }
    flags = flags_for(text);
    if (flags.empty() && !tried.empty() && !tried.starts_with('#')) continue;
    tried = text;
    tried_line = lines.place().line - 1;
  }
  if (tried.empty()) file.refuse(0, "the log is empty");
  if (tried.starts_with("[{") || tried == "[")
    file.refuse(tried_line,
                "this is one JSON array; a log has an object on each line, as `jq -c '.[]'` writes");
  file.refuse(
      tried_line,
      fmt::format(
          "unknown column layout {}; no rows follow a column or key named {}. Try {}", excerpt_of(tried),
          options.tick_column.empty() ? "`tick`, `frame`, `turn` or `step`" : excerpt_of(options.tick_column),
          flags.empty() ? "--lines, which compares any text, or --pattern"
                        : flags + "; or --lines, which compares any text"));
}

}  // namespace

RowReader::Line RowReader::next() {
  place = lines.place();
  const auto line = lines.next();
  if (!line) return Line::kEnd;
  if (without_padding(*line).empty()) return Line::kBlank;
  if (line->find('\0') != line->npos) throw BadRow("the line has a zero byte, so the log is damaged");
  rows.clear();
  has_empty_hash = false;
  return parse(*line);
}

std::uint32_t RowReader::own(std::uint32_t column) {
  if (has_column(column)) return column;
  has_.resize(columns.size());
  has_[column] = true;
  own_columns.push_back(column);
  return column;
}

void RowReader::set_tick(std::string_view text, std::uint8_t claim) {
  const bool is_flagged = claim == NameMeaning::kNamedByFlag;
  columns.has_flagged_tick |= is_flagged;
  rows.tick = read_moment(text, is_flagged);
  if (is_flagged && text.find_first_of(".,:") != text.npos) rows.time = text;
}

void RowReader::add_row(std::string_view entity, std::uint8_t claim) {
  columns.has_flagged_id |= claim == NameMeaning::kNamedByFlag;
  has_entities |= claim > 0;
  rows.add_row(LogEntity::read(entity));
}

RowReader::Line RowReader::other_unless_damaged(const std::vector<std::string_view>& keys) const {
  if (!is_first_pass) return Line::kOther;
  std::size_t known = 0;
  for (const std::string_view key : keys.size() < kLogColumnsMax ? keys : std::vector<std::string_view>()) {
    const auto is_named_so = [&](std::uint32_t column) {
      return columns[column].component.empty() ? columns[column].field == key
                                               : columns[column].component == key;
    };
    known += std::ranges::any_of(own_columns, is_named_so) ||
             (has_entities && meaning_of(key, columns.options).entity > 0);
  }
  if (known > 0 && 2 * known >= keys.size())
    throw BadRow(
        "the line has the keys of a row, and no tick; if that is as it should be, read the log with "
        "--pattern");
  return Line::kOther;
}

std::unique_ptr<RowReader> open_rows(const LogFile& file, LogColumns& columns) {
  if (!columns.options.patterns.empty()) return pattern_reader(file, columns);
  // Start-up output may look like a row of any form, so the form that reads the most of the beginning wins.
  constexpr std::array kReaders{json_reader, table_reader, pair_reader};
  constexpr int kEnough = 200;
  std::array<int, kReaders.size()> scores{};
  LogColumns scratch(columns.options, IgnoreFilter({}));
  std::vector<std::unique_ptr<RowReader>> trials;
  trials.reserve(kReaders.size());
  for (const auto make : kReaders) trials.push_back(make(file, scratch));
  bool has_ended = false;
  for (std::size_t line = 0; line < kLogTitleLinesMax && !has_ended && std::ranges::max(scores) < kEnough;
       ++line) {
    for (std::size_t form = 0; form < trials.size(); ++form) {
      try {
        const RowReader::Line read = trials[form]->next();
        has_ended = read == RowReader::Line::kEnd;
        scores.at(form) += read == RowReader::Line::kRows ? 2 : read == RowReader::Line::kHeader ? 1 : 0;
      } catch (const BadRow& error) {
        if (!std::string_view(error.what()).starts_with("the line has a zero")) ++scores.at(form);
      }
    }
  }
  const auto* best = std::ranges::max_element(scores);
  if (*best == 0) refuse_unknown_layout(file, columns.options);
  return kReaders.at(static_cast<std::size_t>(best - scores.data()))(file, columns);
}

}  // namespace sametick::harness
