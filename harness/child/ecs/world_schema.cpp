#include "world_schema.hpp"

#include <algorithm>
#include <cstring>
#include <sametick/simulation.hpp>

namespace sametick {
namespace detail {
namespace {

// Columns are shown where they lie, with no copy.
static_assert(kPageSlots == SAMETICK_PAGE_ROWS);
static_assert(offsetof(RawBuffer, data) == offsetof(sametick_span, items) &&
              offsetof(RawBuffer, size) == offsetof(sametick_span, count));
static_assert(static_cast<int>(Form::Entity) - static_cast<int>(Form::Boolean) ==
              SAMETICK_ID - SAMETICK_BOOL);

bool is_scalar(const Shape& shape) { return shape.form != Form::Array && shape.form != Form::Struct; }

sametick_type type_of_scalar(const Shape& shape) {
  return static_cast<sametick_type>(SAMETICK_BOOL + static_cast<int>(shape.form));
}

void require_handle(std::int32_t handle, std::size_t expected) {
  if (handle < 0) throw WorldError(sametick_last_error());
  if (static_cast<std::size_t>(handle) != expected)
    throw WorldError("a world must be the first to declare components in its schema");
}

bool has_rows(const Column& column) {
  return std::any_of(column.occupied, column.occupied + column.summary_words(),
                     [](std::uint64_t pages) { return pages != 0; });
}

}  // namespace

WorldSchema::WorldSchema(World& world, sametick_schema* schema)
    : world_(world), tables_declared_(Inspector::storage(world).tables().size()) {
  sametick_declare_dense_ids(schema);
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
  components_.push_back({&table});
  declare_fields(schema, *table.type().shape, "", 0, false);
}

// Nested values become fields named "position.x" and "corners[2].y".
void WorldSchema::declare_fields(sametick_schema* schema, const Shape& shape, const std::string& name,
                                 std::size_t offset, bool local) {
  Component& component = components_.back();
  const Type& type = component.table->type();
  if (shape.form == Form::Struct) {
    for (const Member& member : std::span(shape.members, shape.count)) {
      declare_fields(schema, *member.shape, name.empty() ? member.name : name + '.' + member.name,
                     offset + member.offset, local || member.local || member.shape->local);
    }
    return;
  }
  // In a buffer, a field's items are the elements, so it cannot be an array too.
  if (shape.form == Form::Array && (type.buffer || !is_scalar(*shape.element))) {
    for (std::size_t i = 0; i < shape.count; ++i) {
      declare_fields(schema, *shape.element, name + '[' + std::to_string(i) + ']',
                     offset + i * shape.element->size, local || shape.element->local);
    }
    return;
  }
  const Shape& item = is_scalar(shape) ? shape : *shape.element;
  const auto count = static_cast<std::uint32_t>(type.buffer ? SAMETICK_VARIABLE : shape.size / item.size);
  const auto handle = static_cast<sametick_component>(components_.size() - 1);
  require_handle(sametick_declare_field(schema, handle, name.c_str(), type_of_scalar(item), count,
                                        local ? SAMETICK_LOCAL : 0),
                 fields_.size());
  fields_.push_back({handle, offset, item.size});
  component.offsets.push_back(type.buffer ? 0 : offset);
  component.columns.push_back(type.buffer ? sametick_column{nullptr, type.stride, offset, type.shape->size}
                                          : sametick_column{nullptr, type.stride, 0, 0});
}

void WorldSchema::refuse_late_tables() const {
  for (const auto& table : std::span(Inspector::storage(world_).tables()).subspan(tables_declared_)) {
    if (!table->saved() || !has_rows(table->columns[0])) continue;
    std::string fix = "add its system, input or service in set-up";
    if (!table->own && table->type().kind == Kind::Singleton) {
      fix = "call set_singleton in set-up";
    } else if (!table->own) {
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
    auto& [table, offsets, columns, commands, commands_span] = components_[handle];
    const Column& column = table->columns[0];
    if (column.pages == 0) continue;  // A local table is not read, unless an origin is looked for in it.
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i].data = column.data + offsets[i];
    if (table->bookkeeping && Inspector::synced_commands(world_, *table, commands)) {
      commands_span = {commands.data(), commands.size()};
      columns[0].data = &commands_span;
      columns[0].stride = sizeof commands_span;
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

void WorldView::show(sametick_state* state) { schema_->show(state, false); }

}  // namespace sametick
