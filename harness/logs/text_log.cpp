#include "logs/text_log.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace sametick::harness {
namespace {

void check_decimal_marks(const TextLog& log) {
  Sighting point;
  Sighting comma;
  bool is_certain = log.has_semicolons();
  for (const ColumnUse& use : log.survey().uses) {
    if (use.text) continue;
    if (!point) point = use.decimal_point;
    if (!comma) comma = use.decimal_comma;
    is_certain = is_certain || use.comma_is_certain;
  }
  std::ranges::replace(comma.text, '.', ',');
  if (comma && point) {
    log.file().refuse(comma.line,
                      fmt::format("{} has a comma, and {} at line {} has a point; write all numbers with one "
                                  "decimal mark, and no thousands separator",
                                  excerpt_of(comma.text), excerpt_of(point.text), point.line));
  }
  if (comma && !is_certain) {
    log.file().refuse(comma.line,
                      fmt::format("the comma in {} could be a decimal mark or a thousands separator; use "
                                  "decimal points, or semicolons between cells",
                                  excerpt_of(comma.text)));
  }
}

// Text among numbers is most often a row that was damaged, or a number in a spelling that we do not know.
void check_one_type(const TextLog& numbers, const TextLog& texts, std::uint32_t number,
                    const LogColumn& column) {
  const Sighting& one = numbers.survey().uses[number].number;
  const Sighting& other = texts.survey().uses[number].text;
  if (!one || !other) return;
  texts.file().refuse(
      other.line,
      fmt::format("`{}` changes type: it is text here ({}), and a number at {}{} ({}); leave it "
                  "out with --ignore, or compare the text with --lines",
                  column.name(), excerpt_of(other.text), &numbers == &texts ? "line " : numbers.name() + ':',
                  one.line, excerpt_of(one.text)));
}

}  // namespace

TextLog::TextLog(LogFile log_file, LogColumns& columns)
    : file_(std::move(log_file)), reader_(open_rows(file_, columns)), survey_(survey_log(file_, *reader_)) {
  reader_->is_first_pass = false;
}

bool TextLog::has_column(std::uint32_t column) const {
  return reader_->has_column(column) ||
         contains(reader_->unused_components, reader_->columns[column].component);
}

void TextLog::begin(const LogMatch& match) {
  pieces_ = match.pieces;
  is_in_piece_ = false;
  has_row_ = read_row();
}

bool TextLog::read_row() try {
  while (!pieces_.empty()) {
    const auto& [stretch, before] = pieces_.front();
    if (!std::exchange(is_in_piece_, true)) {
      reader_->lines.seek(stretch->begin);
      reader_->resume(stretch->context, stretch->first);
    }
    while (reader_->lines.place().offset < stretch->end_offset) {
      const RowReader::Line line = reader_->next();
      if (line == RowReader::Line::kEnd) throw BadRow("the log became shorter while it was being read");
      if (line != RowReader::Line::kRows || (survey_.is_hash_log && !has_hash(*reader_))) continue;
      if (!before || reader_->rows.tick < *before) return true;
      break;
    }
    pieces_ = pieces_.subspan(1);
    is_in_piece_ = false;
  }
  return false;
} catch (const BadRow& error) {
  file_.refuse(reader_->place.line, error.what());
}

bool TextLog::next(LogRecord& record) {
  if (!has_row_) return false;
  record.clear();
  record.tick = reader_->rows.tick;
  if (!reader_->rows.time.empty()) record.time = reader_->rows.time;
  for (; has_row_ && reader_->rows.tick == record.tick; has_row_ = read_row()) record.append(reader_->rows);
  return true;
}

std::vector<std::string> TextLog::notes(const std::vector<LogMatch>& matches) const {
  std::vector<std::string> notes;
  std::uint64_t again = 0;
  for (const Stretch& stretch : survey_.timeline.stretches) {
    const bool is_rollback =
        stretch.start != Stretch::kMatch && (stretch.start != Stretch::kDoubt || matches.size() == 1);
    again += is_rollback ? stretch.logged_again : 0;
  }
  if (again > 0) notes.push_back(counted(again, "tick was", "ticks were") + " logged again after a rollback");
  if (const Stretch& last = survey_.timeline.stretches.back();
      again > 0 && last.last < survey_.timeline.highest())
    notes.push_back(
        fmt::format("it ends during a rollback, so its ticks after {} are void", last.last.text()));
  if (survey_.rows_without_hash > 0)
    notes.push_back(counted(survey_.rows_without_hash, "row has", "rows have") + " no hash");
  if (survey_.other_lines > 0) {
    notes.push_back(
        fmt::format("{} not compared, the first at line {}",
                    counted(survey_.other_lines, "line of other text was", "lines of other text were"),
                    survey_.other_line.line));
  }
  return notes;
}

void settle_columns(const std::vector<const TextLog*>& logs, LogColumns& columns) {
  const LogOptions& options = columns.options;
  bool has_flagged_hash = false;
  for (std::uint32_t number = 0; number < columns.size(); ++number) {
    LogColumn& column = columns[number];
    has_flagged_hash |= column.meaning.hash == NameMeaning::kNamedByFlag;
    std::vector<const TextLog*> typed;
    bool has_decimal_hashes = false;
    for (const TextLog* log : logs) {
      if (number >= log->survey().uses.size()) continue;
      const ColumnUse& use = log->survey().uses[number];
      const bool is_hash_log = log->survey().is_hash_log;
      column.rules.is_hash |=
          column.meaning.hash > 0 ||
          (is_hash_log ? use.holds_hashes() && !column.meaning.is_time && !column.meaning.is_match
                       : use.is_all_hexadecimal() && !use.has_strings);
      has_decimal_hashes |= use.values > 0 && !use.has_fraction && use.longest > 8;
      if (!is_hash_log && log->form() <= RowReader::Form::kJson) typed.push_back(log);
    }
    column.rules.may_be_decimal = has_decimal_hashes;
    if (column.rules.is_hash || column.rules.type) continue;
    for (const TextLog* texts : typed) {
      check_one_type(*texts, *texts, number, column);
      for (const TextLog* numbers : typed) check_one_type(*numbers, *texts, number, column);
    }
  }
  for (const TextLog* log : logs) {
    if (!log->survey().is_hash_log) check_decimal_marks(*log);
  }
  const auto require = [](const char* flag, const std::string& name, bool is_found) {
    if (!name.empty() && !is_found)
      throw InputError(flag, printable("no log has a column or key named " + excerpt_of(name)));
  };
  require("--tick-column", options.tick_column, columns.has_flagged_tick);
  require("--id-column", options.id_column, columns.has_flagged_id);
  require("--hash-column", options.hash_column, has_flagged_hash);
}

}  // namespace sametick::harness
