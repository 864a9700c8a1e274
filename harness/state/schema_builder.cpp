#include "state/schema_builder.hpp"

#include <fmt/format.h>
#include <sametick/sametick.h>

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
  Field field{.name = std::string(name), .count = count, .local = (flags & SAMETICK_LOCAL) != 0};
  const std::string path = field_path(owner, field);
  field.type = checked_type(type, path);
  if (is_string(field.type) && count == 1) field.count = 0;
  if (flags != 0 && flags != SAMETICK_LOCAL) throw Misuse(fmt::format("`{}` has unknown flags", path));
  check_field(owner, field);
  if (const auto known = owner.find_field(name)) {
    const Field& old = owner.fields[*known];
    if (old == field) return handles_[index][*known];
    if (old.local != field.local) throw Misuse(fmt::format("`{}` is declared again with other flags", path));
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
