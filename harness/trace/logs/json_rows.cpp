#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/signals.hpp"
#include "scenario/number_text.hpp"
#include "trace/logs/json_line.hpp"
#include "trace/logs/rows.hpp"

namespace sametick::harness {
namespace {

std::string unescaped_name(const std::string& key) {
  return key.starts_with(kNameEscape) ? key.substr(kNameEscape.size()) : key;
}

// Empty for an array or object.
std::string_view plain_key(const JsonNode& node) {
  return node.kind <= JsonNode::kValue ? node.key : std::string_view();
}

void list_plain_keys(const JsonNode& object, std::vector<std::string>& keys) {
  keys.clear();
  for (const JsonNode& node : object.children) keys.emplace_back(plain_key(node));
}

// A state log may begin with the hash of its first tick.
bool has_an_entity(const LogFile& file, LogPlace from) {
  LineReader lines(file);
  lines.seek(from);
  std::vector<std::string> keys;
  while (const auto line = lines.next()) {
    throw_if_interrupted();
    const std::string text = ascii_lower(*line);
    if (text.find("\"entity\"") == std::string::npos && text.find("\"id\"") == std::string::npos) continue;
    try {
      list_plain_keys(parse_json_line(*line), keys);
      if (find_role(keys, ColumnRole::kEntity)) return true;
    } catch (const BadRow&) {
      continue;  // A comment, or a fault that is reported when its turn comes.
    }
  }
  return false;
}

class JsonRows final : public RowReader {
 public:
  JsonRows(const LogFile& file, LogLayout& layout) : RowReader(file, layout), file_(file) {}

 private:
  struct KnownRole {
    bool is_known = false;
    std::optional<std::size_t> key;
  };

  bool parse(std::string_view line, LogRow& row) override {
    JsonNode root = parse_json_line(line);
    if (root.kind != JsonNode::kObject) throw BadRow("the line is not a JSON object");
    take_keys(root);
    const auto tick = key_with(ColumnRole::kTick);
    if (!tick) throw BadRow("unknown layout: the line has no `tick`");
    row.tick = read_tick(root.children[*tick].token.text);
    const auto entity = key_with(ColumnRole::kEntity);
    if (!has_form_) choose_form(entity.has_value());
    if (layout_.is_hash_log) {
      if (entity) throw BadRow("the line has an entity, but the log began as a hash log");
      if (const auto hash = key_with(ColumnRole::kHash)) {
        row.hash = root.children[*hash].token.text;
        if (layout_.ignored_columns.empty()) list_ignored(root, *tick, *hash);
      }
      return true;
    }
    if (entity && root.children[*entity].kind != JsonNode::kNull)
      row.entity = read_entity(root.children[*entity].token.text);
    ++row_number_;
    for (std::size_t i = 0; i < root.children.size(); ++i) {
      if (i != tick && i != entity) read_member(root.children[i], row);
    }
    if (row.entity && row.parts.empty()) part_of(layout_.component(""), row);
    return true;
  }

  // Most lines have the keys of the line before, so their roles are kept.
  void take_keys(const JsonNode& root) {
    const auto is_same = [](const JsonNode& node, const std::string& key) { return plain_key(node) == key; };
    if (std::equal(root.children.begin(), root.children.end(), keys_.begin(), keys_.end(), is_same)) return;
    list_plain_keys(root, keys_);
    roles_ = {};
  }

  std::optional<std::size_t> key_with(ColumnRole role) {
    KnownRole& known = roles_.at(static_cast<std::size_t>(role));
    if (!known.is_known) known = {true, find_role(keys_, role)};
    return known.key;
  }

  void choose_form(bool has_entity) {
    has_form_ = true;
    if (!layout_.components.empty() || layout_.is_hash_log) return;  // Another reader has been here.
    layout_.is_hash_log = !has_entity && key_with(ColumnRole::kHash) && !has_an_entity(file_, lines.place());
  }

