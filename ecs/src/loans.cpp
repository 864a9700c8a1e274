// How writes reach digests, saves and change filters.
//
// What a system is given lasts only while it runs, so its pages are simply marked as written. But a reference
// from the World may be kept, and written through at any later time, or never. Its page is lent until the
// next entity is made or destroyed, which ends the reference's life. Digests and saves take a lent page as
// written every time, which costs them only time. A change filter decides what systems do, so it is told of a
// lent page only if the page differs from a copy.
#include <cstring>
#include <mutex>

#include "own_types.hpp"
#include "packing.hpp"

namespace sametick::detail {
namespace {

void add_pending(Table& pending, std::size_t side, std::size_t word, std::uint64_t pages) {
  auto& mask = write_own<Buffer<PageBits>>(pending, side);
  if (mask.size() <= word) mask.resize(word + 1);
  mask[word].pages |= pages;
}

// Some of 64 pages.
struct Changes {
  std::uint64_t any = 0;
  std::uint64_t synced = 0;  // Those that differ outside local fields and padding.
};

bool same_bytes(const void* a, const void* b, std::size_t size) {
  return size == 0 || std::memcmp(a, b, size) == 0;
}

// The page has the same slots filled in both, or it would be marked as written.
void compare_page(const Column& now, const Column& known, std::size_t page, Changes& changes) {
  const Shape& shape = *now.type->shape;
  const auto compare = [&](const void* values, const void* old_values, std::size_t count) {
    if (same_bytes(values, old_values, count * shape.size)) return;
    changes.any |= bit_of(page);
    if (!same_but_for_local_fields(shape, values, old_values, count)) changes.synced |= bit_of(page);
  };
  now.for_each_stretch(page, [&](std::size_t first, std::size_t count) {
    if (!now.type->buffer) return compare(now.at(first), known.at(first), count);
    for (std::size_t slot = first; slot < first + count; ++slot) {
      const RawBuffer& buffer = now.buffer_at(slot);
      if (buffer.size == known.buffer_at(slot).size) {
        compare(buffer.data, known.buffer_at(slot).data, buffer.size);
      } else {
        changes.any |= bit_of(page);
        changes.synced |= bit_of(page);
      }
    }
  });
}

// What the table's watchers have yet to hear of, among the 64 pages of a summary word.
Changes take_changes(Table& table, std::size_t side, std::size_t word) {
  const Column& column = table.columns[side];
  Changes changes{column.fresh[word], column.fresh[word]};
  if (column.type->stride == 0) return changes;
  for_each_bit(column.lent[word] & ~column.fresh[word], word * 64,
               [&](std::size_t page) { compare_page(column, table.known[side], page, changes); });
  for_each_bit(column.lent[word] & changes.any, word * 64,
               [&](std::size_t page) { table.known[side].copy_page(&column, page); });
  return changes;
}

void tell_watchers(Table& table, std::size_t side, std::size_t word, const Table* except,
                   bool per_frame_only) {
  const Changes changes = take_changes(table, side, word);
  for (const Table::Watcher& watcher : table.watchers) {
    const bool sees = watcher.per_frame || (side == 0 && !per_frame_only);
    const std::uint64_t pages = watcher.per_frame ? changes.any : changes.synced;
    if (sees && pages != 0 && watcher.pending != except) add_pending(*watcher.pending, side, word, pages);
  }
}

}  // namespace

void Storage::lend_page(Table& in, std::size_t side, std::size_t page) {
  const Column& column = in.columns[side];
  // In a system the page is marked as written too, so it will be copied when it is drained.
  if (!in_system && !in.watchers.empty()) {
    static std::mutex copying;  // The jobs of a query outside any system may get here together.
    const std::scoped_lock lock(copying);
    if (!test_bit(column.lent, page)) in.known[side].copy_page(&column, page);
    set_shared_bits(column.lent[page / 64], bit_of(page));
  } else {
    set_shared_bits(column.lent[page / 64], bit_of(page));
  }
  std::atomic_ref(column.lent_in[page]).store(era_, std::memory_order_release);
}

void Storage::lend_last_added() {
  const auto [table, entity] = std::exchange(added_, {});
  if (holds(*table, entity)) lend_page(*table, side_of(entity), slot_of(entity) / kPageSlots);
}

void Storage::add_watcher(Table& to, Table::Watcher watcher) {
  for (std::size_t side = 0; side < kSides && to.watchers.empty(); ++side) {
    const Column& column = to.columns[side];
    for_each_bit({column.lent, column.summary_words()},
                 [&](std::size_t page) { to.known[side].copy_page(&column, page); });
  }
  to.watchers.push_back(watcher);
}

void Storage::drain(Table& from, const Table* except, bool per_frame_only) {
  if (added_.table == &from) lend_last_added();
  // A singleton never moves, so a reference to one is good for ever. No filter watches it.
  if (from.type().kind == Kind::Singleton && !from.bookkeeping && from.columns[0].has(0))
    from.columns[0].touch(0);
  for (std::size_t side = 0; side < kSides; ++side) {
    Column& column = from.columns[side];
    for (std::size_t word = 0; word < column.summary_words(); ++word) {
      const std::uint64_t pages = column.fresh[word] | column.lent[word];
      if (pages == 0) continue;
      if (!from.watchers.empty()) tell_watchers(from, side, word, except, per_frame_only);
      column.fresh[word] = 0;
      column.unshown[word] |= pages;
      column.unsaved[word] |= pages;
      column.unsearched[word] |= pages;
      for_each_bit(column.lent[word], word * 64, [&](std::size_t page) {
        if (column.lent_in[page] == era_) return;
        column.lent[word] &= ~bit_of(page);
        column.lent_in[page] = 0;
      });
    }
  }
}

}  // namespace sametick::detail
