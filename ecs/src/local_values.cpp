// A snapshot from a peer has no local values, so the world that restores it keeps its own. An entity keeps
// them if it has the same handle in both. Any other gets no local components, and the defaults of local
// fields.
#include "image.hpp"
#include "packing.hpp"

namespace sametick::detail {
namespace {

class Merger {
 public:
  Merger(const Image& image, const Storage& storage)
      : storage_(storage),
        alive_(image.find(storage.entities->name)->column),
        generations_(image.find(storage.slot_table->name)->column) {}

  void drop_lost_entities(Column& column) const {
    for_each_bit({column.present, column.pages * kPageWords}, [&](std::size_t slot) {
      if (survives(slot)) return;
      column.erase(slot);
      column.unsaved[slot / kPageSlots / 64] |= bit_of(slot / kPageSlots);
    });
  }

  // The elements of buffers are paired by their position.
  void fill_local_fields(Column& column, const Table& table) const {
    const Type& type = table.type();
    const Shape& shape = *type.shape;
    Column defaults(type, true);
    std::byte* fallback = defaults.insert(0);
    if (type.buffer) fallback = defaults.buffer_at(0).extend(1, shape.size);
    type.construct(fallback);

    const Column& ours = table.columns[0];
    for_each_bit({column.present, column.pages * kPageWords}, [&](std::size_t slot) {
      // Event queues are replaced whole, because this world's queued events are not the snapshot's.
      const bool keeps =
          ours.has(slot) && !table.bookkeeping && (type.kind != Kind::Component || survives(slot));
      const RawBuffer from = keeps ? ours.values_at(slot) : RawBuffer();
      const RawBuffer to = column.values_at(slot);
      for (std::size_t i = 0; i < to.size; ++i) {
        const std::byte* source =
            i < from.size ? static_cast<std::byte*>(from.data) + i * shape.size : fallback;
        copy_local_fields(shape, source, static_cast<std::byte*>(to.data) + i * shape.size);
      }
    });
    std::copy_n(column.occupied, column.summary_words(), column.unsaved);
  }

 private:
  [[nodiscard]] bool survives(std::size_t slot) const {
    if (!alive_.has(slot)) return false;
    const std::uint32_t generation = reinterpret_cast<const std::uint32_t*>(generations_.data)[slot];
    return storage_.alive({static_cast<std::uint32_t>(slot), generation});
  }

  const Storage& storage_;
  const Column& alive_;
  const Column& generations_;
};

}  // namespace

Image with_own_local_values(const Image& image, const Storage& storage) {
  const Merger merger(image, storage);
  Image merged;
  for (const auto& table : storage.tables()) {
    if (!table->saved()) continue;
    if (table->local) {
      table->columns[0].restamp();
      merged.update(merged.tables.size(), table->name, table->own, table->columns[0]);
      merger.drop_lost_entities(merged.tables.back()->column);
    } else if (const SavedTable* saved =
                   has_local_fields(*table->type().shape) ? image.find(table->name) : nullptr) {
      merged.update(merged.tables.size(), table->name, table->own, saved->column);
      merger.fill_local_fields(merged.tables.back()->column, *table);
    }
  }
  for (const auto& table : merged.tables) table->column.restamp();
  return merged;
}

}  // namespace sametick::detail
