#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace sametick::harness {

using Subset = std::vector<std::size_t>;

// 0, 1, 2...
[[nodiscard]] Subset first_numbers(std::size_t count);

// Given that all of `items` are enough and none are not, returns a part that is enough and has nothing to
// spare, in their order. It prefers early items. This is Junker's QuickXplain, which asks about k log n times
// for k items of n. If more items can be worse than fewer, the caller must check the result.
[[nodiscard]] Subset least_subset(const Subset& items, const std::function<bool(const Subset&)>& is_enough);

}  // namespace sametick::harness
