// Tile maps. A grid knows which of its cells were written, so a digest, a save or a restore handles only the
// pages of 256 cells that changed. A singleton with an array works too, but is handled whole each time.
#pragma once

#include "sametick/detail/inspector.hpp"
#include "sametick/ecs.hpp"

namespace sametick {
namespace detail {

void make_grid(Storage& storage, const Type& type, int width, int height, const void* fill);
// Fails if the grid has not been made.
Table& made_grid(Table& table);
[[noreturn]] void fail_outside_grid(const Table& table, int x, int y);

}  // namespace detail

// A handle to the world's one grid of T. A system asks for it as a parameter: Grid<const T> reads, and
// Grid<T> writes. Asking throws WorldError if make_grid has not made it.
template <class T>
class Grid {
  using Cell = std::remove_const_t<T>;

 public:
  explicit Grid(detail::Table& table) : table_(&detail::made_grid(table)) {}
  operator Grid<const T>() const
    requires(!std::is_const_v<T>)
  {
    return Grid<const T>(*table_);
  }

  [[nodiscard]] int width() const { return table_->width; }
  [[nodiscard]] int height() const { return table_->height; }
  [[nodiscard]] bool contains(int x, int y) const { return x >= 0 && x < width() && y >= 0 && y < height(); }

  // These two read and write a cell. They throw WorldError if it is outside the grid.
  [[nodiscard]] const Cell& at(int x, int y) const { return data()[index_of(x, y)]; }
  void set(int x, int y, const Cell& value) const
    requires(!std::is_const_v<T>)
  {
    data()[index_of(x, y)] = value;
    table_->columns[0].touch(index_of(x, y));
  }

  // Returns all the cells, row by row. They never move.
  [[nodiscard]] std::span<const Cell> cells() const {
    return {data(), index_of(width() - 1, height() - 1) + 1};
  }

 private:
  [[nodiscard]] Cell* data() const { return reinterpret_cast<Cell*>(table_->columns[0].data); }
  [[nodiscard]] std::size_t index_of(int x, int y) const {
    if (!contains(x, y)) detail::fail_outside_grid(*table_, x, y);
    return static_cast<std::size_t>(y) * static_cast<std::size_t>(width()) + static_cast<std::size_t>(x);
  }

  detail::Table* table_;
};

// These two return the world's grid of T, outside a system or in one that takes the World. The handle lasts
// as long as the world.
template <class T>
[[nodiscard]] Grid<T> grid_of(World& world) {
  return Grid<T>(detail::Inspector::storage(world).checked_table(detail::type_of<T, detail::Kind::Grid>(),
                                                                 detail::kUseOf<T>));
}
template <class T>
[[nodiscard]] Grid<const T> grid_of(const World& world) {
  return grid_of<const T>(const_cast<World&>(world));
}

// Makes the world's grid of T, with `fill` in every cell. T is a described struct, a number, an enum or an
// Entity, and gives the grid its name. The size is part of the set-up. Throws WorldError if there is such a
// grid already, in a system, and unless it has from 1 to 2^28 cells.
template <class T>
Grid<T> make_grid(World& world, int width, int height, const T& fill = {}) {
  static_assert(!std::is_empty_v<T> && !detail::BufferTraits<T>::value,
                "a grid's cell is plain data with a field");
  detail::make_grid(detail::Inspector::storage(world), detail::type_of<T, detail::Kind::Grid>(), width,
                    height, &fill);
  return grid_of<T>(world);
}

namespace detail {

template <class T>
struct Param<Grid<T>> : Uses<T, Kind::Grid, kUseOf<T>> {
  static Grid<T> make(const Call& call) { return Grid<T>(Param::table(call.storage)); }
};

}  // namespace detail
}  // namespace sametick
