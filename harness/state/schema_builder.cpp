#include "state/schema_builder.hpp"

#include <fmt/format.h>
#include <sametick/sametick.h>

#include <algorithm>

#include "base/error.hpp"
#include "state/schema_rules.hpp"

namespace sametick::harness {

void SchemaBuilder::check_new_name(std::string_view name, const char* thing) const {
  if (name.empty()) throw Misuse(fmt::format("the name of {} is empty", thing));
  check_count(name.size(), kNameBytesMax, fmt::format("bytes in the name of {}", thing));
  // A comma would be taken for a separator in a phase's list of what it reads or writes.
  if (name.find(',') != std::string_view::npos) {
    throw Misuse(fmt::format("the name of {} may not hold a comma, as `{}` does", thing, name));
  }
  if (frozen_) {
    throw Misuse(fmt::format("`{}` is declared too late: the schema is fixed once state is shown", name));
  }
}

std::int32_t SchemaBuilder::declare_component(std::string_view name, std::uint32_t flags) {
  Component component = flagged_component(std::string(name), flags);
  if (component_flags(component) != flags) throw Misuse(fmt::format("`{}` has unknown flags", name));
  if (const auto known = schema_.find_component(name)) {
    if (component_flags(schema_.components[*known]) != flags) {
      throw Misuse(fmt::format("`{}` is declared again with other flags", name));
    }
    return static_cast<std::int32_t>(*known);
  }
  check_new_name(name, "a component");
  check_count(schema_.components.size() + 1, kComponentsMax, "components");
  handles_.emplace_back();
  schema_.components.push_back(std::move(component));
  return static_cast<std::int32_t>(schema_.components.size() - 1);
}

std::int32_t SchemaBuilder::declare_field(std::int32_t component, std::string_view name, int type,
                                          std::uint32_t count, std::uint32_t flags) {
  const auto index = static_cast<std::uint32_t>(component);
  if (index >= schema_.components.size()) {
    throw Misuse(
        fmt::format("field `{}` is declared on {}, which is no component's handle", name, component));
  }
  Component& owner = schema_.components[index];
  Field field{.name = std::string(name),
              .count = count,
              .local = flags == SAMETICK_LOCAL,
              .kind = flags == SAMETICK_KIND};
  const std::string path = field_path(owner, field);
  field.type = checked_type(type, path);
  if (is_string(field.type) && count == 1) field.count = 0;
  if (flags != 0 && !field.local && !field.kind) throw Misuse(fmt::format("`{}` has unknown flags", path));
  check_field(owner, field);
  if (const auto known = owner.find_field(name)) {
    const Field& old = owner.fields[*known];
    if (old.local != field.local || old.kind != field.kind)
      throw Misuse(fmt::format("`{}` is declared again with other flags", path));
    if (old.type == field.type && old.count == field.count) return handles_[index][*known];
    throw Misuse(
        fmt::format("`{}` changes type from {} to {}", path, field_type_name(old), field_type_name(field)));
  }
  check_new_name(name, "a field");
  check_count(owner.fields.size() + 1, kFieldsMax, fmt::format("fields in `{}`", owner.name));
  handles_[index].push_back(static_cast<std::int32_t>(fields_.size()));
  fields_.push_back({index, static_cast<std::uint32_t>(owner.fields.size())});
  owner.fields.push_back(std::move(field));
  return handles_[index].back();
}

void SchemaBuilder::declare_value_names(std::int32_t field, std::span<const char* const> names) {
  if (static_cast<std::uint32_t>(field) >= fields_.size())
    throw Misuse(fmt::format("values are named for {}, which is no field's handle", field));
  check_count(names.size(), kValueNamesMax, "names of values");
  Component& owner = schema_.components[fields_[field].component];
  Field& declared = owner.fields[fields_[field].field];
  Field named = declared;
  named.value_names.clear();
  for (const char* name : names) named.value_names.emplace_back(name == nullptr ? "" : name);
  if (named == declared) return;
  check_field(owner, named);
  if (!declared.value_names.empty())
    throw Misuse(fmt::format("the values of `{}` are given other names", field_path(owner, declared)));
  check_new_name(declared.name, "a field");
  declared = std::move(named);
}

std::int32_t SchemaBuilder::declare_members(std::int32_t component,
                                            std::span<const sametick_member> members) {
  if (static_cast<std::uint32_t>(component) >= schema_.components.size())
    throw Misuse(fmt::format("members are declared on {}, which is no component's handle", component));
  const std::string& owner = schema_.components[component].name;
  MemberLayout layout{.component = component};
  for (const sametick_member& member : members) {
    if (member.name == nullptr) throw Misuse(fmt::format("the name of a member of `{}` is NULL", owner));
    const std::string path = owner + '.' + member.name;
    const Type type = checked_type(member.type, path);
    if (is_string(type)) {
      throw Misuse(fmt::format(
          "`{}` is {}, whose length varies; declare it as a field, and show it with sametick_put_items", path,
          type_name(type)));
    }
    check_count(member.size, kRowBytesMax, fmt::format("bytes in `{}`", path));
    if (member.size == 0 || member.size % item_bytes(type) != 0) {
      throw Misuse(fmt::format("`{}` has a size of {}, but each {} takes {} bytes", path, member.size,
                               type_name(type), item_bytes(type)));
    }
    const auto count = static_cast<std::uint32_t>(member.size / item_bytes(type));
    layout.members.push_back(
        {declare_field(component, member.name, member.type, count, member.flags), member.offset});
  }
  const auto handle = static_cast<std::size_t>(std::ranges::find(layouts_, layout) - layouts_.begin());
  if (handle == layouts_.size()) {
    check_new_name(owner, "a component");
    layouts_.push_back(std::move(layout));
  }
  return static_cast<std::int32_t>(handle);
}

std::int32_t SchemaBuilder::declare_input(std::string_view name, int type, double min, double max) {
  Input input{std::string(name), checked_type(type, std::string(name)), min, max};
  check_input(input);
  if (const auto known = schema_.find_input(name)) {
    if (schema_.inputs[*known] != input) {
      throw Misuse(fmt::format("input `{}` is declared again with another type or range", name));
    }
    return static_cast<std::int32_t>(*known);
  }
  check_new_name(name, "an input");
  check_count(schema_.inputs.size() + 1, kInputsMax, "inputs");
  schema_.inputs.push_back(std::move(input));
  return static_cast<std::int32_t>(schema_.inputs.size() - 1);
}

void SchemaBuilder::declare_players(std::uint32_t players) {
  check_players(players);
  if (players != schema_.players) check_new_name("players", "a setting");
  schema_.players = players;
}

void SchemaBuilder::declare_dense_ids() {
  if (!schema_.dense_ids) check_new_name("dense_ids", "a setting");
  schema_.dense_ids = true;
}

void SchemaBuilder::freeze() {
  if (error_) throw Misuse(*error_);
  SAMETICK_ASSERT(handles_.size() == schema_.components.size());
  if (!frozen_) check_schema(schema_);
  frozen_ = true;
}

void SchemaBuilder::remember_error(const std::string& message) {
  if (!error_) error_ = message;
}

}  // namespace sametick::harness
