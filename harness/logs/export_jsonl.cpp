#include <fmt/format.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "logs/inspect.hpp"
#include "logs/text_log.hpp"
#include "scenario/number_text.hpp"

namespace sametick::harness {
namespace {

// Writes records as JSON Lines: one line for each entity, and one for what belongs to none.
class JsonLines {
 public:
  JsonLines(const LogColumns& columns, ByteSink& out) : columns_(columns), out_(out), json_(buffer_) {}

  void write_record(const LogRecord& record) {
    std::vector<LogValue> globals;
    bool has_entities = false;
    for (EntityCursor cursor(record, columns_); !cursor.is_done();) {
      const LogEntity entity = cursor.entity();
      const std::span<const LogValue> values = cursor.take();
      if (entity.kind == LogEntity::kGlobal) {
        globals.assign(values.begin(), values.end());
        continue;
      }
      has_entities = true;
      begin_line(record.tick);
      write_entity(entity);
      write_components(values);
      end_line();
    }
    if (has_entities &&
        std::ranges::none_of(globals, [&](const LogValue& value) { return is_written(value); }))
      return;
    begin_line(record.tick);
    write_components(globals);
    end_line();
  }

  void write_unused(const Moment& tick, const std::vector<std::string>& components) {
    begin_line(tick);
    write_string(kUnusedKey);
    json_.StartArray();
    for (const std::string& name : components) write_string(name);
    json_.EndArray();
    end_line();
  }

  void flush() {
    out_.write({buffer_.GetString(), buffer_.GetSize()});
    buffer_.Clear();
  }

 private:
  static constexpr std::size_t kFlushBytes = 1 << 16;

  // All but the mark that a nameless component is present and enabled.
  [[nodiscard]] bool is_written(const LogValue& value) const {
    return value.kind != LogValue::kComponent || value.text == "disabled" ||
           !columns_[value.column].component.empty();
  }

  void begin_line(const Moment& tick) {
    json_.Reset(buffer_);
    json_.StartObject();
    write_string("tick");
    write_literal(tick.text());
  }

  void end_line() {
    json_.EndObject();
    buffer_.Put('\n');
    if (buffer_.GetSize() >= kFlushBytes) flush();
  }

  void write_string(std::string_view text) {
    json_.String(text.empty() ? "" : text.data(), static_cast<rapidjson::SizeType>(text.size()));
  }

  // A number or a truth value that is spelled already, so that it keeps every digit.
  void write_literal(std::string_view text) {
    json_.RawValue(text.data(), text.size(), rapidjson::kNumberType);
  }

  void write_entity(const LogEntity& entity) {
    write_string("entity");
    if (entity.kind == LogEntity::kNamed) {
      write_string(entity.text);
    } else if (entity.text.starts_with('-')) {
      json_.Int64(static_cast<std::int64_t>(entity.id));
    } else {
      json_.Uint64(entity.id);
    }
  }

  // `is_reserved`: a reader would take the name for the tick's or the entity's.
  void write_name(const std::string& name, bool is_reserved) {
    const std::string valid = valid_utf8_bytes(name) == name.size() ? name : printable(name);
    write_string(is_reserved || name.starts_with('$') ? std::string(kNameEscape) + valid : valid);
  }

  void write_text(std::string_view text) {
    if (valid_utf8_bytes(text) == text.size()) return write_string(text);
    json_.StartObject();
    write_string(kBytesKey);
    write_string(bytes_as_hex(text));
    json_.EndObject();
  }

  // JSON has no number for a NaN or an infinity, and no truth value for a byte above 1, so those are strings.
  void write_item(const LogValue& value, const ValueRules& rules) {
    if (value.kind == LogValue::kString || rules.is_hash) return write_text(value.text);
    if (!rules.type) {
      const std::optional<std::string> number = json_number(value.text);
      return number ? write_literal(*number) : write_text(value.text);
    }
    const bool is_plain = rules.type == Type::kBool ? value.text.size() > 3 : !contains(value.text, 'n');
    return is_plain ? write_literal(value.text) : write_text(value.text);
  }

  // `values` are those of one column.
  void write_field(std::span<const LogValue> values) {
    if (values[0].kind == LogValue::kComponent) {
      if (values[0].text != "disabled") return;
      write_string(kEnabledKey);
      json_.Bool(false);
      return;
    }
    const LogColumn& column = columns_[values[0].column];
    write_name(column.field,
               column.component.empty() && (column.meaning.tick > 0 || column.meaning.entity > 0));
    const auto is_item = [](const LogValue& value) { return value.kind < LogValue::kArray; };
    const bool is_array = values[0].kind == LogValue::kArray || std::ranges::count_if(values, is_item) > 1;
    if (is_array) json_.StartArray();
    for (const LogValue& value : values) {
      if (is_item(value)) write_item(value, column.rules);
    }
    if (is_array) json_.EndArray();
  }

  // Each component is an object, except that the fields of a nameless one lie directly in the line.
  void write_components(std::span<const LogValue> values) {
    while (!values.empty()) {
      const LogColumn& owner = columns_[values[0].column];
      auto fields = take_while(values, [&](const LogValue& value) {
        return columns_[value.column].component_number == owner.component_number;
      });
      if (!owner.component.empty()) {
        write_name(owner.component, owner.component == "tick" || owner.component == "entity");
        json_.StartObject();
      }
      while (!fields.empty()) {
        const auto column = fields[0].column;
        write_field(take_while(fields, [&](const LogValue& value) { return value.column == column; }));
      }
      if (!owner.component.empty()) json_.EndObject();
    }
  }

  const LogColumns& columns_;
  ByteSink& out_;
  rapidjson::StringBuffer buffer_;
  rapidjson::Writer<rapidjson::StringBuffer> json_;
};

void export_records(RecordSource& source, const LogColumns& columns, std::optional<Tick> tick,
                    ByteSink& out) {
  std::optional<Moment> written;
  std::vector<std::string> nearest;
  JsonLines lines(columns, out);
  for (LogRecord record; source.next(record);) {
    if (!tick || record.tick == Moment{*tick}) {
      lines.write_record(record);
      written = record.tick;
    }
    if (!tick) continue;
    if (record.tick.whole < *tick) nearest.clear();
    nearest.push_back(record.tick.text());
    if (record.tick.whole >= *tick) break;
  }
  // Without the names of the components that had no row, the export could not be compared with a run in which
  // one had.
  const std::vector<std::string> unused = source.unused_components();
  if (written && !unused.empty()) lines.write_unused(*written, unused);
  lines.flush();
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
