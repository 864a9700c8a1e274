// The names of a grid's cells, "[3,4].kind", and of the elements of a list or a large array,
// "tiles[3][4].kind".
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "state/schema.hpp"

namespace sametick::harness {

struct CellPlace {
  std::uint32_t field = 0;
  std::uint64_t index = 0;  // The row of a grid; otherwise the field's item.
};

// "[3,4]", for a row of a grid.
[[nodiscard]] std::string grid_cell_name(const Component& grid, std::uint64_t row);

// "tiles[3][4].kind", "path[2].x" or "v[1]". An optional has just the field's name.
[[nodiscard]] std::string element_name(const Field& field, std::uint64_t item);

// The name that find_cell takes for this place.
[[nodiscard]] std::string cell_name(const Component& component, CellPlace place);

// None if the name has neither form, or lies outside the grid, array or list. In a grid whose cells have one
// field, that field's name may be left out.
[[nodiscard]] std::optional<CellPlace> find_cell(const Component& component, std::string_view name);

// The field of this name, or that of the cell of this name.
[[nodiscard]] std::optional<std::uint32_t> find_field_or_cell(const Component& component,
                                                              std::string_view name);

}  // namespace sametick::harness
