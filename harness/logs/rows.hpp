// Every form of log is read line by line into the same rows.
#pragma once

#include <memory>
#include <vector>

#include "logs/log_file.hpp"
#include "logs/record.hpp"

namespace re2 {
class RE2;
}

namespace sametick::harness {

class RowReader {
 public:
  enum class Form : std::uint8_t { kTable, kJson, kPairs, kPatterns };
  enum class Line : std::uint8_t { kEnd, kBlank, kOther, kHeader, kRows };

  RowReader(Form read_form, const LogFile& file, LogColumns& shared)
      : form(read_form), lines(file), columns(shared) {}
  virtual ~RowReader() = default;
  // Reads one line; its rows are then in `rows`. Throws BadRow for a row that is damaged.
  Line next();
  virtual void rewind() { lines.seek({}); }
  // All that is needed, beside its place and its tick, to read the last row again.
  [[nodiscard]] virtual std::uint32_t context() const { return 0; }
  virtual void resume(std::uint32_t /*context*/, Moment /*tick*/) {}
  [[nodiscard]] bool has_column(std::uint32_t column) const { return column < has_.size() && has_[column]; }

  const Form form;
  LineReader lines;
  LogColumns& columns;
  LogPlace place;  // Of the last line.
  LogRecord rows;
  bool has_empty_hash = false;  // The last line has a place for a hash, and none in it.
  bool has_entities = false;
  bool has_semicolons = false;                 // Between cells, so that a comma is a decimal mark.
  std::vector<std::uint32_t> own_columns;      // Those met so far.
  std::vector<std::string> unused_components;  // An export lists those that had no row.
  bool is_first_pass = true;

 protected:
  virtual Line parse(std::string_view line) = 0;
  // Notes that this log has the column, and returns it.
  std::uint32_t own(std::uint32_t column);
  void set_tick(std::string_view text, std::uint8_t claim);
  void add_row(std::string_view entity, std::uint8_t claim);
  void add_value(std::uint32_t column, std::string_view text, LogValue::Kind kind = LogValue::kBare) {
    if (!columns[column].is_ignored) rows.add_value(column, text, kind);
  }
  // For a line with keys and no tick: console output, unless it has the keys of a row.
  Line other_unless_damaged(const std::vector<std::string_view>& keys) const;

 private:
  std::vector<bool> has_;
};

// CSV and its kin, and tables aligned with spaces.
[[nodiscard]] std::unique_ptr<RowReader> table_reader(const LogFile& file, LogColumns& columns);
[[nodiscard]] std::unique_ptr<RowReader> json_reader(const LogFile& file, LogColumns& columns);
// Lines such as `tick=4 id=2 x=6.5`.
[[nodiscard]] std::unique_ptr<RowReader> pair_reader(const LogFile& file, LogColumns& columns);
[[nodiscard]] std::unique_ptr<RowReader> pattern_reader(const LogFile& file, LogColumns& columns);
// Tells the form from the content. An unknown one is an InputError that says which flags would read it.
[[nodiscard]] std::unique_ptr<RowReader> open_rows(const LogFile& file, LogColumns& columns);

// A wrong expression is an InputError that names the flag.
[[nodiscard]] std::vector<std::unique_ptr<re2::RE2>> compile_patterns(
    const std::vector<std::string>& patterns, const char* flag);

}  // namespace sametick::harness
