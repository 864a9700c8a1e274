#include "state/cells.hpp"

#include <fmt/format.h>

#include <charconv>
#include <span>

#include "state/schema_rules.hpp"

namespace sametick::harness {
namespace {

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Takes a number below `end`, and the text on both sides of it.
std::optional<std::uint64_t> take_index(std::string_view& text, std::string_view before, std::uint64_t end,
                                        std::string_view after) {
  if (!take_prefix(text, before)) return std::nullopt;
  take_prefix(text, " ");
  std::uint64_t index = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  text.remove_prefix(static_cast<std::size_t>(stop - text.data()));
  return error == std::errc() && index < end && take_prefix(text, after) ? std::optional(index)
                                                                         : std::nullopt;
}

std::optional<CellPlace> find_in_grid(const Component& grid, std::string_view name) {
  const auto x = take_index(name, "[", grid.width, ",");
  const auto y = x ? take_index(name, "", grid.height, "]") : std::nullopt;
  if (!x || !y) return std::nullopt;
  std::optional<std::uint32_t> field;
  if (name.empty() && grid.fields.size() == 1) field = 0;
  if (take_prefix(name, ".")) field = grid.find_field(name);
  return field ? std::optional(CellPlace{*field, *y * grid.width + *x}) : std::nullopt;
}

std::optional<std::uint64_t> find_element(const Field& field, std::string_view name) {
  const FieldNotes& notes = *field.notes;
  if (notes.list.empty() || is_string(field.type) || !take_prefix(name, notes.list)) return std::nullopt;
  const std::uint32_t length = notes.items_max != 0 ? notes.items_max : std::uint32_t{kValueBytesMax};
  std::uint64_t item = 0;
  for (const std::uint32_t extent :
       notes.extents.empty() ? std::span(&length, 1) : std::span(notes.extents)) {
    const auto index = take_index(name, "[", extent, "]");
    if (!index) return std::nullopt;
    item = item * extent + *index;
  }
  return name == std::string_view(field.name).substr(notes.list.size()) ? std::optional(item) : std::nullopt;
}

}  // namespace

std::string grid_cell_name(const Component& grid, std::uint64_t row) {
  return fmt::format("[{},{}]", row % grid.width, row / grid.width);
}

std::string element_name(const Field& field, std::uint64_t item) {
  const FieldNotes& notes = *field.notes;
  if (notes.is_optional) return field.name;
  std::string indices;
  for (std::size_t level = notes.extents.size(); level-- > 1; item /= notes.extents[level])
    indices.insert(0, fmt::format("[{}]", item % notes.extents[level]));
  const std::size_t split = notes.list.empty() ? field.name.size() : notes.list.size();
  return fmt::format("{}[{}]{}{}", field.name.substr(0, split), item, indices, field.name.substr(split));
}

std::string cell_name(const Component& component, CellPlace place) {
  const Field& field = component.fields[place.field];
  return component.is_grid() ? grid_cell_name(component, place.index) + '.' + field.name
                             : element_name(field, place.index);
}

std::optional<CellPlace> find_cell(const Component& component, std::string_view name) {
  if (name.find('[') == std::string_view::npos) return std::nullopt;
  if (component.is_grid()) return find_in_grid(component, name);
  for (std::uint32_t field = 0; field < component.fields.size(); ++field) {
    if (const auto item = find_element(component.fields[field], name)) return CellPlace{field, *item};
  }
  return std::nullopt;
}

std::optional<std::uint32_t> find_field_or_cell(const Component& component, std::string_view name) {
  if (const auto field = component.find_field(name)) return field;
  const auto cell = find_cell(component, name);
  return cell ? std::optional(cell->field) : std::nullopt;
}

}  // namespace sametick::harness
