// A line of a table is a row, a header, console output or a damaged row. The last two must never be confused:
// a line that is taken for console output is not compared.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "base/text.hpp"
#include "logs/limits.hpp"
#include "logs/rows.hpp"
#include "scenario/number_text.hpp"

namespace sametick::harness {
namespace {

bool has_digit(std::string_view text) { return text.find_first_of("0123456789") != text.npos; }

// A number or a hash, and not a word.
bool is_figure(std::string_view text) {
  const bool is_hex = text.find_first_not_of("0123456789abcdefABCDEF") == text.npos;
  return (is_hex && (has_digit(text) || text.size() >= 4)) || is_number(text);
}

// Up to a space, a tab or a no-break space; npos if there is none.
std::size_t word_size(std::string_view text) {
  const std::size_t end = text.find_first_of(" \t");
  return std::min(end, text.substr(0, end).find("\xC2\xA0"));
}

class TableReader final : public RowReader {
 public:
  TableReader(const LogFile& file, LogColumns& shared) : RowReader(Form::kTable, file, shared) {}
  [[nodiscard]] std::uint32_t context() const override { return current_; }
  void rewind() override {
    RowReader::rewind();
    headers_.clear();
    current_ = 0;
    has_rows_ = false;
  }
  void resume(std::uint32_t context, Moment /*tick*/) override { current_ = context; }

 private:
  struct Header {
    char separator = ',';  // A space stands for any run of spaces and tabs.
    std::vector<std::string> names;
    std::size_t tick = 0;
    std::optional<std::size_t> entity;
    std::vector<NameMeaning> meanings;
    std::vector<std::optional<std::uint32_t>> columns;  // Filled at its first row.
    std::uint64_t line = 0;
  };

  Line parse(std::string_view line) override {
    const std::string_view text = without_padding(line);
    const bool is_comment = text.starts_with('#') || text.starts_with("//");
    if (!headers_.empty()) {
      Header& header = headers_[current_];
      const bool is_whole = split(line, header.separator, false);
      if (std::ranges::all_of(cells_, &std::string_view::empty)) return Line::kBlank;
      if (header.tick < cells_.size() && tick_in(header)) {
        // Only a row may have a quoted cell that goes on to the next line.
        if (!is_whole && !is_comment && header.separator != ' ') split(line, header.separator, true);
        if (is_row(header, is_comment)) return read_row(header);
      }
    }
    if (const auto read = read_header(text.starts_with('#') ? text.substr(1) : line)) return *read;
    if (!headers_.empty()) refuse_if_damaged(line, headers_[current_], is_comment);
    return is_comment || text.find_first_not_of("-=+|: \t") == text.npos ? Line::kBlank : Line::kOther;
  }

  [[nodiscard]] bool tick_in(const Header& header) const {
    return parse_moment(cells_[header.tick], header.meanings[header.tick].tick == NameMeaning::kNamedByFlag)
        .has_value();
  }

  [[nodiscard]] std::size_t figures() const {
    return static_cast<std::size_t>(std::ranges::count_if(cells_, is_figure));
  }

  // Asked of a line with a number in the place of the tick.
  [[nodiscard]] bool is_row(const Header& header, bool is_comment) const {
    const bool fits = cells_.size() == header.names.size();
    if (is_comment)
      return fits && header.separator != ' ';  // The first cell may be a colour, such as #ff0000.
    if (header.separator != ' ') return true;
    // Any sentence has spaces, so a header counts only if a row of figures follows it closely.
    if (!has_rows_)
      return fits && (header.tick == 0 || 2 * figures() >= cells_.size()) && place.line <= header.line + 4;
    const bool is_sentence = cells_.size() > 1 && !is_figure(cells_[header.tick == 0 ? 1 : 0]);
    const bool may_have_lost_a_cell =
        figures_of_first_row_ < header.names.size() && cells_.size() + 1 == header.names.size();
    return !is_sentence || ((fits || may_have_lost_a_cell) && figures() + 1 >= figures_of_first_row_);
  }

