// The part of SchemaBuilder that declares what is no part of the digest: notes, grids, prefabs and commands.
#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "state/schema_builder.hpp"
#include "state/schema_rules.hpp"

namespace sametick::harness {
namespace {

Field with_notes(Field field, const sametick_field_notes& given) {
  const auto require = [&](bool holds, const char* complaint) {
    if (!holds) throw Misuse(fmt::format("the notes of `{}` {}", field.name, complaint));
  };
  require(given.flags < 2 * SAMETICK_NOTE_RANGE, "have unknown flags");
  require(given.name_count == 0 || (given.names != nullptr && given.values != nullptr),
          "have NULL for their names or values");
  require(given.extent_count == 0 || given.extents != nullptr, "have NULL for their extents");
  check_count(given.name_count, kValueNamesMax, "names of values");
  check_count(given.extent_count, kExtentsMax, "extents");
  if (given.name_count != 0) field.value_names.clear();
  for (const char* name : std::span(given.names, given.name_count))
    field.value_names.emplace_back(name == nullptr ? "" : name);
  const bool has_range = (given.flags & SAMETICK_NOTE_RANGE) != 0;
  field.notes = SharedNotes({.named_values = {given.values, given.values + given.name_count},
                             .list = given.list == nullptr ? "" : given.list,
                             .extents = {given.extents, given.extents + given.extent_count},
                             .items_max = given.items_max,
                             .is_optional = (given.flags & SAMETICK_NOTE_OPTIONAL) != 0,
                             .holds_characters = (given.flags & SAMETICK_NOTE_CHARACTERS) != 0,
                             .has_range = has_range,
                             .min = has_range ? given.min : 0,
                             .max = has_range ? given.max : 0,
                             .fallback = given.fallback});
  return field;
}

}  // namespace

void SchemaBuilder::annotate_field(std::int32_t field, const sametick_field_notes& notes) {
  if (static_cast<std::uint32_t>(field) >= fields_.size())
    throw Misuse(fmt::format("notes are given for {}, which is no field's handle", field));
  Component& owner = schema_.components[fields_[field].component];
  Field& declared = owner.fields[fields_[field].field];
  Field noted = with_notes(declared, notes);
  if (noted == declared) return;
  check_field(owner, noted);
  check_new_name(declared.name, "a field");
  declared = std::move(noted);
}

void SchemaBuilder::declare_grid(std::int32_t component, std::uint32_t width, std::uint32_t height) {
  if (static_cast<std::uint32_t>(component) >= schema_.components.size())
    throw Misuse(fmt::format("a grid is declared for {}, which is no component's handle", component));
  Component& declared = schema_.components[component];
  if (width == 0 || height == 0) throw Misuse(fmt::format("the grid `{}` has no cells", declared.name));
  if (declared.width == width && declared.height == height) return;
  check_new_name(declared.name, "a grid");
  declared.width = width;
  declared.height = height;
  check_grid(schema_, declared);
}

void SchemaBuilder::declare_prefab(std::string_view name) {
  if (contains(schema_.prefabs, name)) return;
  check_new_name(name, "a prefab");
  check_count(schema_.prefabs.size() + 1, kPrefabsMax, "prefabs");
  schema_.prefabs.emplace_back(name);
}

std::int32_t SchemaBuilder::declare_command(std::string_view name) {
  if (const auto known = schema_.find_input(name)) {
    if (schema_.inputs[*known].is_command) return static_cast<std::int32_t>(*known);
    throw Misuse(fmt::format("`{}` is declared both as an input and as a command", name));
  }
  const std::int32_t handle = declare_input(name, SAMETICK_BYTES, 0, 0);
  schema_.inputs.back().is_command = true;
  return handle;
}

void SchemaBuilder::declare_command_field(std::int32_t command, std::string_view name, int type,
                                          std::uint32_t count, const sametick_field_notes& notes) {
  if (static_cast<std::uint32_t>(command) >= schema_.inputs.size() || !schema_.inputs[command].is_command)
    throw Misuse(fmt::format("field `{}` is declared on {}, which is no command's handle", name, command));
  Input& owner = schema_.inputs[command];
  const Type checked = checked_type(type, std::string(name));
  const Field field =
      with_notes({std::string(name), checked, is_string(checked) && count == 1 ? 0 : count}, notes);
  check_command_field(owner, field);
  if (const auto known = std::ranges::find(owner.fields, name, &Field::name); known != owner.fields.end()) {
    if (*known == field) return;
    throw Misuse(fmt::format("`{}.{}` is declared again in another way", owner.name, name));
  }
  check_new_name(name, "a field");
  check_count(owner.fields.size() + 1, kFieldsMax, fmt::format("fields in `{}`", owner.name));
  owner.fields.push_back(field);
}

}  // namespace sametick::harness
