#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "scenario/number_text.hpp"
#include "scenario/utf8_source.hpp"
#include "trace/logs/rows.hpp"
#include "trace/logs/sources.hpp"

namespace sametick::harness {
namespace {

std::string jsonl_key(const std::string& name, bool is_top_level) {
  const bool is_taken = name.starts_with('$') || (is_top_level && (name == "tick" || name == "entity"));
  const std::string valid = valid_utf8_bytes(name) == name.size() ? name : printable(name);
  return double_quoted(is_taken ? std::string(kNameEscape) + valid : valid) + ':';
}

// JSON has no number for a NaN or an infinity, and no truth value for a byte above 1.
std::string jsonl_item(Type type, std::uint64_t bits) {
  if (type == Type::kBool) return bits > 1 ? fmt::format("\"{}\"", bits) : bits == 1 ? "true" : "false";
  if (!is_float(type))
    return is_signed(type) ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits);
  return std::isfinite(item_number(type, bits)) ? item_text(type, bits)
                                                : double_quoted(item_text(type, bits));
}

std::string jsonl_value(const Field& field, std::string_view items) {
  if (field.type == Type::kBytes) return double_quoted(bytes_as_hex(items));
  if (field.type == Type::kText) {
    if (valid_utf8_bytes(items) == items.size()) return double_quoted(items);
    return fmt::format("{{\"{}\":\"{}\"}}", kBytesKey, bytes_as_hex(items));
  }
  if (field.count == 1 || field.optional)
    return items.empty() ? "null" : jsonl_item(field.type, item_bits(field.type, items, 0));
  std::string text = "[";
  for (std::size_t i = 0; i < items.size() / item_bytes(field.type); ++i) {
    (text += i == 0 ? "" : ",") += jsonl_item(field.type, item_bits(field.type, items, i));
  }
  return text + ']';
}

class JsonlWriter {
 public:
  JsonlWriter(const Schema& schema, ByteSink& out) : schema_(schema), out_(out) {
    for (std::uint32_t i = 0; i < schema.components.size(); ++i) {
      if (schema.components[i].local) continue;
      unused_.emplace(schema.components[i].name, i);
    }
    synced_ = unused_;
  }

  void write(Tick tick, const Snapshot& state) {
    std::string globals;
    std::map<std::uint64_t, std::string> entities;
    for (const auto& entry : synced_) {
      const Component& component = schema_.components[entry.second];
      bool is_used = false;
      for_each_row(schema_, state, entry.second, [&](const Row& row) {
        add_row(component, row, component.global ? globals : entities[row.id]);
        is_used = true;
      });
      if (is_used) unused_.erase(entry.first);
    }
    for (const auto& [id, members] : entities)
      add_line(fmt::format("{{\"tick\":{},\"entity\":{}{}}}\n", tick, id, members));
    if (!globals.empty() || entities.empty()) add_line(fmt::format("{{\"tick\":{}{}}}\n", tick, globals));
  }

  // Without the names of the components that had no row, a run in which one had would seem to agree.
  void finish(Tick last_tick) {
    std::vector<std::string> names;
    names.reserve(unused_.size());
    for (const auto& entry : unused_) names.push_back(double_quoted(entry.first));
    if (!names.empty())
      pending_ += fmt::format("{{\"tick\":{},\"{}\":[{}]}}\n", last_tick, kUnusedKey, join(names, ","));
    out_.write(pending_);
  }

 private:
  static void add_row(const Component& component, const Row& row, std::string& members) {
    std::string fields = row.enabled ? "" : fmt::format(",\"{}\":false", kEnabledKey);
    for (std::size_t i = 0; i < component.fields.size(); ++i) {
      const Field& field = component.fields[i];
      if (!field.local)
        ((fields += ',') += jsonl_key(field.name, false)) += jsonl_value(field, row.fields[i]);
    }
    if (component.name.empty()) {
      members += fields;
    } else {
      members += fmt::format(",{}{{{}}}", jsonl_key(component.name, true),
                             std::string_view(fields).substr(fields.empty() ? 0 : 1));
    }
  }

  void add_line(const std::string& line) {
    constexpr std::size_t kFlushBytes = 1 << 16;
    if ((pending_ += line).size() >= kFlushBytes) out_.write(std::exchange(pending_, {}));
  }

  const Schema& schema_;
  ByteSink& out_;
  std::map<std::string, std::uint32_t> synced_;
  std::map<std::string, std::uint32_t> unused_;
  std::string pending_;
};

}  // namespace

void export_jsonl(TickSource& source, std::optional<Tick> tick, ByteSink& out) {
  JsonlWriter writer(source.header().schema, out);
  std::optional<Tick> written;
  std::vector<std::string> nearest;
  while (const TickRecord* record = source.next()) {
    if (!record->state) continue;
    if (!tick || record->tick == *tick) {
      writer.write(record->tick, *record->state);
      written = record->tick;
    }
    if (!tick) continue;
    if (record->tick < *tick) nearest.clear();
    nearest.push_back(std::to_string(record->tick));
    if (record->tick >= *tick) break;
  }
  if (written) writer.finish(*written);
  if (source.ending().kind != Ending::kComplete && !(tick && written))
    throw InputError(source.name(), source.ending().message);
  if (written) return;
  if (!nearest.empty()) {
    throw InputError(source.name(),
                     fmt::format("holds no state for tick {}; the nearest is at {}", *tick,
                                 (nearest.size() == 1 ? "tick " : "ticks ") + in_words(nearest)));
  }
  const bool is_trace = source.form() == TickSource::Form::kTrace;
  throw InputError(source.name(), is_trace ? "holds no state to export; record it with --detail state"
                                           : "is a hash log, which holds no state to export");
}

}  // namespace sametick::harness
