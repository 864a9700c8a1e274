// Chooses entities' indices, by a rule that depends only on state, so that a restored world chooses the same.
//
// A spawn takes the lowest free index in the pages that its set of components owns, which keeps entities of
// one kind together and their queries dense. Failing that it uses the first few pages, which all sets share
// so that a small world stays small. Failing that its set claims the lowest empty page, and keeps it until it
// is empty again. A prefab counts as a set of its own.
#pragma once

#include <map>
#include <vector>

#include "sametick/detail/column.hpp"

namespace sametick::detail {

inline constexpr std::size_t kSharedPages = 4;
inline constexpr std::size_t kPagesMax = (std::size_t{1} << 30) / kPageSlots;

class Allocator {
 public:
  Allocator(Column& alive, Column& generations, Column& owners)
      : alive_(alive), generations_(generations), owners_(owners) {}

  std::size_t allocate(std::uint64_t set_key) {
    if (last_word_ != kNone && last_used_->first == set_key && alive_.present[last_word_] != kAllBits) {
      const std::size_t index = lowest_free_in(last_word_);
      if (alive_.insert_quickly(index)) {
        ++count_;
        return index;
      }
    }
    return search_and_allocate(set_key);
  }
  void release(std::size_t index);
  // Recomputes the private members from the three columns, as after a restore.
  void rebuild();
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  static constexpr std::size_t kNone = SIZE_MAX;

  // The pages of one owner that have a free slot.
  class Pool {
   public:
    void insert(std::size_t page);
    void erase(std::size_t page) { pages_[page / 64] &= ~bit_of(page); }
    void clear() { pages_.clear(); }
    std::size_t lowest();

   private:
    std::vector<std::uint64_t> pages_;
    std::size_t first_word_ = 0;  // No word before it has a bit set.
  };

  [[nodiscard]] std::size_t lowest_free_in(std::size_t word) const {
    return word * 64 + static_cast<std::size_t>(std::countr_one(alive_.present[word]));
  }
  std::size_t search_and_allocate(std::uint64_t set_key);
  Pool& pool_of_set(std::uint64_t set_key);
  std::size_t find_page(std::uint64_t set_key);
  std::size_t open_page();

  Column& alive_;
  Column& generations_;
  Column& owners_;
  Pool shared_;
  Pool unowned_;
  std::map<std::uint64_t, Pool> owned_;
  std::pair<const std::uint64_t, Pool>* last_used_ = nullptr;
  // Where the last search ended. The next spawn of the same set of components starts there, unless an entity
  // was destroyed since.
  std::size_t last_word_ = kNone;
  std::vector<Pool*> pool_of_page_;
  std::size_t count_ = 0;
};

}  // namespace sametick::detail
