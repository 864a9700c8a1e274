#include "allocator.hpp"

#include <algorithm>

#include "fail.hpp"

namespace sametick::detail {

void Allocator::Pool::insert(std::size_t page) {
  if (page / 64 >= pages_.size()) pages_.resize(page / 64 + 1);
  pages_[page / 64] |= bit_of(page);
  first_word_ = std::min(first_word_, page / 64);
}

std::size_t Allocator::Pool::lowest() {
  for (; first_word_ < pages_.size(); ++first_word_) {
    if (pages_[first_word_] != 0)
      return first_word_ * 64 + static_cast<std::size_t>(std::countr_zero(pages_[first_word_]));
  }
  return kNone;
}

Allocator::Pool& Allocator::pool_of_set(std::uint64_t set_key) {
  if (last_used_ == nullptr || last_used_->first != set_key) last_used_ = &*owned_.try_emplace(set_key).first;
  return last_used_->second;
}

std::size_t Allocator::open_page() {
  const std::size_t page = pool_of_page_.size();
  if (page == kPagesMax) fail({"too many entities: every index is taken"});
  alive_.reserve(page + 1);
  for (std::size_t i = page * kPageSlots; i < (page + 1) * kPageSlots; ++i)
    ::new (generations_.insert(i)) std::uint32_t{0};
  pool_of_page_.push_back(page < kSharedPages ? &shared_ : &unowned_);
  pool_of_page_.back()->insert(page);
  return page;
}

std::size_t Allocator::find_page(std::uint64_t set_key) {
  Pool& own = pool_of_set(set_key);
  std::size_t page = own.lowest();
  if (page == kNone) page = shared_.lowest();
  if (page != kNone) return page;
  page = unowned_.lowest();
  if (page == kNone) page = open_page();
  if (page < kSharedPages) return page;
  ::new (owners_.insert(page)) std::uint64_t{set_key};
  unowned_.erase(page);
  own.insert(page);
  pool_of_page_[page] = &own;
  return page;
}

std::size_t Allocator::search_and_allocate(std::uint64_t set_key) {
  last_word_ = kNone;
  const std::size_t page = find_page(set_key);
  std::size_t word = page * kPageWords;
  while (alive_.present[word] == kAllBits) ++word;
  const std::size_t index = lowest_free_in(word);
  last_word_ = word;
  alive_.insert(index);
  // Nothing disables this column, so its `full` mask is exact.
  if (test_bit(alive_.full, page)) pool_of_page_[page]->erase(page);
  ++count_;
  return index;
}

void Allocator::release(std::size_t index) {
  const std::size_t page = index / kPageSlots;
  ++*reinterpret_cast<std::uint32_t*>(generations_.at(index));
  generations_.touch(index);
  --count_;
  last_word_ = kNone;
  if (alive_.erase(index) && page >= kSharedPages) {
    owners_.erase(page);
    pool_of_page_[page]->erase(page);
    pool_of_page_[page] = &unowned_;
  }
  pool_of_page_[page]->insert(page);
}

void Allocator::rebuild() {
  shared_.clear();
  unowned_.clear();
  for (auto& [set_key, pool] : owned_) pool.clear();
  pool_of_page_.clear();
  count_ = 0;
  last_word_ = kNone;
  for (std::size_t page = 0; generations_.occupies(page); ++page) {
    alive_.reserve(page + 1);
    Pool* pool = page < kSharedPages ? &shared_ : &unowned_;
    if (owners_.has(page)) pool = &pool_of_set(*reinterpret_cast<const std::uint64_t*>(owners_.at(page)));
    pool_of_page_.push_back(pool);
    if (!test_bit(alive_.full, page)) pool->insert(page);
    for (const std::uint64_t word : alive_.present_in(page))
      count_ += static_cast<std::size_t>(std::popcount(word));
  }
}

}  // namespace sametick::detail
