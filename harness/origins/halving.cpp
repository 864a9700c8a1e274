#include "origins/halving.hpp"

#include <numeric>

namespace sametick::harness {
namespace {

Subset joined(Subset first, const Subset& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// What `kept` needs of `items`.
Subset needed_of(const Subset& items, const Subset& kept, bool has_kept_grown,
                 const std::function<bool(const Subset&)>& is_enough) {
  if (has_kept_grown && is_enough(kept)) return {};
  if (items.size() <= 1) return items;
  const auto middle = items.begin() + static_cast<std::ptrdiff_t>(items.size() / 2);
  const Subset early(items.begin(), middle);
  const Subset late = needed_of({middle, items.end()}, joined(kept, early), true, is_enough);
  return joined(needed_of(early, joined(kept, late), !late.empty(), is_enough), late);
}

}  // namespace

Subset first_numbers(std::size_t count) {
  Subset numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

Subset least_subset(const Subset& items, const std::function<bool(const Subset&)>& is_enough) {
  return needed_of(items, {}, false, is_enough);
}

}  // namespace sametick::harness
