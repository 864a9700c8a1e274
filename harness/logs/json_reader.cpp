#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "logs/limits.hpp"
#include "logs/rows.hpp"
#include "scenario/number_text.hpp"

namespace sametick::harness {
namespace {

// Each node is followed by its children. Numbers keep their digits.
struct JsonNode {
  enum Kind : std::uint8_t { kNull, kBare, kString, kArray, kObject };
  Kind kind = kNull;
  std::uint32_t end = 0;  // The index after its last descendant.
  std::string_view key;
  std::string_view text;
};

// RapidJSON chooses these names, and calls them without virtual functions.
// NOLINTBEGIN(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)
class JsonNodes : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonNodes> {
 public:
  bool Null() { return add(JsonNode::kNull); }
  bool Bool(bool value) { return add(JsonNode::kBare, value ? "true" : "false"); }
  bool RawNumber(const char* text, unsigned size, bool /*copy*/) {
    return add(JsonNode::kBare, {text, size});
  }
  bool String(const char* text, unsigned size, bool /*copy*/) { return add(JsonNode::kString, {text, size}); }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    key_ = {text, size};
    return true;
  }
  bool StartObject() { return open(JsonNode::kObject); }
  bool StartArray() { return open(JsonNode::kArray); }
  bool EndObject(unsigned /*members*/) { return close(); }
  bool EndArray(unsigned /*items*/) { return close(); }
  // NOLINTEND(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)

  // The nodes are valid until the next call.
  rapidjson::ParseResult parse(std::string_view line) {
    nodes.clear();
    open_.clear();
    text_ = line;
    rapidjson::InsituStringStream stream(text_.data());
    return reader_.Parse < rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag |
           rapidjson::kParseNanAndInfFlag > (stream, *this);
  }

  std::vector<JsonNode> nodes;

 private:
  bool add(JsonNode::Kind kind, std::string_view text = {}) {
    if (nodes.size() >= kLogLineValuesMax)
      throw BadRow(fmt::format("the line has more than {} values", kLogLineValuesMax));
    nodes.push_back({kind, static_cast<std::uint32_t>(nodes.size() + 1), std::exchange(key_, {}), text});
    return true;
  }
  bool open(JsonNode::Kind kind) {
    if (open_.size() >= kLogNestingMax)
      throw BadRow(fmt::format("the line is nested more than {} deep", kLogNestingMax));
    open_.push_back(nodes.size());
    return add(kind);
  }
  bool close() {
    nodes[open_.back()].end = static_cast<std::uint32_t>(nodes.size());
    open_.pop_back();
    return true;
  }

  rapidjson::Reader reader_;
  std::string text_;
  std::string_view key_;
  std::vector<std::size_t> open_;
};

class JsonReader final : public RowReader {
 public:
  JsonReader(const LogFile& file, LogColumns& shared) : RowReader(Form::kJson, file, shared) {}

 private:
  // A place in the lines' structure, which remembers what its name means and which column it is.
  struct Path {
    std::string component;
    std::string field;
    NameMeaning meaning;
    std::optional<std::uint32_t> column;
    std::map<std::string, Path, std::less<>> children;
    // The children in the order of the last object here, which most objects repeat.
    std::vector<std::pair<const std::string, Path>*> usual;
  };

