#include "state/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "state/cells.hpp"
#include "state/entity_ids.hpp"

namespace sametick::harness {
namespace {

// Tests the bits, so that no floating-point mode or compiler flag can change the answer.
bool is_nan_bits(Type type, std::uint64_t bits) {
  if (type == Type::kF32) return (bits & 0x7FFFFFFF) > 0x7F800000;
  return type == Type::kF64 && (bits & 0x7FFFFFFFFFFFFFFF) > 0x7FF0000000000000;
}

bool holds_nan(Type type, std::string_view items) {
  bool found = false;
  if (type == Type::kF32) {
    for (std::size_t at = 0; at < items.size(); at += 4) {
      found |= is_nan_bits(Type::kF32, load<std::uint32_t>(&items[at]));
    }
  } else if (type == Type::kF64) {
    for (std::size_t at = 0; at < items.size(); at += 8) {
      found |= is_nan_bits(Type::kF64, load<std::uint64_t>(&items[at]));
    }
  }
  return found;
}

// The first row of the page with a NaN, and the field.
std::optional<std::pair<std::uint64_t, const Field*>> nan_in_page(const Component& component,
                                                                  const RowLayout& layout, const Page& page) {
  // Most components hold only floats of one width, so one pass over the page can show that it has no NaN.
  const Type type = component.fields[0].type;
  const auto like_first = [&](const Field& field) { return field.type == type && field.count != 0; };
  if (std::all_of(component.fields.begin(), component.fields.end(), like_first) &&
      !holds_nan(type, page.rows)) {
    return std::nullopt;
  }
  std::optional<std::pair<std::uint64_t, const Field*>> found;
  std::vector<std::string_view> fields;
  std::size_t row = 0;
  page.present.for_each([&](std::size_t slot) {
    page.read_row(layout, row++, fields);
    for (std::size_t f = 0; f < fields.size() && !found; ++f) {
      if (holds_nan(component.fields[f].type, fields[f])) found = {page.id_at(slot), &component.fields[f]};
    }
  });
  return found;
}

}  // namespace

void for_each_row(const Schema& schema, const Snapshot& state, std::uint32_t component,
                  const std::function<void(const Row&)>& visit) {
  const RowLayout layout(schema.components[component]);
  const EntityIds ids(schema, state, component);
  Row row;
  for (const auto& page : pages_of(state, component)) {
    std::size_t position = 0;
    page->present.for_each([&](std::size_t slot) {
      row.id = ids.with_generation(page->id_at(slot));
      row.enabled = page->enabled.has(slot);
      page->read_row(layout, position++, row.fields);
      visit(row);
    });
  }
}

std::optional<Row> find_row(const Schema& schema, const Snapshot& state, std::uint32_t component,
                            std::uint64_t id) {
  const std::uint64_t bare_id = schema.dense_ids ? id % kDenseIdsEnd : id;
  const RowPlace place = locate_row(pages_of(state, component), bare_id);
  if (place.page == nullptr || EntityIds(schema, state, component).with_generation(bare_id) != id) return {};
  Row row{.id = id, .enabled = place.page->enabled.has(place.slot)};
  place.page->read_row(RowLayout(schema.components[component]), place.row, row.fields);
  return row;
}

std::string entity_text(const Schema& schema, std::uint64_t id) {
  if (!schema.dense_ids || id < kDenseIdsEnd) return std::to_string(id);
  return fmt::format("{}v{}", id % kDenseIdsEnd, id / kDenseIdsEnd);
}

std::optional<std::string> find_nan(const Schema& schema, const Snapshot& state,
                                    const Snapshot& known_clean) {
  std::optional<std::string> place;
  for (std::uint32_t c = 0; c < schema.components.size() && !place; ++c) {
    const Component& component = schema.components[c];
    const auto has_floats = [](const Field& field) { return is_float(field.type); };
    if (std::none_of(component.fields.begin(), component.fields.end(), has_floats)) continue;
    const RowLayout layout(component);
    for_each_page_pair(
        pages_of(state, c), pages_of(known_clean, c), [&](const auto& page, const auto& clean) {
          const auto found =
              place || !page || page == clean ? std::nullopt : nan_in_page(component, layout, *page);
          if (!found) return;
          place = field_path(component, *found->second);
          if (component.is_grid())
            place = component.name + grid_cell_name(component, found->first) + '.' + found->second->name;
          if (!component.belongs_to_entities()) return;
          const std::uint64_t id = EntityIds(schema, state, c).with_generation(found->first);
          place = fmt::format("entity {} {}", entity_text(schema, id), *place);
        });
  }
  return place;
}

std::uint64_t item_bits(Type type, std::string_view items, std::size_t index) {
  const std::size_t bytes = item_bytes(type);
  std::uint64_t bits = 0;
  std::memcpy(&bits, items.data() + index * bytes, bytes);
  if (!is_signed(type)) return bits;
  const std::size_t spare = 64 - 8 * bytes;
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << spare) >> spare);
}

double item_number(Type type, std::uint64_t bits) {
  if (type == Type::kF32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (type == Type::kF64) return std::bit_cast<double>(bits);
  return is_signed(type) ? static_cast<double>(static_cast<std::int64_t>(bits)) : static_cast<double>(bits);
}

std::string item_text(Type type, std::uint64_t bits) {
  if (type == Type::kBool && bits <= 1) return bits == 1 ? "true" : "false";
  if (is_signed(type)) return std::to_string(static_cast<std::int64_t>(bits));
  if (!is_float(type)) return std::to_string(bits);
  if (is_nan_bits(type, bits)) return fmt::format("nan({:#x})", bits);
  std::string text = type == Type::kF32
                         ? fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits)))
                         : fmt::format("{}", std::bit_cast<double>(bits));
  if (text.find_first_not_of("-0123456789") == std::string::npos) text += ".0";
  return text;
}

}  // namespace sametick::harness