  void list_ignored(const JsonNode& root, std::size_t tick, std::size_t hash) {
    for (std::size_t i = 0; i < root.children.size(); ++i) {
      if (i != tick && i != hash) layout_.ignored_columns.push_back(root.children[i].key);
    }
  }

  void read_member(JsonNode& node, LogRow& row) {
    if (node.key == kUnusedKey) {
      for (const JsonNode& name : node.children) layout_.component(name.token.text);
    } else if (node.kind == JsonNode::kObject) {
      const std::uint32_t component = layout_.component(unescaped_name(node.key));
      const std::size_t part = part_of(component, row);
      for (JsonNode& child : node.children) {
        if (child.key != kEnabledKey) {
          read_field(child, component, unescaped_name(child.key), row);
        } else if (child.token.text == "true" || child.token.text == "false") {
          row.parts[part].enabled = child.token.text == "true";
        } else {
          throw BadRow(fmt::format("`{}` must be true or false", kEnabledKey));
        }
      }
    } else if (node.kind != JsonNode::kNull) {
      // Outside any entity, the nameless component would be taken for an entity's.
      const std::string name = unescaped_name(node.key);
      const auto [owner, field] = split_column_name(name);
      const std::uint32_t component = layout_.component(!row.entity && owner.empty() ? "global" : owner);
      part_of(component, row);
      read_field(node, component, field, row);
    }
  }

  static std::size_t part_of(std::uint32_t component, LogRow& row) {
    for (std::size_t i = row.parts.size(); i-- > 0;) {
      if (row.parts[i].component == component) return i;
    }
    row.parts.push_back({component});
    return row.parts.size() - 1;
  }

  void read_field(JsonNode& node, std::uint32_t component, const std::string& field, LogRow& row) {
    check_name_length(field);
    if (node.kind == JsonNode::kObject && node.children.size() == 1 && node.children[0].key == kBytesKey) {
      auto bytes = bytes_from_hex(node.children[0].token.text);
      if (!bytes) throw BadRow(fmt::format("`{}` must be pairs of hexadecimal digits", kBytesKey));
      node = {JsonNode::kValue, "", {std::move(*bytes), true}};
    }
    const auto is_value = [](const JsonNode& item) { return item.kind == JsonNode::kValue; };
    const bool is_array = node.kind == JsonNode::kArray;
    if (node.kind == JsonNode::kObject ||
        (is_array && !std::all_of(node.children.begin(), node.children.end(), is_value))) {
      for (std::size_t i = 0; i < node.children.size(); ++i) {
        JsonNode& child = node.children[i];
        read_field(child, component, is_array ? fmt::format("{}[{}]", field, i) : field + '.' + child.key,
                   row);
      }
      return;
    }
    const std::uint32_t column = layout_.column(component, field);
    if (last_rows_.size() <= column) last_rows_.resize(column + 1);
    if (std::exchange(last_rows_[column], row_number_) == row_number_) {
      throw BadRow(fmt::format("the line gives `{}` twice", layout_.column_name(column)));
    }
    if (node.kind == JsonNode::kNull) return;
    row.cells.push_back({column, static_cast<std::uint32_t>(row.tokens.size()),
                         static_cast<std::uint32_t>(is_array ? node.children.size() : 1), is_array});
    if (!is_array) row.tokens.push_back(std::move(node.token));
    for (JsonNode& item : node.children) row.tokens.push_back(std::move(item.token));
  }

  const LogFile& file_;
  bool has_form_ = false;
  std::vector<std::string> keys_;
  std::array<KnownRole, 4> roles_;  // By ColumnRole.
  std::uint64_t row_number_ = 0;
  std::vector<std::uint64_t> last_rows_;  // For each column, the number of the last row that had it.
};

}  // namespace

std::unique_ptr<RowReader> json_rows(const LogFile& file, LogLayout& layout) {
  return std::make_unique<JsonRows>(file, layout);
}

}  // namespace sametick::harness
