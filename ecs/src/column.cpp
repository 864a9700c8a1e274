#include "sametick/detail/column.hpp"

#include <algorithm>
#include <cstring>

#include "platform.hpp"

namespace sametick::detail {
namespace {

constexpr std::size_t kSummaryMasks = 8;
constexpr std::uint64_t kEmptyPage[kPageWords] = {};

// Tags have no values, but a reference to one must point somewhere.
alignas(64) std::byte tag_value[64];

// A stamp names one version of a page. Stamps are only compared for equality, so no result depends on the
// order in which threads and worlds take them.
std::atomic<std::uint64_t> last_stamp{0};

// Each module that links this library may count on its own, so each starts from another number.
std::uint64_t new_stamp() {
  const std::uint64_t count = last_stamp.fetch_add(1, std::memory_order_relaxed) + 1;
  return (mix(reinterpret_cast<std::uintptr_t>(&last_stamp)) >> 1) + count;
}

std::size_t mask_bytes(std::size_t pages) {
  return (pages * (2 * kPageWords + 2) + kSummaryMasks * words_for(pages)) * sizeof(std::uint64_t);
}

// Copies from a page's first filled slot to its last, so that a sparse column's holes are never written.
void copy_filled_span(std::byte* to, const std::byte* from, const std::uint64_t* filled, std::size_t page,
                      std::size_t stride) {
  std::size_t begin = kPageSlots;
  std::size_t end = 0;
  for (std::size_t word = 0; word < kPageWords; ++word) {
    if (filled[word] == 0) continue;
    begin = std::min(begin, word * 64 + static_cast<std::size_t>(std::countr_zero(filled[word])));
    end = word * 64 + static_cast<std::size_t>(std::bit_width(filled[word]));
  }
  if (begin >= end || stride == 0) return;
  const std::size_t offset = (page * kPageSlots + begin) * stride;
  std::memcpy(to + offset, from + offset, (end - begin) * stride);
}

}  // namespace

Column::~Column() {
  if (pages == 0) return;
  if (type->buffer) {
    for_each_bit({occupied, summary_words()}, [&](std::size_t page) { release_buffers(page, kEmptyPage); });
  }
  if (type->stride != 0) free_block(data, capacity * type->stride);
  free_block(present, mask_bytes(pages));
}

void Column::release_buffers(std::size_t page, const std::uint64_t* except) {
  for (std::size_t word = 0; word < kPageWords; ++word) {
    const std::size_t at_word = page * kPageWords + word;
    for_each_bit(present[at_word] & ~except[word], at_word * 64,
                 [&](std::size_t i) { buffer_at(i).release(); });
  }
}

void Column::reserve(std::size_t page_count) {
  if (page_count <= pages) return;
  const std::size_t new_pages = std::bit_ceil(page_count);
  const std::size_t new_slots = single_ ? 1 : new_pages * kPageSlots;
  auto* masks = reinterpret_cast<std::uint64_t*>(allocate_block(mask_bytes(new_pages), true));
  std::byte* values = tag_value;
  try {
    if (type->stride != 0) values = allocate_block(new_slots * type->stride, false);
  } catch (...) {
    free_block(masks, mask_bytes(new_pages));
    throw;
  }
  for_each_bit({occupied, summary_words()}, [&](std::size_t page) {
    copy_filled_span(values, data, present + page * kPageWords, page, type->stride);
  });

  std::uint64_t* old_masks = present;
  const auto move_mask = [&](std::uint64_t*& mask, std::size_t old_words, std::size_t new_words) {
    for (std::size_t word = 0; word < old_words; ++word) {
      if (mask[word] != 0) masks[word] = mask[word];
    }
    mask = std::exchange(masks, masks + new_words);
  };
  for (std::uint64_t** mask : {&present, &enabled})
    move_mask(*mask, pages * kPageWords, new_pages * kPageWords);
  for (std::uint64_t** mask :
       {&fresh, &occupied, &full, &unshown, &unsaved, &lent, &unsearched, &wide_stamps})
    move_mask(*mask, summary_words(), words_for(new_pages));
  for (std::uint64_t** mask : {&stamps, &lent_in}) move_mask(*mask, pages, new_pages);

  if (pages != 0) {
    if (type->stride != 0) free_block(data, capacity * type->stride);
    free_block(old_masks, mask_bytes(pages));
  }
  data = values;
  capacity = new_slots;
  pages = new_pages;
}

bool Column::summarize(std::size_t page) {
  std::uint64_t any = 0;
  std::uint64_t all = kAllBits;
  for (std::size_t word = page * kPageWords; word < (page + 1) * kPageWords; ++word) {
    any |= present[word];
    all &= enabled[word];
  }
  const auto assign = [page](std::uint64_t* mask, bool value) {
    mask[page / 64] = (mask[page / 64] & ~bit_of(page)) | (value ? bit_of(page) : 0);
  };
  assign(occupied, any != 0);
  assign(full, all == kAllBits);
  vacated_ |= any == 0;
  return any != 0;
}

void Column::set_enabled(std::size_t index, bool value, bool in_job) {
  if (test_bit(enabled, index) == value) return;
  const std::size_t page = index / kPageSlots;
  touch(index);
  if (!in_job) {
    enabled[index / 64] ^= bit_of(index);
    summarize(page);
  } else if (value) {
    set_shared_bits(enabled[index / 64], bit_of(index));
  } else {
    std::atomic_ref(enabled[index / 64]).fetch_and(~bit_of(index), std::memory_order_relaxed);
    std::atomic_ref(full[page / 64]).fetch_and(~bit_of(page), std::memory_order_relaxed);
  }
}

void Column::copy_page(const Column* from, std::size_t page) {
  const bool exists = from != nullptr && page < from->pages;
  if (!exists && page >= pages) return;
  reserve(page + 1);
  const std::size_t first_word = page * kPageWords;
  const std::uint64_t* filled = exists ? from->present + first_word : kEmptyPage;
  if (type->buffer) {
    release_buffers(page, filled);
    for (std::size_t word = 0; word < kPageWords; ++word) {
      for_each_bit(filled[word] & ~present[first_word + word], (first_word + word) * 64,
                   [&](std::size_t i) { buffer_at(i) = {}; });
    }
  }
  std::copy_n(filled, kPageWords, present + first_word);
  std::copy_n(exists ? from->enabled + first_word : kEmptyPage, kPageWords, enabled + first_word);
  stamps[page] = exists ? from->stamps[page] : 0;
  if (!summarize(page) || !exists) return;
  if (type->buffer) {
    for_each_bit(present_in(page), [&](std::size_t slot) {
      const RawBuffer& source = from->buffer_at(page * kPageSlots + slot);
      buffer_at(page * kPageSlots + slot).assign(source.data, source.size, type->shape->size);
    });
  } else {
    copy_filled_span(data, from->data, filled, page, type->stride);
  }
}

std::size_t Column::copy_full_pages(const Column& from, std::size_t first) {
  const std::size_t limit = type->buffer ? 0 : std::min(pages, from.pages);
  std::size_t end = first;
  for (; end < limit && stamps[end] != from.stamps[end]; ++end) {
    if ((full[end / 64] & from.full[end / 64] & bit_of(end)) == 0) break;
    stamps[end] = from.stamps[end];
  }
  const std::size_t bytes = (end - first) * kPageSlots * type->stride;
  if (bytes != 0) std::memcpy(at(first * kPageSlots), from.at(first * kPageSlots), bytes);
  return end;
}

void Column::restamp() {
  std::uint64_t stamp = 0;
  for (std::size_t word = 0; word < summary_words(); ++word) {
    if (unsaved[word] == 0) continue;
    // Pages are compared only with the same page of the same table, so one stamp serves them all.
    if (stamp == 0) stamp = new_stamp();
    wide_stamps[word] = stamp;
    for_each_bit(std::exchange(unsaved[word], 0), word * 64, [&](std::size_t page) { stamps[page] = stamp; });
  }
}

void Column::trim() {
  if (!std::exchange(vacated_, false) || single_) return;
  const std::size_t page_bytes = kPageSlots * type->stride;
  std::size_t gap = 0;
  const auto discard_until = [&](std::size_t page) {
    if (gap < page) discard_range(data, capacity * type->stride, gap * page_bytes, page * page_bytes);
    gap = page + 1;
  };
  for_each_bit({occupied, summary_words()}, discard_until);
  discard_until(pages);
}

}  // namespace sametick::detail
