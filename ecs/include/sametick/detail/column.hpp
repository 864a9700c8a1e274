// A column holds one type's values in one contiguous array, indexed by entity index, with bitmasks that say
// which slots are in use. Nothing moves when a slot is filled or emptied, so the order of iteration is a
// function of state. Pages are only logical: they are the unit of the summary masks, of write stamps, and of
// copying.
#pragma once

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "sametick/detail/shape.hpp"

namespace sametick::detail {

inline constexpr std::size_t kPageSlots = 256;
inline constexpr std::size_t kPageWords = kPageSlots / 64;
inline constexpr std::uint64_t kAllBits = ~std::uint64_t{0};

constexpr std::uint64_t bit_of(std::size_t index) { return std::uint64_t{1} << index % 64; }
constexpr std::size_t words_for(std::size_t bits) { return (bits + 63) / 64; }

// Parallel jobs share mask words. These are the accesses that a job can make while others run.
inline bool test_bit(std::uint64_t* mask, std::size_t index) {
  return (std::atomic_ref(mask[index / 64]).load(std::memory_order_relaxed) & bit_of(index)) != 0;
}
inline void set_shared_bits(std::uint64_t& word, std::uint64_t bits) {
  const std::atomic_ref shared(word);
  if ((shared.load(std::memory_order_relaxed) & bits) != bits)
    shared.fetch_or(bits, std::memory_order_relaxed);
}

template <class F>
void for_each_bit(std::uint64_t word, std::size_t first, F&& visit) {
  for (; word != 0; word &= word - 1) visit(first + static_cast<std::size_t>(std::countr_zero(word)));
}

template <class F>
void for_each_bit(std::span<const std::uint64_t> mask, F&& visit) {
  for (std::size_t word = 0; word < mask.size(); ++word) for_each_bit(mask[word], word * 64, visit);
}

class Column {
 public:
  // A single column has room for slot 0 alone.
  Column(const Type& of, bool single) : type(&of), single_(single) {}
  Column(const Column&) = delete;
  Column& operator=(const Column&) = delete;
  ~Column();

  [[nodiscard]] bool has(std::size_t index) const {
    if (index >= capacity) [[unlikely]]
      return false;
    return test_bit(present, index);
  }
  [[nodiscard]] bool is_enabled(std::size_t index) const {
    return index < capacity && test_bit(enabled, index);
  }
  [[nodiscard]] bool occupies(std::size_t page) const { return page < pages && test_bit(occupied, page); }
  [[nodiscard]] std::byte* at(std::size_t index) const { return data + index * type->stride; }
  [[nodiscard]] RawBuffer& buffer_at(std::size_t index) const {
    return reinterpret_cast<RawBuffer*>(data)[index];
  }
  // A view of a slot's one value, or of its buffer's elements.
  [[nodiscard]] RawBuffer values_at(std::size_t index) const {
    return type->buffer ? buffer_at(index) : RawBuffer{at(index), 1};
  }
  [[nodiscard]] std::size_t summary_words() const { return words_for(pages); }
  [[nodiscard]] std::span<std::uint64_t> present_in(std::size_t page) const {
    return {present + page * kPageWords, kPageWords};
  }
  // Calls visit(first slot, count) for each stretch of a page's filled slots, to handle values in bulk.
  template <class F>
  void for_each_stretch(std::size_t page, F&& visit) const {
    for (std::size_t word = page * kPageWords; word < (page + 1) * kPageWords; ++word) {
      for (std::uint64_t rest = present[word]; rest != 0;) {
        const auto first = static_cast<std::size_t>(std::countr_zero(rest));
        visit(word * 64 + first, static_cast<std::size_t>(std::countr_one(rest >> first)));
        rest &= rest + bit_of(first);  // The carry clears the stretch.
      }
    }
  }
  void touch(std::size_t index) const {
    set_shared_bits(fresh[index / kPageSlots / 64], bit_of(index / kPageSlots));
  }