  void refuse_if_damaged(std::string_view line, const Header& header, bool is_comment) {
    const bool is_spaced = header.separator == ' ';
    if (is_spaced && !has_rows_) return;
    split(line, ' ', false);
    const bool has_only_figures = std::ranges::all_of(cells_, [](std::string_view word) {
      return has_digit(word) && word.find_first_not_of("0123456789abcdefABCDEFx.,;|+-\"") == word.npos;
    });
    split(line, header.separator, false);
    const std::size_t count = header.names.size();
    bool is_damaged = has_only_figures;
    if (cells_.size() >= count) {
      // Console output with no line end of its own leaves a row at the end of its line.
      const auto tail = std::span(cells_).last(count);
      const std::string_view tick = tail[header.tick];
      const auto others = static_cast<std::size_t>(std::ranges::count_if(tail, is_figure)) - is_figure(tick);
      const bool has_words = tick.find(' ') != tick.npos;
      if (is_spaced) {
        is_damaged |= others + 1 >= count && count > 2 && !is_number(tick) &&
                      (has_digit(tick) || tick.starts_with('*'));
      } else if (is_comment) {
        is_damaged |= tick.starts_with('#') && !has_words && ascii_lower(tick) != tick;  // #DIV/0! or #N/A
      } else {
        const bool has_only_cells = cells_.size() == count && line.find_first_of(" :=") == line.npos;
        is_damaged |= 2 * others >= count - 1 || (others > 0 && !has_words) || has_only_cells;
      }
    }
    if (!is_damaged) return;
    check_cell_count(header);
    set_tick(cells_[header.tick], header.meanings[header.tick].tick);
    throw BadRow("the row is damaged");
  }

  std::optional<Line> read_header(std::string_view line) {
    for (const char separator : {',', ';', '\t', '|', ' '}) {
      if (has_rows_ && separator != headers_[current_].separator) continue;
      if (separator == ' ' && !headers_.empty() && headers_[current_].separator != ' ') continue;
      if (!split(line, separator, false)) continue;
      while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
      if (cells_.size() < 2 || std::ranges::any_of(cells_, parse_decimal_cell)) continue;
      if (has_rows_ && !resembles(headers_[current_])) continue;
      Header header{.separator = separator, .names = {cells_.begin(), cells_.end()}, .line = place.line};
      if (!find_roles(header)) continue;
      const auto known = std::ranges::find(headers_, header.names, &Header::names);
      if (!has_rows_) {
        headers_ = {std::move(header)};
        return separator == ' ' ? Line::kOther : Line::kHeader;
      }
      current_ = static_cast<std::uint32_t>(known - headers_.begin());
      if (known == headers_.end()) headers_.push_back(std::move(header));
      return Line::kHeader;
    }
    return std::nullopt;
  }

  static bool parse_decimal_cell(std::string_view cell) { return parse_decimal(cell).has_value(); }

  // A later table of the same log may have other columns, but has the tick and one more in common.
  [[nodiscard]] bool resembles(const Header& header) const {
    const auto is_known = [&](std::string_view name) { return contains(header.names, name); };
    return contains(cells_, header.names[header.tick]) && std::ranges::count_if(cells_, is_known) > 1;
  }

  bool find_roles(Header& header) const {
    RoleChoice tick;
    RoleChoice entity;
    for (std::size_t i = 0; i < header.names.size(); ++i) {
      const std::string& name = header.names[i];
      const NameMeaning& meaning = header.meanings.emplace_back(
          name.size() > kLogNameBytesMax ? NameMeaning() : meaning_of(name, columns.options));
      tick.offer(i, name, meaning.tick);
      entity.offer(i, name, meaning.entity);
    }
    if (tick.claim() == 0) return false;
    try {
      header.tick = tick.winner("tick").value_or(0);
      header.entity = entity.winner("id");
    } catch (const BadRow&) {
      if (header.separator != ' ') throw;
      return false;  // A sentence, such as "step by step".
    }
    return true;
  }

  void number_columns(Header& header) {
    std::set<std::uint32_t> seen;
    std::vector<std::optional<std::uint32_t>> numbers(header.names.size());
    for (std::size_t i = 0; i < header.names.size(); ++i) {
      const std::string& name = header.names[i];
      if (i == header.tick || i == header.entity || name.empty()) continue;
      const std::uint32_t column = columns.number_of_name(name, true);
      if (!seen.insert(column).second)
        throw BadRow(fmt::format("two columns are named {}", excerpt_of(name)));
      numbers[i] = own(column);
    }
    if (seen.empty())
      throw BadRow("unknown column layout: a state log needs a column for at least one field");
    header.columns = std::move(numbers);
    has_semicolons = header.separator == ';';
    if (!std::exchange(has_rows_, true)) figures_of_first_row_ = figures();
  }

