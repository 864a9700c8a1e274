#include "edits.hpp"

#include <cstring>

namespace sametick::detail {
namespace {

class Editor {
 public:
  Editor(sametick_edit& edit, World& world, const WorldSchema& schema)
      : edit_(edit),
        world_(world),
        storage_(Inspector::storage(world)),
        schema_(schema),
        components_(edit.components, edit.component_count) {}

  void apply() {
    for (const sametick_component component : components_) {
      const Table& table = schema_.table(component);
      if (table.bookkeeping)
        throw WorldError("a script cannot change " + table.name + ", which is the runtime's own record");
    }
    switch (edit_.kind) {
      case SAMETICK_EDIT_SPAWN:
        return spawn();
      case SAMETICK_EDIT_SET:
        return set();
      case SAMETICK_EDIT_DESTROY:
        return destroy();
      case SAMETICK_EDIT_ENABLE:
      case SAMETICK_EDIT_DISABLE:
        return toggle();
      case SAMETICK_EDIT_PAUSE:
      case SAMETICK_EDIT_RESUME:
        return world_.set_paused(edit_.kind == SAMETICK_EDIT_PAUSE);
      default:
        throw WorldError("the script has a kind of line that this build of the ECS does not know");
    }
  }

 private:
  [[nodiscard]] bool target_was_destroyed() const {
    const Entity entity = Entity::from_id(edit_.id);
    return storage_.slot_table->columns[0].has(entity.index) &&
           entity.generation < storage_.generations(0)[entity.index];
  }

  [[nodiscard]] Entity target() const {
    const Entity entity = Entity::from_id(edit_.id);
    if (side_of(entity) == 0 && storage_.alive(entity)) return entity;
    throw WorldError("the script changes entity " + std::to_string(entity.index) + ", which " +
                     (target_was_destroyed() ? "has been destroyed" : "does not exist"));
  }

  void spawn() {
    if (edit_.prefab != nullptr) {
      edit_.id = world_.spawn_prefab(edit_.prefab).id();
      return set();
    }
    std::uint64_t set_key = 0;
    for (const sametick_component component : components_)
      set_key += set_key_of(schema_.table(component).type());
    edit_.id = storage_.create(set_key).id();
    set();
  }

  // The game may have got there first, as it may with a queued command.
  void destroy() {
    if (!target_was_destroyed()) storage_.destroy(target());
  }

  void toggle() {
    for (const sametick_component component : components_)
      storage_.set_enabled(schema_.table(component), target(), edit_.kind == SAMETICK_EDIT_ENABLE);
  }

  void set() {
    for (const sametick_component component : components_) {
      Table& table = schema_.table(component);
      // A service keeps its own copy of its state.
      if (table.own) Inspector::settle(world_);
      const bool is_grid = table.type().kind == Kind::Grid;
      std::byte* value = is_grid ? nullptr : writable(table);
      for (std::size_t i = 0; i < edit_.value_count; ++i) {
        const sametick_value& given = edit_.values[i];
        const auto& [owner, leaf] = schema_.field(given.field);
        const std::uint64_t cell = edit_.cells[i];
        if (owner != component) continue;
        if (leaf.length_max != 0) require_lengths(leaf, given);
        if (is_grid) {
          leaf.assign(writable_cell(table, cell), given.items, given.count);
        } else if (table.type().buffer) {
          write_elements(table.type(), leaf, given, *reinterpret_cast<RawBuffer*>(value));
        } else if (cell == SAMETICK_NO_CELL) {
          leaf.assign(value, given.items, given.count);
        } else if (cell < leaf.count_in(value) && given.count == 1) {
          std::memcpy(value + leaf.offset_of(cell), given.items, leaf.item->size);
        } else {
          throw WorldError("the script names an element of " + leaf.name + " that it does not have");
        }
      }
      if (table.own) Inspector::adopt(world_);
    }
  }

  // Adds the default value if there is none. A disabled component stays disabled.
  std::byte* writable(Table& table) {
    const bool single = table.type().kind == Kind::Singleton;
    const std::size_t slot = single ? 0 : slot_of(target());
    Column& column = table.columns[0];
    if (!column.has(slot)) {
      std::byte* added = single ? column.insert(0) : storage_.attach(table, target());
      if (!table.type().buffer && table.type().stride != 0) table.type().construct(added);
    }
    column.touch(slot);
    return column.at(slot);
  }

  static void require_lengths(const Leaf& leaf, const sametick_value& given) {
    for (std::size_t i = 0; i < given.count; ++i) {
      std::size_t length = 0;
      std::memcpy(&length, static_cast<const std::byte*>(given.items) + i * leaf.item->size, leaf.item->size);
      if (length > leaf.length_max)
        throw WorldError("the script sets " + leaf.name + " above " + std::to_string(leaf.length_max));
    }
  }

  static std::byte* writable_cell(Table& grid, std::uint64_t cell) {
    if (!grid.columns[0].has(cell)) throw WorldError("the script names no cell of the grid " + grid.name);
    grid.columns[0].touch(cell);
    return grid.columns[0].at(cell);
  }

  static void write_elements(const Type& type, const Leaf& leaf, const sametick_value& given,
                             RawBuffer& buffer) {
    const std::size_t element_bytes = type.shape->size;
    while (buffer.size < given.count) type.construct(buffer.extend(1, element_bytes));
    buffer.size = given.count;
    for (std::size_t i = 0; i < given.count; ++i) {
      leaf.assign(static_cast<std::byte*>(buffer.data) + i * element_bytes,
                  static_cast<const std::byte*>(given.items) + i * leaf.item->size, 1);
    }
  }

  sametick_edit& edit_;
  World& world_;
  Storage& storage_;
  const WorldSchema& schema_;
  std::span<const sametick_component> components_;
};

}  // namespace

void apply_edit(sametick_edit& edit, World& world, const WorldSchema& schema) {
  Editor(edit, world, schema).apply();
}

}  // namespace sametick::detail
