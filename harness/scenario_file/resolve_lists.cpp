// The part of FieldResolver that deals with cells, and with lists and text inside a component.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "scenario_file/field_resolver.hpp"
#include "scenario_file/toml_reader.hpp"
#include "state/cells.hpp"

namespace sametick::harness {
namespace {

bool is_in_inner_list(const Field& field) {
  return !field.notes->list.empty() && field.notes->extents.empty() && !is_string(field.type);
}

}  // namespace

// Takes out the values that are for one cell of a grid or a large array.
std::vector<FieldValue> FieldResolver::take_cells(const Component& component, ComponentValue& value) const {
  std::vector<FieldValue> cells;
  for (FieldValue& given : std::exchange(value.fields, {})) {
    const std::optional<CellPlace> cell = find_cell(component, given.field);
    if (component.is_grid() && !cell) refuse_field(component, given.field, given.line);
    if (!cell || (!component.is_grid() && component.fields[cell->field].notes->extents.empty())) {
      value.fields.push_back(std::move(given));
      continue;
    }
    given.field = cell_name(component, *cell);
    check_length(component, component.is_grid() ? component.fields[cell->field] : Field{given.field}, given);
    cells.push_back(std::move(given));
  }
  return cells;
}

// Turns "path[1].x" into an item of "path.x", and gives all the fields of each list that is mentioned one
// length.
void FieldResolver::gather_inner_lists(const Component& component, ComponentValue& value) {
  std::map<std::string, std::size_t> lengths;
  std::map<std::string, FieldValue> columns;
  const auto lengthen = [&](const Field& field, std::size_t length) {
    lengths[field.notes->list] = std::max(lengths[field.notes->list], length);
  };
  for (FieldValue& given : std::exchange(value.fields, {})) {
    const auto is_its_list = [&](const Field& field) {
      return is_in_inner_list(field) && field.notes->list == given.field;
    };
    const auto whole = component.find_field(given.field);
    if (const auto element = find_cell(component, given.field); element && given.items.size() == 1) {
      const Field& field = component.fields[element->field];
      FieldValue& column =
          columns.try_emplace(field.name, FieldValue{field.name, {}, given.line}).first->second;
      grow(column, element->index + 1);
      column.items[element->index] = std::move(given.items[0]);
      lengthen(field, element->index + 1);
    } else if (given.items.empty() && std::ranges::any_of(component.fields, is_its_list)) {
      lengths.emplace(given.field, 0);
    } else {
      if (whole && is_in_inner_list(component.fields[*whole]))
        lengthen(component.fields[*whole], given.items.size());
      value.fields.push_back(std::move(given));
    }
  }

  for (const Field& field : component.fields) {
    const auto length = is_in_inner_list(field) ? lengths.find(field.notes->list) : lengths.end();
    if (length == lengths.end()) continue;
    const auto whole = std::ranges::find(value.fields, field.name, &FieldValue::field);
    if (whole == value.fields.end() || columns.contains(field.name)) {
      FieldValue& column =
          columns.try_emplace(field.name, FieldValue{field.name, {}, value.line}).first->second;
      grow(column, length->second);
      value.fields.push_back(std::move(column));
    } else if (whole->items.size() != length->second) {
      refuse_line(path_, whole->line,
                  fmt::format("`{}.{}` is a list, so its fields must have one length", component.name,
                              length->first));
    }
  }
}

// It also spells out the text for an array of characters.
void FieldResolver::check_length(const Component& component, const Field& field, FieldValue& given) const {
  const FieldNotes& notes = *field.notes;
  const auto refuse = [&](const std::string& takes, std::size_t found) {
    refuse_line(path_, given.line,
                fmt::format("`{}.{}` takes {}, not {}", component.name, field.name, takes, found));
  };
  const auto* text = given.items.size() == 1 ? std::get_if<std::string>(given.items.data()) : nullptr;
  if (text != nullptr && (notes.holds_characters || field.type == Type::kText)) {
    const std::size_t room = notes.holds_characters ? field.count : notes.items_max;
    if (room != 0 && text->size() > room)
      refuse("at most " + counted(room, "byte") + " of text", text->size());
  }
  if (text != nullptr && notes.holds_characters) {
    std::vector<Literal> bytes(field.count, std::uint64_t{0});
    std::ranges::transform(*text, bytes.begin(), [](unsigned char byte) { return std::uint64_t{byte}; });
    given.items = std::move(bytes);
  }

  std::size_t count = is_string(field.type) || !notes.extents.empty() ? 1 : field.count;
  for (const std::uint32_t extent : notes.extents) count *= extent;
  if (count != 0 && given.items.size() != count) refuse(counted(count, "value"), given.items.size());
  if (count == 0 && notes.items_max != 0 && given.items.size() > notes.items_max)
    refuse("at most " + counted(notes.items_max, "value"), given.items.size());
}

}  // namespace sametick::harness
