#include "state/schema.hpp"

#include <fmt/format.h>

namespace sametick::harness {
namespace {

struct TypeFacts {
  const char* name;
  std::size_t bytes;
};

const TypeFacts& facts_of(Type type) {
  static constexpr TypeFacts kFacts[] = {{"bool", 1}, {"i8", 1},  {"u8", 1},   {"i16", 2},  {"u16", 2},
                                         {"i32", 4},  {"u32", 4}, {"i64", 8},  {"u64", 8},  {"f32", 4},
                                         {"f64", 8},  {"id", 8},  {"text", 1}, {"bytes", 1}};
  return kFacts[static_cast<std::size_t>(type) - 1];
}

template <class Named>
std::optional<std::uint32_t> index_named(const std::vector<Named>& all, std::string_view name) {
  for (std::uint32_t i = 0; i < all.size(); ++i) {
    if (all[i].name == name) return i;
  }
  return std::nullopt;
}

template <class Named>
const Named* synced_named(const std::vector<Named>& all, std::string_view name) {
  const auto index = index_named(all, name);
  return index && !all[*index].local ? &all[*index] : nullptr;
}

std::vector<Field> synced_fields(const Component& component) {
  std::vector<Field> fields;
  for (const Field& field : component.fields) {
    if (!field.local) fields.push_back({field.name, field.type, field.count});
  }
  return fields;
}

// Describes a component or field that is synced in only one of two schemas. `other` is the other schema.
template <class Named>
std::string arrival(const std::string& path, const std::vector<Named>& other, const Named& it, bool added) {
  if (index_named(other, it.name)) return path + (added ? " is no longer local" : " became local");
  return path + (added ? " was added" : " was removed");
}

void add_field_changes(const Component& before, const Component& after, std::vector<std::string>& changes) {
  const std::size_t known = changes.size();
  for (const Field& field : synced_fields(after)) {
    const Field* old = synced_named(before.fields, field.name);
    if (old == nullptr) {
      changes.push_back(arrival(field_path(after, field), before.fields, field, true));
    } else if (old->type != field.type || old->count != field.count) {
      changes.push_back(fmt::format("{} changed from {} to {}", field_path(after, field),
                                    field_type_name(*old), field_type_name(field)));
    }
  }
  for (const Field& field : synced_fields(before)) {
    if (synced_named(after.fields, field.name) != nullptr) continue;
    changes.push_back(arrival(field_path(before, field), after.fields, field, false));
  }
  if (changes.size() == known) changes.push_back(fmt::format("the fields of {} were reordered", after.name));
}

}  // namespace

SharedNotes::SharedNotes(FieldNotes notes) {
  if (notes != FieldNotes()) notes_ = std::make_shared<const FieldNotes>(std::move(notes));
}

const FieldNotes& SharedNotes::operator*() const {
  static const FieldNotes none;
  return notes_ != nullptr ? *notes_ : none;
}

std::size_t item_bytes(Type type) { return facts_of(type).bytes; }
const char* type_name(Type type) { return facts_of(type).name; }

std::optional<std::uint32_t> Component::find_field(std::string_view field) const {
  return index_named(fields, field);
}

std::optional<std::uint32_t> Schema::find_component(std::string_view component) const {
  return index_named(components, component);
}

std::optional<std::uint32_t> Schema::find_input(std::string_view input) const {
  return index_named(inputs, input);
}

std::string field_path(const Component& component, const Field& field) {
  return component.name.empty() ? field.name : component.name + "." + field.name;
}

std::string field_type_name(const Field& field) {
  if (field.count == 1 || is_string(field.type)) return type_name(field.type);
  if (field.count == 0) return fmt::format("{}[]", type_name(field.type));
  return fmt::format("{}[{}]", type_name(field.type), field.count);
}

std::vector<std::string> local_names(const Schema& schema) {
  std::vector<std::string> names;
  for (const Component& component : schema.components) {
    if (component.local) {
      names.push_back(component.name);
      continue;
    }
    for (const Field& field : component.fields) {
      if (field.local) names.push_back(field_path(component, field));
    }
  }
  return names;
}

bool same_layout(const Component& a, const Component& b) {
  return a.name == b.name && a.local == b.local && (a.local || synced_fields(a) == synced_fields(b));
}

std::vector<std::string> schema_changes(const Schema& before, const Schema& after) {
  std::vector<std::string> changes;
  if (before.dense_ids != after.dense_ids) {
    changes.emplace_back(after.dense_ids ? "ids became dense" : "ids are no longer dense");
  }
  for (const Component& component : after.components) {
    if (component.local) continue;
    const Component* old = synced_named(before.components, component.name);
    if (old == nullptr) {
      changes.push_back(arrival(component.name, before.components, component, true));
    } else if (!same_layout(*old, component)) {
      add_field_changes(*old, component, changes);
    }
  }
  for (const Component& component : before.components) {
    if (component.local || synced_named(after.components, component.name) != nullptr) continue;
    changes.push_back(arrival(component.name, after.components, component, false));
  }
  return changes;
}

Schema restricted_to(const Schema& schema, const Schema& other) {
  Schema restricted = schema;
  for (Component& component : restricted.components) {
    const Component* theirs = synced_named(other.components, component.name);
    if (theirs == nullptr) {
      component.local = true;
      continue;
    }
    for (Field& field : component.fields) {
      if (synced_named(theirs->fields, field.name) == nullptr) field.local = true;
    }
  }
  return restricted;
}

}  // namespace sametick::harness