  Line parse(std::string_view line) override {
    const std::string_view text = without_padding(line);
    if (text.starts_with('#') || text.starts_with("//")) return Line::kBlank;
    if (text.starts_with("[{")) return Line::kOther;
    // A console may have put a timestamp before the object.
    const std::size_t start = text.starts_with('{') ? 0 : text.find("{\"");
    if (start == text.npos) {
      const bool is_fragment = text.ends_with('}') && text.find("\":") != text.npos;
      if (is_fragment && !own_columns.empty()) throw BadRow("the line is not a whole JSON object");
      return Line::kOther;
    }
    if (const rapidjson::ParseResult result = json_.parse(text.substr(start)); result.IsError()) {
      if (text == "{") throw BadRow("a log has one whole JSON object on each line, as `jq -c .` writes");
      if (start > 0 && (own_columns.empty() || text.find('"' + tick_key_ + '"') == text.npos))
        return Line::kOther;
      const std::string rest = ascii_lower(
          text.substr(std::min(text.size(), start + std::max<std::size_t>(result.Offset(), 1) - 1), 4));
      const bool is_nan = rest.find("nan") != rest.npos || rest.find("inf") != rest.npos;
      throw BadRow(fmt::format("invalid JSON at column {}: {}", start + result.Offset() + 1,
                               is_nan ? "write NaN and Infinity in that letter case, or in quotes"
                                      : rapidjson::GetParseError_En(result.Code())));
    }
    RoleChoice tick;
    const RoleChoice entity = find_roles(0, root_, &tick);
    const auto tick_node = tick.winner("tick");
    if (!tick_node) {
      std::vector<std::string_view> keys;
      for (std::size_t i = 1; i < nodes_.size(); i = nodes_[i].end) keys.push_back(nodes_[i].key);
      return other_unless_damaged(keys);
    }
    if (tick_key_.empty()) tick_key_ = nodes_[*tick_node].key;
    set_tick(nodes_[*tick_node].text, tick.claim());
    lists_.clear();
    read_entity(0, root_, entity, *tick_node);
    for (const auto& [array, path] : lists_) {
      for (std::size_t i = array + 1; i < nodes_[array].end; i = nodes_[i].end)
        read_entity(i, *path, find_roles(i, *path), 0);
    }
    return Line::kRows;
  }

  Path& child(Path& parent, std::size_t position, std::string_view key) {
    if (position < parent.usual.size() && parent.usual[position]->first == key)
      return parent.usual[position]->second;
    auto found = parent.children.find(key);
    if (found == parent.children.end()) {
      if (++paths_ > 2 * kLogColumnsMax)
        throw BadRow(fmt::format("there are more than {} columns", kLogColumnsMax));
      if (parent.field.size() + key.size() > kLogNameBytesMax)
        throw BadRow(fmt::format("a name is longer than {} bytes", kLogNameBytesMax));
      const bool is_escaped = key.starts_with(kNameEscape);
      const std::string name(key.substr(is_escaped ? kNameEscape.size() : 0));
      const bool is_joined = parent.field.empty() || key.starts_with('[');
      found = parent.children
                  .emplace(key, Path{parent.component, parent.field + (is_joined ? "" : ".") + name,
                                     is_escaped ? NameMeaning() : meaning_of(key, columns.options)})
                  .first;
    }
    parent.usual.resize(std::max(parent.usual.size(), position + 1), &*found);
    parent.usual[position] = &*found;
    return found->second;
  }

  RoleChoice find_roles(std::size_t object, Path& path, RoleChoice* tick = nullptr) {
    RoleChoice entity;
    for (std::size_t i = object + 1, position = 0; i < nodes_[object].end; i = nodes_[i].end, ++position) {
      const NameMeaning& meaning = child(path, position, nodes_[i].key).meaning;
      if (nodes_[i].kind > JsonNode::kString) continue;
      entity.offer(i, nodes_[i].key, meaning.entity);
      if (tick != nullptr) tick->offer(i, nodes_[i].key, meaning.tick);
    }
    return entity;
  }

  void read_entity(std::size_t object, Path& path, const RoleChoice& entity, std::size_t tick) {
    const auto id = entity.winner("id");
    add_row(id ? nodes_[*id].text : "", entity.claim());
    is_global_ = object == 0 && !id;
    for (std::size_t i = object + 1, position = 0; i < nodes_[object].end; i = nodes_[i].end, ++position) {
      if (i == tick || i == id) continue;
      Path& member = child(path, position, nodes_[i].key);
      if (object == 0 && nodes_[i].key == kUnusedKey) {
        for (std::size_t name = i + 1; is_first_pass && name < nodes_[i].end; ++name)
          unused_components.emplace_back(nodes_[name].text);
      } else if (object == 0 && nodes_[i].kind == JsonNode::kObject && !is_bytes(i)) {
        read_component(i, child(components_, position, nodes_[i].key));
      } else {
        has_empty_hash |= member.meaning.hash > 0;
        read_value(i, member);
      }
    }
  }

