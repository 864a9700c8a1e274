// Any number of distinct component types, of 12 bytes each.
#pragma once

#include <array>
#include <sametick/ecs.hpp>
#include <utility>

namespace spare {

template <int N>
struct Spare {
  std::array<float, 3> values;
};

template <int N>
inline constexpr char kName[] = {'S', 'p', 'a', 'r', 'e', '0' + N / 10, '0' + N % 10, '\0'};

// SAMETICK_COMPONENT cannot name the instances of a template.
template <int N>
constexpr auto sametick_describe(sametick::detail::Tag<Spare<N>>) {
  using namespace sametick::detail;
  return description(kName<N>, false, Member{"values", 0, &kShape<std::array<float, 3>>});
}

// Calls visit(Spare<0>{}, Spare<1>{}, ...).
template <int Count, class Visit>
void with_types(Visit visit) {
  [&]<int... N>(std::integer_sequence<int, N...>) {
    visit(Spare<N>{}...);
  }(std::make_integer_sequence<int, Count>{});
}

}  // namespace spare
