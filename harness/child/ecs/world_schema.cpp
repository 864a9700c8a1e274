#include "world_schema.hpp"

#include <algorithm>
#include <cstring>
#include <sametick/simulation.hpp>

#include "field_declaration.hpp"

namespace sametick {
namespace detail {
namespace {

// Columns are shown where they lie, with no copy.
static_assert(kPageSlots == SAMETICK_PAGE_ROWS);
static_assert(offsetof(RawBuffer, data) == offsetof(sametick_span, items) &&
              offsetof(RawBuffer, size) == offsetof(sametick_span, count));

// The schema's limits for one component.
constexpr std::size_t kComponentFieldsMax = 4096;
constexpr std::size_t kFixedBytesMax = std::size_t{16} << 20;

// Field names are part of the digest, so arrays are folded only where the usual fields would not fit.
Arrays arrays_for(const Table& table) {
  const Shape& shape = *table.type().shape;
  // In a buffer, a field's items are the elements, so it cannot be an array too.
  Arrays arrays = table.type().buffer ? Arrays::Spread : Arrays::Usual;
  if (arrays == Arrays::Usual &&
      (count_leaves(shape, arrays) > kComponentFieldsMax || shape.packed_size > kFixedBytesMax))
    arrays = Arrays::Fold;
  if (count_leaves(shape, arrays) > kComponentFieldsMax) {
    throw WorldError(table.name +
                     " has more than 4,096 fields, as each value in the element of a Buffer or a List counts "
                     "as one: move its large arrays into a component or a grid");
  }
  return arrays;
}

void require_handle(std::int32_t handle, std::size_t expected) {
  if (static_cast<std::size_t>(checked(handle)) != expected)
    throw WorldError("a world must be the first to declare components in its schema");
}

bool has_rows(const Column& column) {
  return std::any_of(column.occupied, column.occupied + column.summary_words(),
                     [](std::uint64_t pages) { return pages != 0; });
}

}  // namespace

WorldSchema::WorldSchema(World& world, sametick_schema* schema)
    : world_(world), commands_(world, schema), tables_declared_(Inspector::storage(world).tables().size()) {
  sametick_declare_dense_ids(schema);
  for (const std::string& name : Inspector::prefab_names(world))
    checked(sametick_declare_prefab(schema, name.c_str()));
  for (const auto& table : Inspector::storage(world).tables()) {
    // Reports list what is local, and the runtime's records of frames would only be noise there.
    if (table->holds_data() && !(table->local && table->bookkeeping)) declare_table(schema, *table);
  }
}

void WorldSchema::declare_table(sametick_schema* schema, Table& table) {
  std::uint32_t flags = 0;
  if (table.local) flags |= SAMETICK_LOCAL;
  if (table.bookkeeping) flags |= SAMETICK_BOOKKEEPING;
  if (table.type().kind == Kind::Singleton) flags |= SAMETICK_GLOBAL;
  if (table.type().buffer) flags |= SAMETICK_LIST;
  if (&table == Inspector::storage(world_).slot_table) flags |= SAMETICK_GENERATIONS;
  require_handle(sametick_declare_component(schema, table.name.c_str(), flags), components_.size());
  if (table.width != 0) {
    checked(sametick_declare_grid(schema, static_cast<sametick_component>(components_.size()),
                                  static_cast<std::uint32_t>(table.width),
                                  static_cast<std::uint32_t>(table.height)));
  }
  components_.push_back({&table, fields_.size()});
  for (Leaf& leaf : leaves_of(*table.type().shape, arrays_for(table))) declare_field(schema, std::move(leaf));
}

void WorldSchema::declare_field(sametick_schema* schema, Leaf leaf) {
  Component& component = components_.back();
  const Type& type = component.table->type();
  const auto owner = static_cast<sametick_component>(components_.size() - 1);
  const FieldDeclaration field(leaf);
  const sametick_field handle =
      sametick_declare_field(schema, owner, leaf.name.c_str(), field.type,
                             type.buffer ? SAMETICK_VARIABLE : field.count, leaf.local ? SAMETICK_LOCAL : 0);
  require_handle(handle, fields_.size());
  checked(sametick_annotate_field(schema, handle, &field.notes));

  if (type.buffer) {
    component.columns.push_back({nullptr, type.stride, leaf.offset, type.shape->size});
  } else if (!leaf.owner.empty()) {
    component.columns.push_back({nullptr, sizeof(sametick_span), 0, leaf.stride});
  } else {
    component.columns.push_back({nullptr, type.stride, 0, 0});
  }
  component.spans.emplace_back();
  component.has_spans |= !leaf.owner.empty();
  component.shows_unused_items |= leaf.length_max != 0;
  fields_.push_back({owner, std::move(leaf)});
}

// Points the columns at the table's memory, and brings the spans up to date.
void WorldSchema::prepare_rows(Component& component, bool in_tick) const {
  const Column& column = component.table->columns[0];
  const Type& type = *column.type;
  const std::span<const Field> fields =
      std::span(fields_).subspan(component.first_field, component.columns.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!fields[i].leaf.owner.empty()) component.spans[i].resize(column.capacity);
    component.columns[i].data = !component.spans[i].empty()
                                    ? static_cast<const void*>(component.spans[i].data())
                                    : column.data + (type.buffer ? 0 : fields[i].leaf.offset);
  }
  if (!component.has_spans && !component.shows_unused_items) return;

