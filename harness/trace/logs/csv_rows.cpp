#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "base/text.hpp"
#include "scenario/number_text.hpp"
#include "scenario/utf8_source.hpp"
#include "trace/logs/rows.hpp"

namespace sametick::harness {
namespace {

// A cell that is not UTF-8 was most likely saved in a Western code page.
std::string cell_as_utf8(std::string cell) {
  if (valid_utf8_bytes(cell) == cell.size()) return cell;
  std::string text;
  for (const char c : cell) append_utf8(text, static_cast<unsigned char>(c));
  return text;
}

std::string header_name(const std::string& cell) { return std::string(without_padding(cell_as_utf8(cell))); }

// #DIV/0!, #NAME? or #N/A, in any language.
bool is_spreadsheet_error(std::string_view cell) {
  return cell.find_first_of(" abcdefghijklmnopqrstuvwxyz") == std::string_view::npos &&
         cell.find_first_of("!?N") != std::string_view::npos && cell.starts_with('#');
}

class CsvRows final : public RowReader {
 public:
  using RowReader::RowReader;

  bool read_header() {
    std::string_view line = lines.next().value();
    if (line.starts_with('#')) line.remove_prefix(1);
    for (const char separator : {',', ';', '\t', '|'}) {
      separator_ = separator;
      if (!split_names(line)) continue;
      const auto has = [&](ColumnRole role) {
        return std::any_of(names_.begin(), names_.end(),
                           [&](const std::string& name) { return column_role(name) == role; });
      };
      if (has(ColumnRole::kTick) && (has(ColumnRole::kEntity) || has(ColumnRole::kHash))) {
        assign_columns();
        return true;
      }
    }
    return false;
  }

 private:
  bool split_names(std::string_view line) {
    try {
      split_cells(line, false);
    } catch (const BadRow&) {
      if (cells_.size() > kLogColumnsMax) throw;
      return false;  // A title may have stray quotes.
    }
    names_.clear();
    for (const std::string& cell : cells_) names_.push_back(header_name(cell));
    return true;
  }

  void assign_columns() {
    tick_ = find_role(names_, ColumnRole::kTick).value();
    const auto entity = find_role(names_, ColumnRole::kEntity);
    key_ = entity ? *entity : find_role(names_, ColumnRole::kHash).value();
    layout_.is_hash_log = !entity;
    layout_.separator = separator_;
    layout_.ignored_columns.clear();
    columns_.resize(names_.size());
    std::set<std::string> seen;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (i == tick_ || i == key_ || names_[i].empty()) continue;
      if (layout_.is_hash_log) {
        layout_.ignored_columns.push_back(names_[i]);
        continue;
      }
      if (!seen.insert(names_[i]).second)
        throw BadRow(fmt::format("two columns are named {}", excerpt_of(names_[i])));
      const auto [owner, field] = split_column_name(names_[i]);
      columns_[i] = layout_.column(layout_.component(owner), field);
    }
    if (entity && seen.empty())
      throw BadRow("unknown column layout: a state log needs a column for at least one field");
    while (names_.back().empty()) names_.pop_back();
  }

  // Reads from after an opening quote to after its closing one, which may be on a later line.
  void read_quoted(std::string_view& rest, std::string& cell, bool may_continue) {
    for (;;) {
      const std::size_t quote = rest.find('"');
      cell += rest.substr(0, quote);
      if (quote == std::string_view::npos) {
        const auto more = may_continue && cell.size() < kLogLineBytesMax ? lines.next() : std::nullopt;
        if (!more) throw BadRow("a quote is not closed");
        cell += '\n';
        rest = *more;
        continue;
      }
      rest.remove_prefix(quote + 1);
      if (!rest.starts_with('"')) return;
      cell += '"';
      rest.remove_prefix(1);
    }
  }

