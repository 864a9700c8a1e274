// The runtime's own state. It is described like any other, so it is saved and digested like any other.
#pragma once

#include "sametick/detail/storage.hpp"
#include "sametick/ecs/component.hpp"

namespace sametick::detail {

struct Alive {};
SAMETICK_TAG(Alive);

struct Slot {
  std::uint32_t generation;
};
SAMETICK_COMPONENT(Slot, generation);

struct PageOwner {
  std::uint64_t set;
};
SAMETICK_COMPONENT(PageOwner, set);

struct Clock {
  std::uint64_t tick;
  std::int64_t elapsed;
  std::int64_t step;
  std::uint64_t seed;
  bool paused;
};
SAMETICK_COMPONENT(Clock, tick, elapsed, step, seed, paused);

// The time of a group that has a rate of its own.
struct Pace {
  std::int64_t backlog;
  std::int64_t elapsed;
  std::uint64_t parent_runs;
};
SAMETICK_COMPONENT(Pace, backlog, elapsed, parent_runs);

struct NameHash {
  std::uint64_t name;
};
SAMETICK_COMPONENT(NameHash, name);

struct PageBits {
  std::uint64_t pages;
};
SAMETICK_COMPONENT(PageBits, pages);

struct QueuedByte {
  std::uint8_t byte;
};
SAMETICK_COMPONENT(QueuedByte, byte);

struct InputValue {
  double value;
};
SAMETICK_COMPONENT(InputValue, value);

struct GridSize {
  std::int32_t width;
  std::int32_t height;
};
SAMETICK_COMPONENT(GridSize, width, height);

inline std::string grid_size_name(const Table& grid) { return grid.name + "/size"; }

// 200 years. Sums of two such times cannot overflow.
inline constexpr std::int64_t kTimeMax = std::int64_t{705'600'000} * 3600 * 24 * 365 * 200;

// The runtime's own singletons always have a value.
template <class T>
const T& read_own(const Table& table, std::size_t side = 0) {
  return *reinterpret_cast<const T*>(table.columns[side].data);
}

template <class T>
T& write_own(Table& table, std::size_t side = 0) {
  table.columns[side].touch(0);
  return *reinterpret_cast<T*>(table.columns[side].data);
}

}  // namespace sametick::detail
