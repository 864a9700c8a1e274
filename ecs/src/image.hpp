// A snapshot's content: a copy of each saved column, with its pages' stamps.
#pragma once

#include "scheduler.hpp"

namespace sametick::detail {

struct SavedTable {
  SavedTable(const Type& type, std::string table_name, bool is_own)
      : name(std::move(table_name)), own(is_own), column(type, type.kind == Kind::Singleton) {}

  std::string name;
  bool own;
  Column column;
};

struct Image {
  [[nodiscard]] const SavedTable* find(std::string_view name) const;
  // Makes the table at a position equal to `from`, reusing what is there if that is the same table.
  void update(std::size_t position, const std::string& name, bool own, const Column& from);

  std::vector<std::unique_ptr<SavedTable>> tables;
  std::uint64_t tick = 0;
  LocalValues local = LocalValues::Include;  // With Omit, the local fields hold no real values.
};

// Copies the pages whose stamps differ, and tells `copied` of each. A null `from` is empty.
template <class F>
void copy_changed_pages(Column& to, const Column* from, F&& copied) {
  const std::size_t source_pages = from != nullptr ? from->pages : 0;
  const auto wide_stamp = [](const Column* column, std::size_t word) {
    return column != nullptr && word < column->summary_words() ? column->wide_stamps[word] : 0;
  };
  for (std::size_t page = 0, end = std::max(to.pages, source_pages); page < end;) {
    if (page % 64 == 0 && wide_stamp(&to, page / 64) == wide_stamp(from, page / 64)) {
      page += 64;
    } else if ((page < to.pages ? to.stamps[page] : 0) == (page < source_pages ? from->stamps[page] : 0)) {
      ++page;
    } else if (const std::size_t stop = from != nullptr ? to.copy_full_pages(*from, page) : page;
               stop != page) {
      while (page < stop) copied(page++, true);
    } else {
      const bool was_occupied = to.occupies(page);
      to.copy_page(from, page);
      copied(page++, was_occupied);
    }
  }
  for (std::size_t word = 0; word < to.summary_words(); ++word) to.wide_stamps[word] = wide_stamp(from, word);
}

// Whether the image has the table with the same width and height, if it is a grid.
bool fits_grid(const Image& image, const Table& table);

void save_image(Storage& storage, Image& into);
void restore_image(const Image& image, Storage& storage);
// For an image that omits local values: those of its tables that have any, with the world's own filled in.
Image with_own_local_values(const Image& image, const Storage& storage);
void copy_columns(Storage& from, Storage& to);

// `base` is null for a whole snapshot.
Bytes encode_image(const Image& image, const Image* base, LocalValues local);
// A whole snapshot of the world as it is now, with its local values.
Bytes encode_storage(Storage& storage);
Image decode_image(std::span<const std::byte> bytes, const Image* base, const Storage& storage);
// Throws unless a world could be in this state. The image has the storage's saved tables.
void validate_image(const Image& image, const Storage& storage);
[[noreturn]] void refuse_snapshot(const std::string& why);

}  // namespace sametick::detail
