// One shape for the rows of every form of log.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "state/schema.hpp"
#include "trace/logs/log_file.hpp"

namespace sametick::harness {

// Keys of JSON Lines that are not names. A name that could be taken for one is written after kNameEscape.
constexpr std::string_view kEnabledKey = "$enabled";
constexpr std::string_view kBytesKey = "$bytes";
constexpr std::string_view kUnusedKey = "$unused";
constexpr std::string_view kNameEscape = "$$";

struct LogToken {
  std::string text;
  bool is_string = false;  // A JSON string. Quotes in CSV mean nothing.
};

// An empty cell is left out.
struct LogCell {
  std::uint32_t column = 0;
  std::uint32_t first_token = 0;
  std::uint32_t token_count = 1;
  bool is_array = false;
};

struct LogPart {
  std::uint32_t component = 0;
  bool enabled = true;
};

struct LogRow {
  LogPlace place;
  Tick tick = 0;
  std::optional<std::uint64_t> entity;
  std::string hash;
  std::vector<LogPart> parts;
  std::vector<LogCell> cells;
  std::vector<LogToken> tokens;

  [[nodiscard]] std::span<const LogToken> tokens_of(const LogCell& cell) const {
    return std::span(tokens).subspan(cell.first_token, cell.token_count);
  }
};

// What is wrong with one row. On a last line with no line end, it means that the log was cut off.
class BadRow : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The components and columns of one log, numbered as they are met.
class LogLayout {
 public:
  struct Column {
    std::uint32_t component = 0;
    std::string field;
  };
  [[nodiscard]] std::optional<std::uint32_t> find_component(const std::string& name) const;
  std::uint32_t component(const std::string& name);
  std::uint32_t column(std::uint32_t component, const std::string& field);
  [[nodiscard]] std::string column_name(std::uint32_t column) const;

  bool is_hash_log = false;
  char separator = 0;  // 0 for JSON Lines.
  std::vector<std::string> components;
  std::vector<Column> columns;
  std::vector<std::string> ignored_columns;

 private:
  std::map<std::string, std::uint32_t> component_numbers_;
  std::map<std::pair<std::uint32_t, std::string>, std::uint32_t> column_numbers_;
  std::uint32_t latest_column_ = 0;
};

class RowReader {
 public:
  RowReader(const LogFile& file, LogLayout& layout) : lines(file), layout_(layout) {}
  virtual ~RowReader() = default;
  // False at the end. Throws BadRow, having set the row's place.
  bool next(LogRow& row);
  // Such a row of a hash log is no record of its tick, so it replaces none.
  [[nodiscard]] bool lacks_hash(const LogRow& row) const { return layout_.is_hash_log && row.hash.empty(); }

  LineReader lines;

 protected:
  // Asked of a line that begins as a comment does.
  virtual bool is_row(std::string_view /*line*/) { return false; }
  // False for a line that holds no row.
  virtual bool parse(std::string_view line, LogRow& row) = 0;
  LogLayout& layout_;
};

// Tells the form from the content, and stops before the first row.
[[nodiscard]] std::unique_ptr<RowReader> open_rows(const LogFile& file, LogLayout& layout);
[[nodiscard]] std::unique_ptr<RowReader> json_rows(const LogFile& file, LogLayout& layout);
// Null unless the line at `header` names the columns of a log.
[[nodiscard]] std::unique_ptr<RowReader> csv_rows(const LogFile& file, LogLayout& layout, LogPlace header);

// The component and the field of "Position.x"; the component of "hp" has no name.
[[nodiscard]] std::pair<std::string, std::string> split_column_name(const std::string& name);

enum class ColumnRole : std::uint8_t { kOther, kTick, kEntity, kHash };
[[nodiscard]] ColumnRole column_role(std::string_view name);
// Which of the names has the role. `tick` and `entity` come before their synonyms; other doubt is a BadRow.
[[nodiscard]] std::optional<std::size_t> find_role(const std::vector<std::string>& names, ColumnRole role);
// These four throw BadRow.
void check_tick_cells(std::uint64_t cells);
void check_name_length(const std::string& name);
[[nodiscard]] Tick read_tick(std::string_view text);
[[nodiscard]] std::uint64_t read_entity(std::string_view text);
[[nodiscard]] std::string_view without_padding(std::string_view text);
// In backticks, and cut to a length that suits a message.
[[nodiscard]] std::string excerpt_of(std::string_view text);

}  // namespace sametick::harness
