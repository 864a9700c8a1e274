#include "sametick/grid.hpp"

#include <cstring>

#include "fail.hpp"
#include "own_types.hpp"

namespace sametick::detail {
namespace {

constexpr std::int64_t kGridCellsMax = 1 << 28;

std::string size_text(int width, int height) {
  return concat({std::to_string(width), " by ", std::to_string(height)});
}

}  // namespace

void make_grid(Storage& storage, const Type& type, int width, int height, const void* fill) {
  if (storage.guarded) fail({"cannot make the grid of ", type.name, " in a system: make it in set-up"});
  if (width < 1 || height < 1 || std::int64_t{width} * height > kGridCellsMax)
    fail({"the grid of ", type.name, " cannot be ", size_text(width, height),
          ": it needs from 1 to 2^28 cells"});
  Table& table = storage.table(type);
  if (table.width != 0) fail({"the grid of ", type.name, " is made twice"});

  Column& column = table.columns[0];
  const auto cells = static_cast<std::size_t>(std::int64_t{width} * height);
  column.reserve((cells + kPageSlots - 1) / kPageSlots);
  for (std::size_t cell = 0; cell < cells; ++cell) std::memcpy(column.insert(cell), fill, type.stride);
  table.width = width;
  table.height = height;
  // The size is saved, so that a snapshot of another map is refused.
  Table& size = storage.own_table(type_of<GridSize, Kind::Singleton>(), grid_size_name(table));
  size.local = table.local;
  write_own<GridSize>(size) = {width, height};
}

Table& made_grid(Table& table) {
  if (table.width == 0) fail({"there is no grid of ", table.name, ": make it with make_grid"});
  return table;
}

void fail_outside_grid(const Table& table, int x, int y) {
  fail({"the cell ", std::to_string(x), ",", std::to_string(y), " is outside the grid of ", table.name,
        ", which is ", size_text(table.width, table.height)});
}

}  // namespace sametick::detail
