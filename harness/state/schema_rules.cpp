#include "state/schema_rules.hpp"

#include <fmt/format.h>
#include <sametick/sametick.h>

#include <cmath>
#include <set>
#include <string_view>

#include "base/error.hpp"
#include "state/page.hpp"

namespace sametick::harness {
namespace {

template <class Named>
void check_names(const std::vector<Named>& all, const std::string& things) {
  std::set<std::string_view> seen;
  for (const Named& each : all) {
    if (each.name.empty()) throw Misuse(fmt::format("one of the {} has no name", things));
    check_count(each.name.size(), kNameBytesMax, "bytes in a name");
    if (!seen.insert(each.name).second) throw Misuse(fmt::format("two {} are named `{}`", things, each.name));
  }
}

void check_notes(const Component& component, const Field& field) {
  const FieldNotes& notes = *field.notes;
  const auto require = [&](bool holds, const char* complaint) {
    if (!holds) throw Misuse(fmt::format("the notes of `{}` {}", field_path(component, field), complaint));
  };
  require(notes.named_values.empty() || notes.named_values.size() == field.value_names.size(),
          "do not have a name for each value");
  require(notes.list.empty() ? notes.extents.empty() && !notes.is_optional
                             : field.count == 0 && field.name.starts_with(notes.list),
          "need a variable field whose name starts with that of their list");
  require(notes.extents.size() <= kExtentsMax, "have too many extents");
  std::uint64_t items = 1;
  for (const std::uint32_t extent : notes.extents)
    require(extent != 0 && (items *= extent) <= kValueBytesMax, "have an extent of 0, or too many items");
  require(!notes.holds_characters || (field.type == Type::kU8 && field.count > 1),
          "say that it holds characters, but it is no array of U8");
  require(
      !notes.has_range || (std::isfinite(notes.min) && std::isfinite(notes.max) && notes.min <= notes.max),
      "need a range with finite ends, the lower first");
}

void check_generations(const Schema& schema) {
  bool found = false;
  for (const Component& component : schema.components) {
    if (!component.generations) continue;
    const std::vector<Field>& fields = component.fields;
    if (found || !schema.dense_ids || component.global || fields.size() != 1 ||
        fields[0].type != Type::kU32 || fields[0].count != 1) {
      throw Misuse(fmt::format(
          "`{}` cannot hold generations: that takes dense ids, and one component with one U32 field",
          component.name));
    }
    found = true;
  }
}

}  // namespace

Type checked_type(std::int64_t type, const std::string& owner) {
  if (type < SAMETICK_BOOL || type > SAMETICK_BYTES) {
    throw Misuse(fmt::format("`{}` has the unknown type {}", owner, type));
  }
  return static_cast<Type>(type);
}

Component flagged_component(std::string name, std::uint32_t flags) {
  return {.name = std::move(name),
          .local = (flags & SAMETICK_LOCAL) != 0,
          .global = (flags & SAMETICK_GLOBAL) != 0,
          .list = (flags & SAMETICK_LIST) != 0,
          .bookkeeping = (flags & SAMETICK_BOOKKEEPING) != 0,
          .generations = (flags & SAMETICK_GENERATIONS) != 0,
          .kind = (flags & SAMETICK_KIND) != 0};
}

std::uint32_t component_flags(const Component& component) {
  return (component.local ? SAMETICK_LOCAL : 0) | (component.global ? SAMETICK_GLOBAL : 0) |
         (component.list ? SAMETICK_LIST : 0) | (component.bookkeeping ? SAMETICK_BOOKKEEPING : 0) |
         (component.generations ? SAMETICK_GENERATIONS : 0) | (component.kind ? SAMETICK_KIND : 0);
}

std::string over_the_limit(std::uint64_t count, std::uint64_t limit, std::string_view things) {
  return fmt::format("there are {} {}, and the limit is {}", count, things, limit);
}

void check_count(std::size_t count, std::size_t limit, const std::string& things) {
  if (count > limit) throw Misuse(over_the_limit(count, limit, things));
}

void check_grid(const Schema& schema, const Component& component) {
  if (component.width == 0 && component.height == 0) return;
  const std::uint64_t cells = std::uint64_t{component.width} * component.height;
  if (component.global || component.list || !schema.dense_ids || cells == 0 || cells >= kDenseIdsEnd) {
    throw Misuse(
        fmt::format("`{}` cannot be a grid: that takes dense ids, fewer than 2^32 cells, and a component "
                    "that is neither global nor a list",
                    component.name));
  }
}

void check_command_field(const Input& command, const Field& field) {
  check_field({.name = command.name}, field);
  const std::size_t items = field.count != 0 ? field.count : field.notes->items_max;
  if (items == 0 || items > kCommandItemsMax || !field.notes->extents.empty()) {
    throw Misuse(fmt::format(
        "`{}.{}` is in a command, so it needs a count or an items_max from 1 to {}, and no extents",
        command.name, field.name, kCommandItemsMax));
  }
}

void check_field(const Component& component, const Field& field) {
  check_notes(component, field);
  if (is_string(field.type) && field.count != 0) {
    throw Misuse(fmt::format("`{}` is {}, whose length varies; for exactly {} bytes, use an array of U8",
                             field_path(component, field), type_name(field.type), field.count));
  }
  const auto refuse = [&](const char* rule) {
    throw Misuse(
        fmt::format("`{}` is {}, but {}", field_path(component, field), field_type_name(field), rule));
  };
  if (field.kind && field.type != Type::kText && !(is_integer(field.type) && field.count == 1))
    refuse("a kind is a text or one integer");
  if (field.value_names.empty()) return;
  if (!is_integer(field.type)) refuse("only integers have named values");
  check_count(field.value_names.size(), kValueNamesMax, "names of values");
  for (const std::string& name : field.value_names)
    check_count(name.size(), kNameBytesMax, "bytes in a name");
}

void check_input(const Input& input) {
  if (input.is_command ? input.type != Type::kBytes : !input.fields.empty())
    throw Misuse(fmt::format("input `{}` has the fields or the flag of a command, but is none", input.name));
  check_count(input.fields.size(), kFieldsMax, "fields in a command");
  check_names(input.fields, "fields of a command");
  for (const Field& field : input.fields) check_command_field(input, field);
  if (input.type != Type::kBool && input.type != Type::kI64 && input.type != Type::kF64 &&
      input.type != Type::kBytes) {
    throw Misuse(fmt::format("input `{}` is {}, but must be BOOL, I64, F64 or BYTES", input.name,
                             type_name(input.type)));
  }
  if (!(input.min <= input.max)) {
    throw Misuse(fmt::format("input `{}` has the empty range {} to {}", input.name, input.min, input.max));
  }
  if (input.type == Type::kF64 && !(std::isfinite(input.min) && std::isfinite(input.max))) {
    throw Misuse(fmt::format("input `{}` has the range {} to {}, but random values need finite ends",
                             input.name, input.min, input.max));
  }
}

void check_players(std::uint32_t players) {
  if (players == 0) throw Misuse("there must be at least one player");
  check_count(players, kPlayersMax, "players");
}

void check_schema(const Schema& schema) {
  check_count(schema.components.size(), kComponentsMax, "components");
  check_count(schema.inputs.size(), kInputsMax, "inputs");
  check_count(schema.prefabs.size(), kPrefabsMax, "prefabs");
  check_players(schema.players);
  check_names(schema.components, "components");
  check_names(schema.inputs, "inputs");
  for (const Component& component : schema.components) {
    check_count(component.fields.size(), kFieldsMax, fmt::format("fields in `{}`", component.name));
    check_names(component.fields, fmt::format("fields of `{}`", component.name));
    for (const Field& field : component.fields) check_field(component, field);
    check_grid(schema, component);
    check_count(RowLayout(component).row_bytes, kRowBytesMax,
                fmt::format("bytes in a row of `{}`", component.name));
  }
  for (const Input& input : schema.inputs) check_input(input);
  check_generations(schema);
}

}  // namespace sametick::harness
