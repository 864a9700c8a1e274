#include "logs/log_states.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "scenario/number_text.hpp"

namespace sametick::harness {

LogStates::LogStates(const TextLog& log, const LogColumns& columns) : columns_(columns) {
  std::map<std::pair<std::string, bool>, std::uint32_t> components;
  for (const std::uint32_t number : log.own_columns()) {
    const LogColumn& column = columns[number];
    const ColumnUse& use = log.survey().uses[number];
    if (column.field.empty() || use.values == 0 || log.survey().is_hash_log) continue;
    const auto [found, is_new] = components.try_emplace({column.component, use.is_global},
                                                        static_cast<std::uint32_t>(components.size()));
    if (is_new) {
      schema_.components.push_back(
          {.name = use.is_global && column.component.empty() ? "global" : column.component,
           .global = use.is_global});
      handles_.emplace_back();
    }
    const bool is_text = use.text || !use.number || column.rules.is_hash;
    const Type type = is_text ? Type::kText : use.has_fraction ? Type::kF64 : Type::kI64;
    std::vector<Field>& fields = schema_.components[found->second].fields;
    handles_[found->second].push_back(static_cast<std::int32_t>(places_.size()));
    places_.push_back({found->second, static_cast<std::uint32_t>(fields.size())});
    column_of_handle_.push_back(number);
    fields.push_back({column.field, type, is_text || use.is_array ? 0U : 1U});
  }
  view_.emplace(schema_, places_);
}

Snapshot LogStates::state_of(const LogRecord& record) {
  view_->begin({.keep = true});
  std::vector<std::span<const LogValue>> by_column(columns_.size());
  std::set<std::uint64_t> ids;  // The hash of a name could be another entity's number.
  for (EntityCursor cursor(record, columns_); !cursor.is_done();) {
    const LogEntity entity = cursor.entity();
    const bool is_global = entity.kind == LogEntity::kGlobal;
    const std::span<const LogValue> all = cursor.take();
    if (!is_global && !ids.insert(entity.id).second) continue;
    for (std::span<const LogValue> rest = all; !rest.empty();) {
      const std::uint32_t column = rest[0].column;
      by_column[column] = take_while(rest, [&](const LogValue& value) { return value.column == column; });
    }
    const auto values_of = [&](std::int32_t handle) {
      return by_column[column_of_handle_[static_cast<std::size_t>(handle)]];
    };
    for (std::size_t component = 0; component < handles_.size(); ++component) {
      const auto is_missing = [&](std::int32_t handle) { return values_of(handle).empty(); };
      if (schema_.components[component].global != is_global ||
          std::ranges::all_of(handles_[component], is_missing))
        continue;
      for (const std::int32_t handle : handles_[component]) put_value(handle, entity.id, values_of(handle));
    }
    for (const LogValue& value : all) by_column[value.column] = {};
  }
  view_->end();
  return view_->snapshot();
}

void LogStates::put_value(std::int32_t handle, std::uint64_t id, std::span<const LogValue> values) {
  const FieldPlace place = places_[static_cast<std::size_t>(handle)];
  const Field& field = schema_.components[place.component].fields[place.field];
  std::string items;
  for (const LogValue& value : values) {
    if (value.kind == LogValue::kArray) continue;
    if (field.type == Type::kText) {
      (items += items.empty() ? "" : ", ") += value.text;
    } else {
      append_item(items, field.type,
                  field.type == Type::kI64
                      ? LogEntity::read(value.text).id
                      : std::bit_cast<std::uint64_t>(number_in(value.text).value_or(NAN)));
    }
  }
  if (field.count == 1 && items.empty() && field.type == Type::kF64)
    append_item(items, field.type, 0x7FF8000000000000);
  if (field.count == 1) items.resize(item_bytes(field.type));
  view_->put_items(handle, id, items.data(), items.size() / item_bytes(field.type));
}

}  // namespace sametick::harness