  const auto prepare = [&](std::size_t slot) {
    const RawBuffer values = column.values_at(slot);
    for (std::size_t i = 0; component.shows_unused_items && i < values.size; ++i)
      clear_unused_items(*type.shape, static_cast<std::byte*>(values.data) + i * type.shape->size);
    for (std::size_t i = 0; component.has_spans && i < fields.size(); ++i) {
      if (component.spans[i].empty()) continue;
      component.spans[i][slot] = {column.at(slot) + fields[i].leaf.offset,
                                  fields[i].leaf.count_in(column.at(slot))};
    }
  };
  // A tick's digest must see even a write that left no stamp. Only a grid gives out no reference to make one.
  const bool has_moved = std::exchange(component.spanned, column.data) != column.data;
  const bool trusts_stamps = !has_moved && (in_tick || type.kind == Kind::Grid);
  for_each_bit(
      {trusts_stamps ? column.unshown : column.occupied, column.summary_words()}, [&](std::size_t page) {
        for_each_bit(column.present_in(page), [&](std::size_t slot) { prepare(page * kPageSlots + slot); });
      });
}

void WorldSchema::refuse_late_tables() const {
  for (const auto& table : std::span(Inspector::storage(world_).tables()).subspan(tables_declared_)) {
    if (!table->saved() || !has_rows(table->columns[0])) continue;
    std::string fix = "add its system, input, service or grid in set-up";
    if (!table->own && table->type().kind == Kind::Singleton) {
      fix = "call set_singleton in set-up";
    } else if (!table->own && table->type().kind == Kind::Component) {
      fix = "add world.declare<" + (table->type().buffer ? "Buffer<" + table->name + ">" : table->name) +
            ">() to the set-up";
    }
    throw WorldError(table->name + " first appears after set-up, when the schema is already fixed: " + fix);
  }
}

// A generation of 0 goes without saying, which spares reports and exports a row for each slot never used.
const std::uint64_t* WorldSchema::reused_slots(const Column& generations) {
  const auto update = [&](std::size_t page) {
    static constexpr std::uint32_t kUnused[kPageSlots] = {};
    if (!generations.occupies(page) ||
        std::memcmp(generations.at(page * kPageSlots), kUnused, sizeof kUnused) == 0) {
      std::fill_n(&reused_slots_[page * kPageWords], kPageWords, 0);
      return;
    }
    for (std::size_t word = page * kPageWords; word < (page + 1) * kPageWords; ++word) {
      std::uint64_t reused = 0;
      const auto* first = reinterpret_cast<const std::uint32_t*>(generations.at(word * 64));
      const auto zeroes = std::count(first, first + 64, 0U);
      for (std::size_t i = 0; zeroes % 64 != 0 && i < 64; ++i) reused |= first[i] != 0 ? bit_of(i) : 0;
      reused_slots_[word] = zeroes == 0 ? kAllBits : reused;
    }
  };
  const bool first_show = reused_slots_.empty();
  reused_slots_.resize(generations.pages * kPageWords);
  for_each_bit({first_show ? generations.occupied : generations.unshown, generations.summary_words()},
               update);
  return reused_slots_.data();
}

void WorldSchema::show(sametick_state* state, bool in_tick) {
  Inspector::settle(world_);
  refuse_late_tables();
  for (std::size_t handle = 0; handle < components_.size(); ++handle) {
    Component& component = components_[handle];
    const Table* table = component.table;
    std::vector<sametick_column>& columns = component.columns;
    const Column& column = table->columns[0];
    if (column.pages == 0) continue;  // A local table is not read, unless an origin is looked for in it.
    prepare_rows(component, in_tick);
    if (table->bookkeeping && Inspector::synced_commands(world_, *table, component.commands)) {
      component.commands_span = {component.commands.data(), component.commands.size()};
      columns[0].data = &component.commands_span;
      columns[0].stride = sizeof component.commands_span;
    }
    const bool generations = table == Inspector::storage(world_).slot_table;
    const sametick_table shown{.struct_size = sizeof(sametick_table),
                               .component = static_cast<sametick_component>(handle),
                               .rows = column.capacity,
                               .columns = columns.data(),
                               .column_count = columns.size(),
                               .present = generations ? reused_slots(column) : column.present,
                               .enabled = column.enabled,
                               .changed_pages = column.unshown};
    if (sametick_put_table(state, &shown) != SAMETICK_OK) throw WorldError(sametick_last_error());
    if (!in_tick) std::fill_n(column.unshown, column.summary_words(), 0);
  }
}

}  // namespace detail

WorldView::WorldView(World& world, sametick_schema* schema) {
  world.start();
  schema_ = std::make_unique<detail::WorldSchema>(world, schema);
}

WorldView::~WorldView() = default;

void WorldView::record_commands(sametick_recorder* recorder) const { schema_->commands().record(recorder); }

void WorldView::show(sametick_state* state) { schema_->show(state, false); }

}  // namespace sametick
