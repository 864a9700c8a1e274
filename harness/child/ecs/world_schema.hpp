// A world's tables as the components of a schema.
#pragma once

#include <sametick/sametick.h>

#include <sametick/detail/inspector.hpp>
#include <sametick/detail/leaves.hpp>
#include <vector>

#include "command_inputs.hpp"

namespace sametick::detail {

// Declares the tables that the world has now. It must be the first to declare anything in the schema.
class WorldSchema {
 public:
  // Where a field lies in a value, or in each element of a buffer.
  struct Field {
    sametick_component component;
    Leaf leaf;
  };

  WorldSchema(World& world, sametick_schema* schema);

  // A show in a tick leaves the pages stamped, so that how often it is shown cannot change a tick's digest.
  void show(sametick_state* state, bool in_tick);

  [[nodiscard]] Table& table(sametick_component component) const { return *components_.at(component).table; }
  [[nodiscard]] const CommandInputs& commands() const { return commands_; }
  [[nodiscard]] const Field& field(sametick_field handle) const { return fields_.at(handle); }

 private:
  struct Component {
    Table* table;
    std::size_t first_field;
    std::vector<sametick_column> columns{};
    // For each field, a span for each slot if it is in a list or a folded array; and otherwise none.
    std::vector<std::vector<sametick_span>> spans{};
    const std::byte* spanned = nullptr;  // The memory that those point into.
    bool has_spans = false;
    bool shows_unused_items = false;
    // Of a queue of commands: what is shown in its place.
    std::vector<std::byte> commands{};
    sametick_span commands_span{};
  };

  void declare_table(sametick_schema* schema, Table& table);
  void declare_field(sametick_schema* schema, Leaf leaf);
  void prepare_rows(Component& component, bool in_tick) const;
  void refuse_late_tables() const;
  const std::uint64_t* reused_slots(const Column& generations);

  World& world_;
  CommandInputs commands_;
  std::size_t tables_declared_;
  std::vector<Component> components_;  // By handle, as are the fields.
  std::vector<Field> fields_;
  std::vector<std::uint64_t> reused_slots_;
};

}  // namespace sametick::detail