  void split_cells(std::string_view rest, bool may_continue) {
    cells_.clear();
    for (;;) {
      std::string& cell = cells_.emplace_back();
      if (cells_.size() > kLogColumnsMax)
        throw BadRow(fmt::format("the line has more than {} cells", kLogColumnsMax));
      while (rest.starts_with(' ')) rest.remove_prefix(1);
      const bool is_quoted = rest.starts_with('"');
      if (is_quoted) {
        rest.remove_prefix(1);
        read_quoted(rest, cell, may_continue);
      }
      const std::size_t end = rest.find(separator_);
      const std::string_view bare = without_padding(rest.substr(0, end));
      if (is_quoted && !bare.empty())
        throw BadRow(fmt::format("{} follows a closing quote", excerpt_of(bare)));
      cell += bare;
      if (end == std::string_view::npos) return;
      rest.remove_prefix(end + 1);
    }
  }

  void check_cell_count() const {
    const bool has_extra = cells_.size() > names_.size() &&
                           std::any_of(cells_.begin() + static_cast<std::ptrdiff_t>(names_.size()),
                                       cells_.end(), [](const std::string& cell) { return !cell.empty(); });
    if (cells_.size() >= names_.size() && !has_extra) return;
    throw BadRow(fmt::format(
        "the row has {}, and the header has {}{}", counted(cells_.size(), "cell"), names_.size(),
        has_extra && separator_ == ',' ? "; with decimal commas, separate the cells by semicolons" : ""));
  }

  // The first cell may be a colour, such as #ff0000, or a spreadsheet's error.
  bool is_row(std::string_view line) override {
    try {
      split_cells(line, false);
      check_cell_count();
      if (is_spreadsheet_error(cells_[0])) return true;
      std::ignore = read_tick(without_padding(cells_[tick_]));
      return true;
    } catch (const BadRow&) {
      return false;
    }
  }

  bool parse(std::string_view line, LogRow& row) override {
    split_cells(line, true);
    if (std::all_of(cells_.begin(), cells_.end(), [](const std::string& cell) { return cell.empty(); }))
      return false;
    check_cell_count();
    // Files that were joined end to end repeat their header.
    const auto is_name = [](const std::string& name, const std::string& cell) {
      return name == header_name(cell);
    };
    if (cells_[tick_] == names_[tick_] && std::equal(names_.begin(), names_.end(), cells_.begin(), is_name))
      return false;
    row.tick = read_tick(without_padding(cells_[tick_]));
    const std::string_view key = without_padding(cells_[key_]);
    if (layout_.is_hash_log) {
      row.hash = key;
      return true;
    }
    if (!key.empty()) row.entity = read_entity(key);
    has_part_.assign(layout_.components.size(), false);
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (columns_[i]) {
        add_cell(*columns_[i], cells_[i], row);
      } else if (i > 0 && names_[i].empty() && !cells_[i].empty()) {  // The first may be pandas's row number.
        throw BadRow(fmt::format("column {} has a value, and no name in the header", i + 1));
      }
    }
    return true;
  }

  void add_cell(std::uint32_t column, std::string& text, LogRow& row) {
    const std::uint32_t component = layout_.columns[column].component;
    // The nameless component stands for the entity itself, so it is there even if its cells are empty.
    if (text.empty() && !(row.entity && layout_.components[component].empty())) return;
    if (!has_part_[component]) row.parts.push_back({component});
    has_part_[component] = true;
    if (text.empty()) return;
    row.cells.push_back({column, static_cast<std::uint32_t>(row.tokens.size())});
    row.tokens.push_back({cell_as_utf8(std::move(text))});
  }

  char separator_ = ',';
  std::vector<std::string> names_;
  std::vector<std::optional<std::uint32_t>> columns_;
  std::size_t tick_ = 0;
  std::size_t key_ = 0;  // The entity, or the hash.
  std::vector<std::string> cells_;
  std::vector<bool> has_part_;  // By component, in this row.
};

}  // namespace

std::unique_ptr<RowReader> csv_rows(const LogFile& file, LogLayout& layout, LogPlace header) {
  auto reader = std::make_unique<CsvRows>(file, layout);
  reader->lines.seek(header);
  try {
    return reader->read_header() ? std::move(reader) : nullptr;
  } catch (const BadRow& error) {
    file.refuse(header.line, error.what());
  }
}

}  // namespace sametick::harness
