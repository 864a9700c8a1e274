#include "state/names.hpp"

#include <sametick/sametick.h>

#include <algorithm>

#include "base/text.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kKindBytesMax = 60;

std::string kind_given_by(const Schema& schema, const Snapshot& state, std::uint32_t index,
                          std::uint64_t id) {
  const Component& component = schema.components[index];
  const auto field = std::ranges::find(component.fields, true, &Field::kind);
  if (component.global || (field == component.fields.end() && !component.kind)) return {};
  const std::optional<Row> row = find_row(schema, state, index, id);
  if (!row) return {};
  if (field == component.fields.end() || field->local) return component.kind ? component.name : "";
  const std::string_view items = row->fields[static_cast<std::size_t>(field - component.fields.begin())];
  if (field->type == Type::kText) return std::string(items.substr(0, kKindBytesMax));
  const std::uint64_t bits = item_bits(field->type, items, 0);
  const std::string name = value_name(*field, bits);
  return name.empty() ? field->name + ' ' + item_text(field->type, bits) : name;
}

}  // namespace

std::string entity_kind(const Schema& schema, const Snapshot& state, std::uint32_t component,
                        std::uint64_t id) {
  std::string kind = kind_given_by(schema, state, component, id);
  for (std::uint32_t other = 0; kind.empty() && other < schema.components.size(); ++other) {
    const std::vector<Field>& fields = schema.components[other].fields;
    if (fields.empty() || (fields.size() == 1 && fields[0].kind))
      kind = kind_given_by(schema, state, other, id);
  }
  return kind;
}

std::string value_name(const Field& field, std::uint64_t bits) {
  const std::vector<std::uint64_t>& values = field.notes->named_values;
  const std::uint64_t index =
      values.empty() ? bits : static_cast<std::uint64_t>(std::ranges::find(values, bits) - values.begin());
  return index < field.value_names.size() ? field.value_names[index] : "";
}

std::vector<std::pair<std::string, std::uint64_t>> named_values(const Field& field) {
  const std::vector<std::uint64_t>& values = field.notes->named_values;
  std::vector<std::pair<std::string, std::uint64_t>> named;
  for (std::size_t index = 0; index < field.value_names.size(); ++index) {
    if (!field.value_names[index].empty())
      named.emplace_back(field.value_names[index], values.empty() ? index : values[index]);
  }
  return named;
}

std::optional<std::string_view> characters_in(const Field& field, std::string_view items) {
  if (!field.notes->holds_characters) return std::nullopt;
  const std::string_view text = items.substr(0, items.find_last_not_of('\0') + 1);
  return printable(text) == text ? std::optional(text) : std::nullopt;
}

std::string reported_item(Type type, std::uint64_t bits) {
  if (type == Type::kId && bits == SAMETICK_NULL_ID) return "null";
  if (type == Type::kId && bits == SAMETICK_DANGLING_ID) return "dangling";
  return item_text(type, bits);
}

}  // namespace sametick::harness
