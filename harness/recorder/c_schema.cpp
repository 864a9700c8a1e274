#include "base/growable.hpp"
#include "recorder/guard.hpp"
#include "state/schema_builder.hpp"

namespace {

template <class F>
int declare_in(sametick_schema* schema, F declare) noexcept {
  using namespace sametick::harness;
  auto* builder = reinterpret_cast<SchemaBuilder*>(schema);
  return guarded_for(builder, [&] { return declare(*required(builder, "the schema")); });
}

const char* declared_name(const char* name) { return sametick::harness::required(name, "the name"); }

sametick_field_notes known_notes(const sametick_field_notes* notes) {
  return sametick::harness::read_growable(notes, "sametick_field_notes");
}

}  // namespace

sametick_component sametick_declare_component(sametick_schema* schema, const char* name, uint32_t flags) {
  return declare_in(schema, [&](auto& to) { return to.declare_component(declared_name(name), flags); });
}

sametick_field sametick_declare_field(sametick_schema* schema, sametick_component component, const char* name,
                                      sametick_type type, uint32_t count, uint32_t flags) {
  return declare_in(
      schema, [&](auto& to) { return to.declare_field(component, declared_name(name), type, count, flags); });
}

sametick_status sametick_declare_value_names(sametick_schema* schema, sametick_field field,
                                             const char* const* names, size_t count) {
  return declare_in(schema, [&](auto& to) {
    to.declare_value_names(
        field, {count == 0 ? names : sametick::harness::required(names, "the list of names"), count});
  });
}

sametick_layout sametick_declare_members(sametick_schema* schema, sametick_component component,
                                         const sametick_member* members, size_t count) {
  return declare_in(schema, [&](auto& to) {
    return to.declare_members(
        component,
        {count == 0 ? members : sametick::harness::required(members, "the list of members"), count});
  });
}

sametick_status sametick_declare_dense_ids(sametick_schema* schema) {
  return declare_in(schema, [](auto& to) { to.declare_dense_ids(); });
}

sametick_input sametick_declare_input(sametick_schema* schema, const char* name, sametick_type type,
                                      double min, double max) {
  return declare_in(schema, [&](auto& to) { return to.declare_input(declared_name(name), type, min, max); });
}

sametick_status sametick_declare_players(sametick_schema* schema, uint32_t players) {
  return declare_in(schema, [&](auto& to) { to.declare_players(players); });
}

sametick_status sametick_annotate_field(sametick_schema* schema, sametick_field field,
                                        const sametick_field_notes* notes) {
  return declare_in(schema, [&](auto& to) { to.annotate_field(field, known_notes(notes)); });
}

sametick_status sametick_declare_grid(sametick_schema* schema, sametick_component component, uint32_t width,
                                      uint32_t height) {
  return declare_in(schema, [&](auto& to) { to.declare_grid(component, width, height); });
}

sametick_status sametick_declare_prefab(sametick_schema* schema, const char* name) {
  return declare_in(schema, [&](auto& to) { to.declare_prefab(declared_name(name)); });
}

sametick_input sametick_declare_command(sametick_schema* schema, const char* name) {
  return declare_in(schema, [&](auto& to) { return to.declare_command(declared_name(name)); });
}

sametick_status sametick_declare_command_field(sametick_schema* schema, sametick_input command,
                                               const char* name, sametick_type type, uint32_t count,
                                               const sametick_field_notes* notes) {
  return declare_in(schema, [&](auto& to) {
    to.declare_command_field(command, declared_name(name), type, count,
                             notes != nullptr ? known_notes(notes) : sametick_field_notes{});
  });
}
