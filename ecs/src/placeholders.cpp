#include "placeholders.hpp"

#include <algorithm>

#include "packing.hpp"
#include "scheduler.hpp"

namespace sametick::detail {
namespace {

void add_entity_offsets(const Shape& shape, std::size_t at, std::vector<std::size_t>& offsets) {
  if (shape.form == Form::Entity) offsets.push_back(at);
  for_each_part(shape, [&](const Shape& part, std::size_t offset) {
    if (part.has_entities) add_entity_offsets(part, at + offset, offsets);
  });
}

// A quick look, which may also answer yes for the unused items of a list.
bool may_hold_placeholder(const std::byte* values, std::size_t count, std::size_t stride,
                          std::span<const std::size_t> offsets) {
  bool found = false;
  for (const std::size_t offset : offsets) {
    for (std::size_t i = 0; i < count; ++i) {
      std::uint32_t index = 0;
      std::memcpy(&index, values + i * stride + offset, sizeof index);
      found |= index / kPlaceholderBit == 1;
    }
  }
  return found;
}

}  // namespace

void Placeholders::sort() {
  if (!std::is_sorted(spawned_.begin(), spawned_.end())) std::sort(spawned_.begin(), spawned_.end());
}

bool Placeholders::replace(Entity& entity) const {
  if (!is_placeholder(entity)) return false;
  const auto found = std::lower_bound(spawned_.begin(), spawned_.end(), std::pair{entity, Entity{0, 0}});
  if (found == spawned_.end() || found->first != entity) return false;
  entity = found->second;
  return true;
}

// Searches only the pages that were written since the last search, or that held another system's placeholder.
void Placeholders::replace_in_column(Column& column) {
  const Shape& shape = *column.type->shape;
  for_each_bit({column.unsearched, column.summary_words()}, [&](std::size_t page) {
    if (offsets_.empty()) add_entity_offsets(shape, 0, offsets_);
    bool holds_others = false;
    const auto change = [&](Entity& entity) {
      const bool is_replaced = replace(entity);
      if (is_replaced) column.touch(page * kPageSlots);
      holds_others |= is_placeholder(entity);
      return is_replaced;
    };
    const auto search = [&](void* first, std::size_t count) {
      auto* values = static_cast<std::byte*>(first);
      if (!may_hold_placeholder(values, count, shape.size, offsets_)) return;
      for (std::size_t i = 0; i < count; ++i) change_entities(shape, values + i * shape.size, false, change);
    };
    column.for_each_stretch(page, [&](std::size_t first, std::size_t count) {
      if (!column.type->buffer) return search(column.at(first), count);
      for (std::size_t slot = first; slot < first + count; ++slot)
        search(column.buffer_at(slot).data, column.buffer_at(slot).size);
    });
    if (!holds_others) column.unsearched[page / 64] &= ~bit_of(page);
  });
}

void Placeholders::replace_in_state(Storage& storage) {
  if (spawned_.empty()) return;
  for (const auto& table : storage.tables()) {
    if (!table->holds_data() || !table->type().shape->has_entities) continue;
    storage.drain(*table);
    offsets_.clear();
    for (Column& column : table->columns) replace_in_column(column);
  }
  const auto change = [this](Entity& entity) { return replace(entity); };
  storage.scheduler->services.for_each_state(
      [&](const Shape& shape, std::byte* value) { change_entities(shape, value, false, change); });
  for (Node* sender : storage.scheduler->events.senders()) {
    for_each_record(sender->outbox, [&](const Record& event, const std::byte* packed) {
      change_entities(*storage.find_table(event.type)->type().shape, const_cast<std::byte*>(packed), true,
                      change);
    });
  }
}

}  // namespace sametick::detail
