#include "image.hpp"

#include "fail.hpp"

namespace sametick::detail {
namespace {

// Pairs each saved table of the world with its copy in the image, or with null. Usually they are in the same
// order.
template <class F>
void for_each_saved(const Image& image, const Storage& storage, F&& visit) {
  std::size_t position = 0;
  for (const auto& table : storage.tables()) {
    if (!table->saved()) continue;
    const bool in_place = position < image.tables.size() && image.tables[position]->name == table->name;
    visit(*table, in_place ? image.tables[position].get() : image.find(table->name));
    ++position;
  }
}

// Runs before anything is overwritten, so that a refusal leaves the world as it was.
void require_same_tables(const Image& image, Storage& storage) {
  for (const auto& saved : image.tables) {
    if (!saved->own) storage.table(*saved->column.type);
  }
  const char* advice = ", so it is from a world that was set up differently";
  std::size_t paired = 0;
  for_each_saved(image, storage, [&](const Table& table, const SavedTable* saved) {
    if (saved == nullptr && table.own) fail({"cannot restore: the snapshot lacks ", table.name, advice});
    if (saved != nullptr && !same_type(*saved->column.type, table.type()))
      fail({"cannot restore: the snapshot's ", table.name, " is another type", advice});
    if (!fits_grid(image, table))
      fail({"cannot restore: the snapshot's grid of ", table.name, " has another size", advice});
    paired += saved != nullptr;
  });
  for (std::size_t i = 0; paired != image.tables.size() && i < image.tables.size(); ++i) {
    const Table* table = storage.find_table(image.tables[i]->name);
    if (table == nullptr || !table->saved())
      fail({"cannot restore: only the snapshot has ", image.tables[i]->name, advice});
  }
}

}  // namespace

const SavedTable* Image::find(std::string_view name) const {
  for (const auto& table : tables) {
    if (table->name == name) return table.get();
  }
  return nullptr;
}

void Image::update(std::size_t position, const std::string& name, bool own, const Column& from) {
  SAMETICK_ECS_ASSERT(position <= tables.size());
  if (position >= tables.size() || !same_type(*tables[position]->column.type, *from.type) ||
      tables[position]->name != name) {
    tables.resize(position);
    tables.push_back(std::make_unique<SavedTable>(*from.type, name, own));
  }
  copy_changed_pages(tables[position]->column, &from, [](std::size_t, bool) {});
}

bool fits_grid(const Image& image, const Table& table) {
  if (table.width == 0) return true;
  const SavedTable* saved = image.find(grid_size_name(table));
  const auto* size = saved != nullptr && saved->column.has(0)
                         ? reinterpret_cast<const GridSize*>(saved->column.data)
                         : nullptr;
  return size != nullptr && size->width == table.width && size->height == table.height;
}

void save_image(Storage& storage, Image& into) {
  storage.scheduler->write_tables();
  std::size_t position = 0;
  for (const auto& table : storage.tables()) {
    if (!table->saved()) continue;
    table->columns[0].restamp();
    into.update(position++, table->name, table->own, table->columns[0]);
  }
  into.tables.resize(position);
  into.local = LocalValues::Include;
  into.tick = storage.scheduler->clock.state().tick;
}

void restore_image(const Image& image, Storage& storage) {
  require_same_tables(image, storage);
  storage.scheduler->write_tables();
  const Image merged = image.local == LocalValues::Omit ? with_own_local_values(image, storage) : Image();
  bool restructured = false;
  for_each_saved(image, storage, [&](Table& table, const SavedTable* saved) {
    if (const SavedTable* with_ours = merged.find(table.name)) saved = with_ours;
    Column& column = table.columns[0];
    const bool allocator =
        &table == storage.entities || &table == storage.slot_table || &table == storage.owners;
    column.restamp();
    copy_changed_pages(column, saved != nullptr ? &saved->column : nullptr,
                       [&](std::size_t page, bool was_occupied) {
                         restructured |= allocator || was_occupied != column.occupies(page);
                         column.fresh[page / 64] |= bit_of(page);
                       });
    // The Changed filters of a tick's systems were restored too, so only per-frame filters are told of these
    // pages. The pages keep the stamps that they were saved with.
    storage.drain(table, nullptr, true);
    std::fill_n(column.unsaved, column.summary_words(), 0);
  });
  if (restructured) storage.rebuild(0);
  storage.scheduler->read_tables();
}

void copy_columns(Storage& from, Storage& to) {
  SAMETICK_ECS_ASSERT(from.tables().size() == to.tables().size());
  from.scheduler->write_tables();
  to.scheduler->write_tables();
  for (std::size_t side = 0; side < kSides; ++side) {
    for (const auto& table : from.tables()) {
      Column& source = table->columns[side];
      Column& copy = to.tables()[table->id]->columns[side];
      source.restamp();
      copy.restamp();
      copy_changed_pages(copy, &source, [&](std::size_t page, bool) {
        copy.unshown[page / 64] |= bit_of(page);
        copy.unsearched[page / 64] |= bit_of(page);
      });
    }
    to.rebuild(side);
  }
}

}  // namespace sametick::detail
