// A world's tables as the components of a schema.
#pragma once

#include <sametick/sametick.h>

#include <sametick/detail/inspector.hpp>
#include <vector>

namespace sametick::detail {

// Declares the tables that the world has now. It must be the first to declare anything in the schema.
class WorldSchema {
 public:
  // Where a field lies in a value, or in each element of a buffer.
  struct Field {
    sametick_component component;
    std::size_t offset;
    std::size_t item_bytes;
  };

  WorldSchema(World& world, sametick_schema* schema);

  // A show in a tick leaves the pages stamped, so that how often it is shown cannot change a tick's digest.
  void show(sametick_state* state, bool in_tick);

  [[nodiscard]] Table& table(sametick_component component) const { return *components_.at(component).table; }
  [[nodiscard]] const Field& field(sametick_field handle) const { return fields_.at(handle); }

 private:
  struct Component {
    Table* table;
    std::vector<std::size_t> offsets{};
    std::vector<sametick_column> columns{};
    // Of a queue of commands: what is shown in its place.
    std::vector<std::byte> commands{};
    sametick_span commands_span{};
  };

  void declare_table(sametick_schema* schema, Table& table);
  void declare_fields(sametick_schema* schema, const Shape& shape, const std::string& name,
                      std::size_t offset, bool local);
  void refuse_late_tables() const;
  const std::uint64_t* reused_slots(const Column& generations);

  World& world_;
  std::size_t tables_declared_;
  std::vector<Component> components_;  // By handle, as are the fields.
  std::vector<Field> fields_;
  std::vector<std::uint64_t> reused_slots_;
};

}  // namespace sametick::detail
