#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "logs/limits.hpp"
#include "logs/record_source.hpp"
#include "scenario/number_text.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

// Keeps the copy of a pipe for as long as its trace is read.
class PipedTrace final : public TickSource {
 public:
  explicit PipedTrace(LogFile file)
      : file_(std::move(file)), input_(file_.path()), trace_(read_trace(input_, file_.name())) {}
  [[nodiscard]] Form form() const override { return Form::kTrace; }
  [[nodiscard]] const std::string& name() const override { return trace_->name(); }
  [[nodiscard]] const TraceHeader& header() const override { return trace_->header(); }
  const TickRecord* next() override { return trace_->next(); }
  [[nodiscard]] const Ending& ending() const override { return trace_->ending(); }
  [[nodiscard]] std::vector<std::string> notes() const override { return trace_->notes(); }

 private:
  LogFile file_;
  InputFile input_;
  std::unique_ptr<TickSource> trace_;
};

class TraceRecords final : public RecordSource {
 public:
  TraceRecords(TickSource& trace, LogColumns& columns, std::optional<std::uint32_t> digest_column)
      : trace_(trace), schema_(trace.header().schema), columns_(columns), digest_column_(digest_column) {
    if (digest_column) own(*digest_column);
    for (std::uint32_t i = 0; i < schema_.components.size() && !digest_column; ++i) {
      if (!schema_.components[i].local) parts_[schema_.components[i].name].component = i;
    }
    for (auto& [name, part] : parts_) {
      part.marker = own(columns.number(name, ""));
      for (const Field& field : schema_.components[part.component].fields) {
        part.columns.push_back(field.local ? 0 : own(columns.number(name, field.name)));
        if (field.local) continue;
        columns[part.columns.back()].rules.type = field.type;
        columns[part.columns.back()].is_bookkeeping = schema_.components[part.component].bookkeeping;
      }
      columns[part.marker].is_bookkeeping = schema_.components[part.component].bookkeeping;
    }
  }
  [[nodiscard]] const std::string& name() const override { return trace_.name(); }
  [[nodiscard]] bool has_column(std::uint32_t column) const override {
    return column < has_.size() && has_[column];
  }
  [[nodiscard]] const Ending& ending() const override { return trace_.ending(); }

  [[nodiscard]] std::vector<std::string> unused_components() const override {
    std::vector<std::string> names;
    for (const auto& [name, part] : parts_) {
      if (!part.is_used) names.push_back(name);
    }
    return names;
  }

  bool next(LogRecord& record) override {
    const TickRecord* tick = trace_.next();
    while (tick != nullptr && !digest_column_ && !tick->state) tick = trace_.next();
    if (tick == nullptr) return false;
    record.clear();
    record.tick = {tick->tick};
    if (digest_column_) {
      record.add_row({});
      record.add_value(*digest_column_, hex64(tick->digest.value_or(0)));
    }
    for (auto& entry : parts_) {
      Part& part = entry.second;
      for_each_row(schema_, *tick->state, part.component,
                   [&](const Row& row) { add_row(part, row, record); });
    }
    return true;
  }

 private:
  struct Part {
    std::uint32_t component = 0;
    std::uint32_t marker = 0;
    std::vector<std::uint32_t> columns;  // By field.
    bool is_used = false;
  };

  std::uint32_t own(std::uint32_t column) {
    has_.resize(columns_.size());
    has_[column] = true;
    return column;
  }

  void add_row(Part& part, const Row& row, LogRecord& record) {
    const Component& component = schema_.components[part.component];
    part.is_used = true;
    const std::string id = schema_.dense_ids && row.id > UINT32_MAX ? entity_text(schema_, row.id) : "";
    record.add_row(component.global ? LogEntity() : LogEntity{LogEntity::kNumbered, row.id, id});
    if (!columns_[part.marker].is_ignored)
      record.add_value(part.marker, row.enabled ? "enabled" : "disabled", LogValue::kComponent);
    for (std::size_t i = 0; i < component.fields.size(); ++i) {
      const Field& field = component.fields[i];
      const std::uint32_t column = part.columns[i];
      const std::string_view items = row.fields[i];
      if (field.local || columns_[column].is_ignored) continue;
      if (is_string(field.type)) {
        record.add_value(column, field.type == Type::kBytes ? bytes_as_hex(items) : std::string(items),
                         LogValue::kString);
        continue;
      }
      if (field.count != 1) record.add_value(column, "", LogValue::kArray);
      for (std::size_t item = 0; item < items.size() / item_bytes(field.type); ++item)
        record.add_value(column, item_text(field.type, item_bits(field.type, items, item)));
    }
    if (record.bytes() > kLogTickBytesMax)
      throw InputError(name(), "one tick is too large to compare or export as text");
  }

  TickSource& trace_;
  const Schema& schema_;
  LogColumns& columns_;
  std::optional<std::uint32_t> digest_column_;
  std::map<std::string, Part> parts_;
  std::vector<bool> has_;
};

}  // namespace

std::unique_ptr<TickSource> open_trace_file(LogFile file) {
  return file.path() == file.name() ? open_trace(file.name()) : std::make_unique<PipedTrace>(std::move(file));
}

std::unique_ptr<RecordSource> trace_records(TickSource& trace, LogColumns& columns,
                                            std::optional<std::uint32_t> digest_column) try {
  return std::make_unique<TraceRecords>(trace, columns, digest_column);
} catch (const BadRow& error) {
  throw InputError(trace.name(), error.what());
}

}  // namespace sametick::harness