  void read_component(std::size_t object, Path& path) {
    if (!path.column) {
      path.component = std::exchange(path.field, "");
      path.column = own(columns.number(path.component, ""));
    }
    const std::size_t values = rows.values();
    for (std::size_t i = object + 1, position = 0; i < nodes_[object].end; i = nodes_[i].end, ++position) {
      if (nodes_[i].key != kEnabledKey) {
        read_value(i, child(path, position, nodes_[i].key));
      } else if (nodes_[i].text == "false") {
        add_value(*path.column, "disabled", LogValue::kComponent);
      } else if (nodes_[i].text != "true") {
        throw BadRow(fmt::format("`{}` must be true or false", kEnabledKey));
      }
    }
    if (rows.values() == values) add_value(*path.column, "enabled", LogValue::kComponent);
  }

  [[nodiscard]] bool is_bytes(std::size_t node) const {
    return nodes_[node].end == node + 2 && nodes_[node + 1].key == kBytesKey;
  }

  std::uint32_t column_of(Path& path) {
    if (!path.column)
      path.column = own(path.component.empty() ? columns.number_of_name(path.field)
                                               : columns.number(path.component, path.field));
    return *path.column;
  }

  void read_value(std::size_t index, Path& path) {
    const JsonNode& node = nodes_[index];
    if (node.kind == JsonNode::kArray) {
      read_array(index, path);
    } else if (node.kind == JsonNode::kNull) {
      column_of(path);
    } else if (node.kind != JsonNode::kObject) {
      add_value(column_of(path), node.text,
                node.kind == JsonNode::kString ? LogValue::kString : LogValue::kBare);
    } else if (is_bytes(index)) {
      const auto bytes = bytes_from_hex(nodes_[index + 1].text);
      if (!bytes) throw BadRow(fmt::format("`{}` must be pairs of hexadecimal digits", kBytesKey));
      add_value(column_of(path), *bytes, LogValue::kString);
    } else if (node.end == index + 1) {
      add_value(column_of(path), "{}", LogValue::kString);
    } else {
      for (std::size_t i = index + 1, position = 0; i < node.end; i = nodes_[i].end, ++position)
        read_value(i, child(path, position, nodes_[i].key));
    }
  }

  void read_array(std::size_t array, Path& path) {
    add_value(column_of(path), "", LogValue::kArray);
    if (is_global_ && lists_entities(array, path)) return;
    for (std::size_t i = array + 1, position = 0; i < nodes_[array].end; i = nodes_[i].end, ++position) {
      if (nodes_[i].kind == JsonNode::kNull) {
        add_value(column_of(path), "null", LogValue::kString);
      } else {
        const bool is_item = nodes_[i].kind <= JsonNode::kString || is_bytes(i);
        read_value(i, is_item ? path : child(path, position, fmt::format("[{}]", position)));
      }
    }
  }

  // If each item is an object with an id, they become rows of a component that is named after the array.
  bool lists_entities(std::size_t array, Path& path) {
    if (nodes_[array].end == array + 1 || nodes_[array + 1].kind != JsonNode::kObject) return false;
    const std::string name = columns[column_of(path)].name();
    Path& items = lists_by_name_.try_emplace(name, Path{.component = name}).first->second;
    for (std::size_t i = array + 1; i < nodes_[array].end; i = nodes_[i].end) {
      if (nodes_[i].kind != JsonNode::kObject || find_roles(i, items).claim() == 0) return false;
    }
    lists_.emplace_back(array, &items);
    return true;
  }

  JsonNodes json_;
  const std::vector<JsonNode>& nodes_ = json_.nodes;
  Path root_;
  Path components_;
  std::map<std::string, Path> lists_by_name_;
  std::vector<std::pair<std::size_t, Path*>> lists_;  // The arrays of entities in this line.
  std::size_t paths_ = 0;
  std::string tick_key_;
  bool is_global_ = false;
};

}  // namespace

std::unique_ptr<RowReader> json_reader(const LogFile& file, LogColumns& columns) {
  return std::make_unique<JsonReader>(file, columns);
}

}  // namespace sametick::harness