  // Fills and enables a slot. A new buffer is empty; any other new value is for the caller to write.
  std::byte* insert(std::size_t index) {
    if (index >= capacity) reserve(index / kPageSlots + 1);
    const std::size_t page = index / kPageSlots;
    if (type->buffer && (present[index / 64] & bit_of(index)) == 0) buffer_at(index) = {};
    present[index / 64] |= bit_of(index);
    if ((enabled[index / 64] |= bit_of(index)) == kAllBits) summarize(page);
    occupied[page / 64] |= bit_of(page);
    fresh[page / 64] |= bit_of(page);
    return at(index);
  }

  // The same for a plain value, if that changes no summary: nearly always. Otherwise it does nothing.
  [[nodiscard]] bool insert_quickly(std::size_t index) const {
    if (index >= capacity) [[unlikely]]
      return false;
    const std::uint64_t filled = present[index / 64];
    const std::uint64_t now_enabled = enabled[index / 64] | bit_of(index);
    if (filled == 0 || now_enabled == kAllBits) [[unlikely]]
      return false;
    present[index / 64] = filled | bit_of(index);
    enabled[index / 64] = now_enabled;
    fresh[index / kPageSlots / 64] |= bit_of(index / kPageSlots);
    return true;
  }

  // Empties a filled slot. Says whether that emptied its page.
  bool erase(std::size_t index) {
    const std::size_t page = index / kPageSlots;
    if (type->buffer) buffer_at(index).release();
    fresh[page / 64] |= bit_of(page);
    full[page / 64] &= ~bit_of(page);
    enabled[index / 64] &= ~bit_of(index);
    return (present[index / 64] &= ~bit_of(index)) == 0 && !summarize(page);
  }

  void set_enabled(std::size_t index, bool value, bool in_job);
  void reserve(std::size_t page_count);
  // Makes a page equal to that of `from`, stamp included. A null `from` is empty. Marks nothing as written.
  void copy_page(const Column* from, std::size_t page);
  // The same in one move, for as long as pages differ and are full in both. Gives the page that it stopped
  // at.
  std::size_t copy_full_pages(const Column& from, std::size_t first);
  // Recomputes a page's summary bits. Says whether it is occupied.
  bool summarize(std::size_t page);
  // Gives each page in `unsaved` a new stamp.
  void restamp();
  // Returns the memory of emptied pages to the system.
  void trim();

  std::byte* data = nullptr;
  std::size_t capacity = 0;  // In slots, a name that Qt defines as a macro.
  // A bit for each slot.
  std::uint64_t* present = nullptr;
  std::uint64_t* enabled = nullptr;  // A subset of `present`.
  // A bit for each page.
  std::uint64_t* fresh =
      nullptr;  // Written. Writers set only this; Storage::drain passes it on to each consumer.
  std::uint64_t* occupied = nullptr;
  std::uint64_t* full = nullptr;  // Every slot is enabled. Only a hint: it may be clear for a full page.
  std::uint64_t* unshown = nullptr;
  std::uint64_t* unsaved = nullptr;
  std::uint64_t* lent = nullptr;  // A writable reference into it may be alive: see loans.cpp.
  // For each page, Storage's era when it was last lent; 0 if it is not lent.
  std::uint64_t* lent_in = nullptr;
  // Equal stamps mean equal content, in any world or snapshot of this process. 0 is a page never written.
  std::uint64_t* stamps = nullptr;
  std::size_t pages = 0;
  const Type* type;
  std::uint64_t* unsearched = nullptr;  // A bit for each page that may hold a placeholder.
  // A stamp for each 64 pages, so that a save passes quickly over the unchanged parts of a large map.
  std::uint64_t* wide_stamps = nullptr;

 private:
  void release_buffers(std::size_t page, const std::uint64_t* except);

  bool single_;
  bool vacated_ = false;
};

}  // namespace sametick::detail