  void check_cell_count(const Header& header) const {
    const std::size_t count = header.names.size();
    if (cells_.size() >= count &&
        std::ranges::all_of(std::span(cells_).subspan(count), &std::string_view::empty))
      return;
    throw BadRow(fmt::format("the row has {}, and the header has {}{}", counted(cells_.size(), "cell"), count,
                             cells_.size() > count && header.separator == ','
                                 ? "; with decimal commas, separate the cells by semicolons"
                                 : ""));
  }

  Line read_row(Header& header) {
    if (header.columns.empty()) number_columns(header);
    check_cell_count(header);
    set_tick(cells_[header.tick], header.meanings[header.tick].tick);
    add_row(header.entity ? cells_[*header.entity] : "",
            header.entity ? header.meanings[*header.entity].entity : 0);
    has_empty_hash = true;
    for (std::size_t i = 0; i < header.names.size(); ++i) {
      const std::string_view cell = cells_[i];
      if (cell.empty()) continue;
      if (const auto column = header.columns[i]) {
        add_cell(*column, cell, header.separator != ',' || has_quotes_);
      } else if (i > 0 && header.names[i].empty()) {  // The first may be pandas's row number.
        throw BadRow(fmt::format("column {} has a value, and no name in the header", i + 1));
      }
    }
    return Line::kRows;
  }

  void add_cell(std::uint32_t column, std::string_view cell, bool may_have_comma) {
    if (const std::size_t comma = may_have_comma ? cell.find(',') : cell.npos; comma != cell.npos) {
      std::string pointed(cell);
      pointed[comma] = '.';
      if (is_number(pointed)) return add_value(column, pointed, LogValue::kDecimalComma);
    }
    add_value(column, cell);
  }

  // Fills cells_. False for a line whose quotes make no sense, unless `is_row`, which throws.
  bool split(std::string_view rest, char separator, bool is_row) {
    cells_.clear();
    has_quotes_ = false;
    for (;;) {
      if (cells_.size() >= kLogColumnsMax)
        throw BadRow(fmt::format("the line has more than {} cells", kLogColumnsMax));
      while (rest.starts_with(' ')) rest.remove_prefix(1);
      if (separator == ' ') rest = without_padding(rest);
      if (separator == ' ' && rest.empty()) return true;
      const bool is_quoted = rest.starts_with('"');
      if (is_quoted && !read_quoted(rest, is_row)) return false;
      const std::size_t end = separator == ' ' ? word_size(rest) : rest.find(separator);
      const std::string_view bare = without_padding(rest.substr(0, end));
      if (is_quoted && !bare.empty()) {
        if (is_row) throw BadRow(fmt::format("{} follows a closing quote", excerpt_of(bare)));
        return false;
      }
      if (!is_quoted) cells_.push_back(bare);
      if (end == rest.npos) return true;
      rest.remove_prefix(separator == ' ' ? end : end + 1);
    }
  }

  // Reads from an opening quote to after its closing one, which in a row may be on a later line.
  bool read_quoted(std::string_view& rest, bool is_row) {
    if (!std::exchange(has_quotes_, true)) {
      kept_.clear();
      kept_cells_ = 0;
    }
    std::string cell;
    for (rest.remove_prefix(1);;) {
      const std::size_t quote = rest.find('"');
      cell += rest.substr(0, quote);
      if (quote == rest.npos) {
        if (!is_row) return false;
        // The cells so far lie in the line that is about to be replaced.
        for (; kept_cells_ < cells_.size(); ++kept_cells_)
          cells_[kept_cells_] = kept_.emplace_back(cells_[kept_cells_]);
        const auto more = cell.size() < kLogLineBytesMax ? lines.next() : std::nullopt;
        if (!more) throw BadRow("a quote is not closed");
        cell += '\n';
        rest = *more;
        continue;
      }
      rest.remove_prefix(quote + 1);
      if (!rest.starts_with('"')) break;
      cell += '"';
      rest.remove_prefix(1);
    }
    cells_.emplace_back(kept_.emplace_back(std::move(cell)));
    return true;
  }

  std::vector<Header> headers_;
  std::uint32_t current_ = 0;
  bool has_rows_ = false;
  std::size_t figures_of_first_row_ = 0;
  std::vector<std::string_view> cells_;
  bool has_quotes_ = false;
  std::deque<std::string> kept_;  // The text of the cells that do not lie in the current line.
  std::size_t kept_cells_ = 0;
};

}  // namespace

std::unique_ptr<RowReader> table_reader(const LogFile& file, LogColumns& columns) {
  return std::make_unique<TableReader>(file, columns);
}

}  // namespace sametick::harness
