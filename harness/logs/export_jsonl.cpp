#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "logs/inspect.hpp"
#include "logs/text_log.hpp"
#include "scenario/number_text.hpp"

namespace sametick::harness {
namespace {

std::string jsonl_key(const std::string& name, bool is_taken) {
  const std::string valid = valid_utf8_bytes(name) == name.size() ? name : printable(name);
  return double_quoted(is_taken || name.starts_with('$') ? std::string(kNameEscape) + valid : valid) + ':';
}

std::string jsonl_text(std::string_view text) {
  return valid_utf8_bytes(text) == text.size()
             ? double_quoted(text)
             : fmt::format("{{\"{}\":\"{}\"}}", kBytesKey, bytes_as_hex(text));
}

// JSON has no number for a NaN or an infinity, and no truth value for a byte above 1.
std::string jsonl_item(const LogValue& value, const ValueRules& rules) {
  if (value.kind == LogValue::kString || rules.is_hash) return jsonl_text(value.text);
  if (!rules.type) return json_number(value.text).value_or(jsonl_text(value.text));
  const bool is_plain = rules.type == Type::kBool ? value.text.size() > 3 : !contains(value.text, 'n');
  return is_plain ? std::string(value.text) : jsonl_text(value.text);
}

// Each begins with a comma.
std::string jsonl_members(std::span<const LogValue> values, const LogColumns& columns) {
  std::string members;
  while (!values.empty()) {
    const LogColumn& owner = columns[values[0].column];
    auto part = take_while(values, [&](const LogValue& value) {
      return columns[value.column].component_number == owner.component_number;
    });
    std::string fields;
    while (!part.empty()) {
      const LogValue first = part[0];
      const LogColumn& column = columns[first.column];
      std::vector<std::string> items;
      for (const LogValue& value :
           take_while(part, [&](const LogValue& each) { return each.column == first.column; })) {
        if (value.kind < LogValue::kArray) items.push_back(jsonl_item(value, column.rules));
      }
      if (first.kind == LogValue::kComponent) {
        if (first.text == "disabled") fields += fmt::format(",\"{}\":false", kEnabledKey);
        continue;
      }
      const bool has_role =
          column.component.empty() && (column.meaning.tick > 0 || column.meaning.entity > 0);
      const bool is_array = first.kind == LogValue::kArray || items.size() > 1;
      fields +=
          ',' + jsonl_key(column.field, has_role) + (is_array ? '[' + join(items, ",") + ']' : items[0]);
    }
    const std::string& name = owner.component;
    members += name.empty() ? fields
                            : fmt::format(",{}{{{}}}", jsonl_key(name, name == "tick" || name == "entity"),
                                          fields.substr(fields.empty() ? 0 : 1));
  }
  return members;
}

void write_record(const LogRecord& record, const LogColumns& columns, std::string& lines) {
  std::string globals;
  bool has_entities = false;
  for (EntityCursor cursor(record, columns); !cursor.is_done();) {
    const LogEntity entity = cursor.entity();
    const std::string members = jsonl_members(cursor.take(), columns);
    if (entity.kind == LogEntity::kGlobal) {
      globals = members;
      continue;
    }
    has_entities = true;
    const std::string id = entity.kind == LogEntity::kNamed ? double_quoted(entity.text)
                           : entity.text.starts_with('-')
                               ? std::to_string(static_cast<std::int64_t>(entity.id))
                               : std::to_string(entity.id);
    lines += fmt::format("{{\"tick\":{},\"entity\":{}{}}}\n", record.tick.text(), id, members);
  }
  if (!globals.empty() || !has_entities)
    lines += fmt::format("{{\"tick\":{}{}}}\n", record.tick.text(), globals);
}

void export_records(RecordSource& source, const LogColumns& columns, std::optional<Tick> tick,
                    ByteSink& out) {
  constexpr std::size_t kFlushBytes = 1 << 16;
  std::optional<Moment> written;
  std::vector<std::string> nearest;
  std::string lines;
  for (LogRecord record; source.next(record);) {
    if (!tick || record.tick == Moment{*tick}) {
      write_record(record, columns, lines);
      written = record.tick;
      if (lines.size() >= kFlushBytes) out.write(std::exchange(lines, {}));
    }
    if (!tick) continue;
    if (record.tick.whole < *tick) nearest.clear();
    nearest.push_back(record.tick.text());
    if (record.tick.whole >= *tick) break;
  }
  // Without the names of the components that had no row, the export could not be compared with a run in which
  // one had.
  std::vector<std::string> unused = source.unused_components();
  for (std::string& name : unused) name = double_quoted(name);
  if (written && !unused.empty())
    lines += fmt::format("{{\"tick\":{},\"{}\":[{}]}}\n", written->text(), kUnusedKey, join(unused, ","));
  out.write(lines);
  if (source.ending().kind != Ending::kComplete && !(tick && written))
    throw InputError(source.name(), source.ending().message);
  if (written) return;
  throw InputError(source.name(),
                   nearest.empty()
                       ? "holds no state to export; record it with --detail state"
                       : fmt::format("holds no state for tick {}; the nearest is at {}", *tick,
                                     (nearest.size() == 1 ? "tick " : "ticks ") + in_words(nearest)));
}

}  // namespace

void export_jsonl(const std::string& path, const LogOptions& options, std::optional<Tick> tick,
                  ByteSink& out) {
  LogColumns columns(options, IgnoreFilter({}));
  LogFile file(path);
  if (file.is_trace()) {
    const auto trace = open_trace_file(std::move(file));
    return export_records(*trace_records(*trace, columns), columns, tick, out);
  }
  TextLog log(std::move(file), columns);
  settle_columns({&log}, columns);
  if (log.survey().is_hash_log) throw InputError(path, "is a hash log, which holds no state to export");
  for (const std::uint32_t column : log.own_columns()) {
    if (const std::string name = columns[column].name(); valid_utf8_bytes(name) < name.size())
      log.file().refuse(
          0, "the name " + excerpt_of(name) + " is not UTF-8, as JSON must be; save the log as UTF-8");
  }
  const std::vector<LogMatch> matches = log.survey().timeline.arrange(true, false);
  if (matches.size() > 1) {
    log.file().refuse(matches[1].pieces[0].stretch->begin.line,
                      "the ticks begin again, and an export holds one match; if this is a rollback, add "
                      "--restart rollback");
  }
  log.begin(matches[0]);
  export_records(log, columns, tick, out);
}

}  // namespace sametick::harness
