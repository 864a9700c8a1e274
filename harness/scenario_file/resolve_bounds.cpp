#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/text.hpp"
#include "scenario/literal.hpp"
#include "scenario/number_text.hpp"
#include "scenario_file/field_resolver.hpp"
#include "scenario_file/toml_reader.hpp"
#include "state/cells.hpp"

namespace sametick::harness {

bool FieldResolver::place_length(const Component& component, Bound& bound) const {
  const std::string name = bound.field.substr(0, bound.field.size() - kListLength.size());
  const Field* field = find_place(component, name).field;
  if (component.is_grid())
    refuse_line(path_, bound.line,
                fmt::format("in a grid such as `{}`, an array or a list cannot be expected", component.name));
  bool is_spread = false;
  for (const Field& each : component.fields) {
    if (field == nullptr && name.empty() && is_list_field(component, each) && !each.local) field = &each;
    if (field == nullptr && !name.empty() && each.notes->list == name && !each.local) field = &each;
    is_spread = is_spread || each.name.starts_with(name + '[');
  }
  if (field == nullptr && is_spread) return false;
  if (field == nullptr) refuse_field(component, name, bound.line);
  const std::uint64_t count = is_string(field->type) ? 1 : field->count;
  if (count != 0 && (is_string(field->type) || bound.min != Literal(count))) {
    refuse_line(path_, bound.line,
                fmt::format("`{}.{}` has {}", component.name, field->name, counted(count, "value")));
  }
  bound.field = field->name;
  bound.item = kWholeField;
  return count == 0;
}

bool FieldResolver::place_bound(const Component& component, Bound& bound) const {
  if (bound.field.ends_with(kListLength)) return place_length(component, bound);
  std::optional<CellPlace> cell;
  Place place;
  const auto find = [&] {
    cell = find_cell(component, bound.field);
    if (cell) {
      place = {&component.fields[cell->field],
               component.is_grid() ? std::nullopt : std::optional<std::uint32_t>(cell->index)};
    } else if (!component.is_grid()) {
      place = find_place(component, bound.field);
    }
  };
  find();
  // A field that is itself called min or max comes first.
  if (place.field == nullptr && (bound.field.ends_with(".min") || bound.field.ends_with(".max"))) {
    (bound.field.ends_with(".min") ? bound.max : bound.min).reset();
    bound.field.resize(bound.field.size() - 4);
    find();
  }
  if (place.field == nullptr) refuse_field(component, bound.field, bound.line);
  const bool is_one_value = place.field->count == 1 || is_string(place.field->type) ||
                            place.field->notes->is_optional || is_about_characters(bound, *place.field);
  if (!place.item && !is_one_value) {
    refuse_line(path_, bound.line,
                fmt::format("`{}.{}` is an array: give all its values, or one as \"{}\"", component.name,
                            place.field->name, element_name(*place.field, 0)));
  }
  bound.field = cell && component.is_grid() ? cell_name(component, *cell) : place.field->name;
  bound.item = place.item.value_or(0);
  return true;
}

void FieldResolver::type_bound(const Component& component, Bound& bound, bool is_hex,
                               std::size_t edits) const {
  const auto index = find_field_or_cell(component, bound.field);
  if (!index) refuse_field(component, bound.field, bound.line);
  const Field& field = component.fields[*index];
  const std::string what = component.name + '.' + field.name;
  if (field.local)
    refuse_line(path_, bound.line, fmt::format("`{}` is local, so nothing can be expected of it", what));
  if (is_about_characters(bound, field) && bound.min == bound.max) return;
  const bool is_length = bound.item == kWholeField;
  for (std::optional<Literal>* end : {&bound.min, &bound.max}) {
    if (!*end) continue;
    *end = is_length ? typed(**end, Type::kU64, false, what, bound.line)
                     : item(**end, component, field, is_hex, edits, bound.line);
    const auto* real = std::get_if<double>(&**end);
    const bool has_order =
        !std::holds_alternative<std::string>(**end) && (real == nullptr || !std::isnan(*real));
    if (!has_order && (!bound.min || !bound.max)) {
      refuse_line(path_, bound.line, fmt::format("`min` and `max` of `{}` take numbers", what));
    }
  }
}

// Sorts the bounds, and joins each `min` with its `max`.
std::vector<Bound> FieldResolver::merged(std::vector<Bound> bounds) const {
  const auto key = [](const Bound& bound) { return std::tie(bound.component, bound.field, bound.item); };
  std::stable_sort(bounds.begin(), bounds.end(),
                   [&](const Bound& a, const Bound& b) { return key(a) < key(b); });
  std::vector<Bound> joined;
  for (Bound& bound : bounds) {
    if (joined.empty() || key(joined.back()) != key(bound)) {
      joined.push_back(std::move(bound));
      continue;
    }
    Bound& both = joined.back();
    const std::string what = bound.component + '.' + bound.field;
    if ((both.min && bound.min) || (both.max && bound.max))
      refuse_line(path_, bound.line, fmt::format("`{}` is given twice", what));
    if (bound.min) both.min = std::move(bound.min);
    if (bound.max) both.max = std::move(bound.max);
    if (both.min && both.max && *both.max < *both.min)
      refuse_line(path_, bound.line, fmt::format("the `min` of `{}` is above its `max`", what));
  }
  return joined;
}

void FieldResolver::resolve(Expectation& expectation) const {
  const bool has_entity = !std::holds_alternative<std::monostate>(expectation.target);
  std::vector<Bound> bounds;
  for (Bound& bound : expectation.bounds) {
    const Component& declared = component(bound.component, bound.line);
    const auto fail = [&](std::string_view cause) {
      refuse_line(path_, bound.line, fmt::format("`{}` {}", declared.name, cause));
    };
    if (declared.local) fail("is local, so nothing can be expected of it");
    const bool as_typed = bound.item == kItemAsTyped;
    if (as_typed && !place_bound(declared, bound)) continue;
    const bool is_count = bound.field.empty() && bound.item != kWholeField;
    if (!is_count && declared.belongs_to_entities() && !has_entity)
      fail("belongs to entities, so this [[expect]] needs an `entity`");
    if (!is_count && !declared.belongs_to_entities() && has_entity)
      fail("is global, so it needs an [[expect]] with no `entity`");
    if (!bound.field.empty()) type_bound(declared, bound, as_typed, labels_.edits_up_to(expectation.tick));
    bounds.push_back(std::move(bound));
  }
  if (bounds.empty()) refuse_line(path_, expectation.line, "this [[expect]] expects nothing");
  expectation.bounds = merged(std::move(bounds));
}

}  // namespace sametick::harness
