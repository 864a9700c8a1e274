#include "trace/logs/rows.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "scenario/number_text.hpp"

namespace sametick::harness {
namespace {

void check_new_name(const std::string& name, std::size_t names_so_far) {
  check_name_length(name);
  if (names_so_far >= kLogColumnsMax)
    throw BadRow(fmt::format("the log has more than {} columns", kLogColumnsMax));
}

std::optional<std::uint64_t> whole_number_in(std::string_view text, bool may_be_negative) {
  // "1.000" is one to some people, and a thousand to others.
  if (text.size() > 4 && text[text.size() - 4] == '.') return std::nullopt;
  const auto decimal = parse_decimal(text);
  const auto magnitude = decimal ? decimal->magnitude() : std::nullopt;
  if (!magnitude) return std::nullopt;
  return integer_bits(decimal->negative, *magnitude,
                      decimal->negative && may_be_negative ? Type::kI64 : Type::kU64);
}

}  // namespace

std::optional<std::uint32_t> LogLayout::find_component(const std::string& name) const {
  const auto found = component_numbers_.find(name);
  return found == component_numbers_.end() ? std::nullopt : std::optional(found->second);
}

std::uint32_t LogLayout::component(const std::string& name) {
  if (const auto found = find_component(name)) return *found;
  check_new_name(name, components.size());
  components.push_back(name);
  return component_numbers_[name] = static_cast<std::uint32_t>(components.size() - 1);
}

std::uint32_t LogLayout::column(std::uint32_t component, const std::string& field) {
  // Most lines have their columns in the order of the first.
  const std::uint32_t next = latest_column_ + 1 < columns.size() ? latest_column_ + 1 : 0;
  if (next < columns.size() && columns[next].component == component && columns[next].field == field)
    return latest_column_ = next;
  const std::pair key(component, field);
  if (const auto found = column_numbers_.find(key); found != column_numbers_.end())
    return latest_column_ = found->second;
  check_new_name(field, columns.size());
  columns.push_back({component, field});
  return column_numbers_[key] = static_cast<std::uint32_t>(columns.size() - 1);
}

std::pair<std::string, std::string> split_column_name(const std::string& name) {
  const std::size_t dot = name.find('.');
  if (dot == 0 || dot >= name.size() - 1) return {"", name};
  return {name.substr(0, dot), name.substr(dot + 1)};
}

std::string LogLayout::column_name(std::uint32_t column) const {
  const std::string& owner = components[columns[column].component];
  return owner.empty() ? columns[column].field : owner + '.' + columns[column].field;
}

bool RowReader::next(LogRow& row) {
  for (;;) {
    row.place = lines.place();
    const auto line = lines.next();
    if (!line) return false;
    const std::string_view text = without_padding(*line);
    if (text.empty() || ((text.starts_with('#') || text.starts_with("//")) && !is_row(*line))) continue;
    if (text.find('\0') != std::string_view::npos)
      throw BadRow("the line has a zero byte, so the log is damaged");
    row.entity.reset();
    row.hash.clear();
    row.parts.clear();
    row.cells.clear();
    row.tokens.clear();
    if (parse(*line, row)) return true;
  }
}

std::unique_ptr<RowReader> open_rows(const LogFile& file, LogLayout& layout) {
  LineReader lines(file);
  std::uint64_t likeliest_line = 0;
  std::string likeliest;
  while (lines.place().line <= kLogTitleLinesMax) {
    const LogPlace place = lines.place();
    const auto line = lines.next();
    if (!line) break;
    const std::string_view text = without_padding(*line);
    if (text.empty()) continue;
    if (text.starts_with('{')) {
      auto reader = json_rows(file, layout);
      reader->lines.seek(place);
      return reader;
    }
    if (likeliest.empty() && (text == "[" || text.starts_with("[{"))) {
      file.refuse(place.line,
                  "this is one JSON array; a log has an object on each line, as `jq -c '.[]'` writes");
    }
    if (auto reader = csv_rows(file, layout, place)) return reader;
    const auto has_cells = [](std::string_view each) {
      return each.find_first_of(",;\t|") != std::string_view::npos;
    };
    if (likeliest.empty() || (!has_cells(likeliest) && has_cells(text))) {
      likeliest = text.substr(0, 200);
      likeliest_line = place.line;
    }
  }
  if (likeliest.empty()) file.refuse(0, "the log is empty");
  if (likeliest.find('\0') != std::string::npos) file.refuse(0, "is neither a trace nor a text log");
  file.refuse(likeliest_line,
              fmt::format("unknown column layout {}; a hash log has the columns `tick` and `hash`, and a "
                          "state log has `tick`, `entity` and one for each field",
                          excerpt_of(likeliest)));
}

ColumnRole column_role(std::string_view name) {
  if (name.size() > 8) return ColumnRole::kOther;
  const std::string word = ascii_lower(name);
  if (word == "tick" || word == "frame" || word == "turn" || word == "step") return ColumnRole::kTick;
  if (word == "hash" || word == "checksum" || word == "crc" || word == "digest") return ColumnRole::kHash;
  return word == "entity" || word == "id" ? ColumnRole::kEntity : ColumnRole::kOther;
}

std::optional<std::size_t> find_role(const std::vector<std::string>& names, ColumnRole role) {
  std::vector<std::size_t> found;
  std::vector<std::size_t> preferred;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (column_role(names[i]) != role) continue;
    found.push_back(i);
    if (const std::string word = ascii_lower(names[i]); word == "tick" || word == "entity")
      preferred.push_back(i);
  }
  if (!preferred.empty()) found = preferred;
  if (found.size() > 1) {
    const char* what = role == ColumnRole::kTick ? "tick" : role == ColumnRole::kHash ? "hash" : "entity";
    throw BadRow(fmt::format("both `{}` and `{}` could be the {}; rename one", names[found[0]],
                             names[found[1]], what));
  }
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

void check_tick_cells(std::uint64_t cells) {
  if (cells > kLogTickCellsMax)
    throw BadRow(fmt::format("one tick has more than {} values", kLogTickCellsMax));
}

void check_name_length(const std::string& name) {
  if (name.size() > kLogNameBytesMax)
    throw BadRow(fmt::format("a name is longer than {} bytes", kLogNameBytesMax));
}

Tick read_tick(std::string_view text) {
  if (const auto tick = parse_unsigned(text)) return *tick;
  if (const auto tick = whole_number_in(text, false)) return *tick;
  if (text.empty()) throw BadRow("the row has no tick");
  throw BadRow(fmt::format("the tick {} is not a plain whole number from 0", excerpt_of(text)));
}

std::uint64_t read_entity(std::string_view text) {
  if (const auto id = parse_id(text)) return *id;
  if (const auto id = whole_number_in(text, true)) return *id;
  throw BadRow(fmt::format("the entity {} is not a plain whole number of 64 bits", excerpt_of(text)));
}

std::string_view without_padding(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && (is_space(text[0]) || text.starts_with(kNoBreakSpace)))
    text.remove_prefix(is_space(text[0]) ? 1 : 2);
  while (!text.empty() && (is_space(text.back()) || text.ends_with(kNoBreakSpace)))
    text.remove_suffix(is_space(text.back()) ? 1 : 2);
  return text;
}

std::string excerpt_of(std::string_view text) {
  constexpr std::size_t kShown = 80;
  return fmt::format("`{}{}`", text.substr(0, kShown), text.size() > kShown ? "..." : "");
}

}  // namespace sametick::harness
