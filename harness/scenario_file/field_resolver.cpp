#include "scenario_file/field_resolver.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "scenario/limits.hpp"
#include "scenario/literal.hpp"
#include "scenario/number_text.hpp"
#include "scenario_file/toml_reader.hpp"
#include "state/cells.hpp"
#include "state/names.hpp"

namespace sametick::harness {
namespace {

std::string values_of_type(Type type) {
  if (type == Type::kBool) return "true or false";
  if (type == Type::kText) return "text in quotes";
  if (type == Type::kBytes) return "pairs of hexadecimal digits in quotes";
  if (type == Type::kId) return "a label or an id";
  if (is_float(type)) return fmt::format("a number that fits {}", type_name(type));
  const std::uint64_t all = UINT64_MAX >> (64 - 8 * item_bytes(type));
  if (is_signed(type)) return fmt::format("a whole number from -{} to {}", all / 2 + 1, all / 2);
  return fmt::format("a whole number from 0 to {}", all);
}

// An array may stand for fields that the schema names one by one: "v[0]", "v[1]".
std::vector<FieldValue> spread_arrays(const Component& component, std::vector<FieldValue> fields) {
  std::vector<FieldValue> spread;
  for (FieldValue& given : fields) {
    if (component.find_field(given.field) || !component.find_field(given.field + "[0]")) {
      spread.push_back(std::move(given));
      continue;
    }
    for (std::size_t i = 0; i < given.items.size(); ++i) {
      spread.push_back({fmt::format("{}[{}]", given.field, i), {given.items[i]}, given.line});
    }
  }
  return spread;
}

}  // namespace

const Component& FieldResolver::component(const std::string& name, Line line) const {
  if (const auto index = schema_.find_component(name)) return schema_.components[*index];
  std::vector<std::string> names;
  for (const Component& known : schema_.components) {
    if (!known.bookkeeping) names.push_back(known.name);
  }
  refuse_line(path_, line, fmt::format("unknown component `{}`{}", name, suggest_name(name, names)));
}

void FieldResolver::refuse_field(const Component& component, const std::string& name, Line line) const {
  std::vector<std::string> names;
  names.reserve(component.fields.size());
  for (const Field& field : component.fields) names.push_back(field.name);
  if (names.empty())
    refuse_line(path_, line, fmt::format("`{0}` is a tag, with no fields: write {0} = {{}}", component.name));
  if (component.is_grid()) {
    refuse_line(
        path_, line,
        fmt::format(
            "`{0}` is a grid of {1} by {2} with {3}, and has no `{4}`: write {0}.\"[x,y]\" = {{ {5} = ... }}",
            component.name, component.width, component.height, listed_names(names), name, names[0]));
  }
  for (const Field& each : component.fields) {
    const FieldNotes& notes = *each.notes;
    if (notes.list.empty() || !name.starts_with(notes.list + '[') ||
        !name.ends_with(each.name.substr(notes.list.size())))
      continue;
    std::uint64_t items = notes.extents.empty() ? notes.items_max : 1;
    for (const std::uint32_t extent : notes.extents) items *= extent;
    refuse_line(path_, line,
                fmt::format("`{}` has no `{}`: the last is `{}`", component.name, name,
                            element_name(each, items - 1)));
  }
  const std::string field =
      name.starts_with('[') ? name.substr(std::min(name.find(']') + 2, name.size())) : name;
  if (field.empty() || (!component.list && name.starts_with('['))) {
    refuse_line(path_, line,
                fmt::format(fmt::runtime(component.list ? "`{0}` is a list: write {0} = [{{ {1} = ... }}]"
                                                        : "`{0}` is not a list: write {0} = {{ {1} = ... }}"),
                            component.name, names[0]));
  }
  refuse_line(path_, line,
              fmt::format("`{}` has no field `{}`{}", component.name, field, suggest_name(field, names)));
}

// Takes "x", "v[2]", and in a list "[3].x". The name of a list's only field may be left out.
FieldResolver::Place FieldResolver::find_place(const Component& component, const std::string& name) {
  const auto named = [&](const std::string& field) -> const Field* {
    if (const auto index = component.find_field(field)) return &component.fields[*index];
    const bool is_only = component.fields.size() == 1 && component.fields[0].count != 1;
    return field.empty() && is_only ? component.fields.data() : nullptr;
  };
  if (const Field* field = named(name)) return {field, std::nullopt};

  const bool in_list = component.list && name.starts_with('[');
  const std::size_t open = in_list ? 0 : name.rfind('[');
  const std::size_t close = name.find(']', open);
  if (close == std::string::npos) return {};
  const auto index = parse_unsigned(std::string_view(name).substr(open + 1, close - open - 1));
  std::string rest = name.substr(close + 1);
  if (in_list && rest.starts_with('.')) rest.erase(0, 1);
  const Field* field = in_list ? named(rest) : rest.empty() ? named(name.substr(0, open)) : nullptr;
  if (field == nullptr || !index || is_string(field->type) || (in_list && field->count != 0)) return {};
  if (*index >= (field->count == 0 ? kTableValuesMax : field->count)) return {};
  return {field, static_cast<std::uint32_t>(*index)};
}

Literal FieldResolver::typed(const Literal& value, Type type, bool is_hex, const std::string& what,
                             Line line) const {
  const auto* text = std::get_if<std::string>(&value);
  if (!is_string(type)) {
    if (auto number = number_as(value, type)) return std::move(*number);
  } else if (text != nullptr && (type == Type::kText || !is_hex)) {
    return value;
  } else if (auto bytes = text != nullptr ? bytes_from_hex(*text) : std::nullopt) {
    return std::move(*bytes);
  }
  const std::string given = text != nullptr ? '"' + text->substr(0, 60) + '"' : literal_text(value);
  refuse_line(path_, line, fmt::format("`{}` takes {}, not {}", what, values_of_type(type), given));
}

Literal FieldResolver::item(const Literal& value, const Component& component, const Field& field, bool is_hex,
                            std::size_t edits, Line line) const {
  const std::string what = component.name + '.' + field.name;
  const auto* label = std::get_if<std::string>(&value);
  if (label != nullptr && !field.value_names.empty()) {
    for (const auto& [name, bits] : named_values(field)) {
      if (name == *label) return literal_of(field.type, bits);
    }
    if (!number_as(value, field.type)) {
      std::vector<std::string> names = field.value_names;
      std::erase(names, "");
      refuse_line(
          path_, line,
          fmt::format("`{}` has no value `{}`{}", what, label->substr(0, 60), suggest_name(*label, names)));
    }
  }
  if (field.type != Type::kId || label == nullptr || number_as(value, Type::kId)) {
    return typed(value, field.type, is_hex, what, line);
  }
  if (const std::uint64_t count = labels_.require(*label, edits, line); count > 1) {
    refuse_line(path_, line,
                fmt::format("`{}` holds one entity, and `{}` is the label of {}", what, *label, count));
  }
  return value;
}

void FieldResolver::grow(FieldValue& value, std::size_t length) {
  if (length <= value.items.size()) return;
  if (length > kScenarioValuesMax || (filled_items_ += length - value.items.size()) > kScenarioValuesMax) {
    refuse_line(path_, value.line,
                fmt::format("the scenario's lists have more than {} values", kScenarioValuesMax));
  }
  value.items.resize(length, std::uint64_t{0});
}

void FieldResolver::fill_list(const Component& component, std::vector<FieldValue>& fields,
                              std::optional<std::size_t> length, Line line) {
  const bool by_columns = !length;
  for (const FieldValue& value : fields) {
    if (!is_list_field(component, component.fields[*component.find_field(value.field)])) continue;
    if (!length) length = value.items.size();
    if (by_columns && value.items.size() != *length) {
      refuse_line(path_, value.line,
                  fmt::format("`{}` is a list, so its fields must have one length", component.name));
    }
  }
  for (const Field& field : component.fields) {
    if (!length || !is_list_field(component, field)) continue;
    const auto found = std::find_if(fields.begin(), fields.end(),
                                    [&](const FieldValue& value) { return value.field == field.name; });
    grow(found != fields.end() ? *found : fields.emplace_back(FieldValue{field.name, {}, line}), *length);
  }
}

// One value for each field, under the schema's name for it.
std::vector<FieldValue> FieldResolver::gather_fields(const Component& component, ComponentValue& value) {
  std::optional<std::size_t> length;
  std::map<std::string, FieldValue> by_name;
  for (FieldValue& given : spread_arrays(component, std::move(value.fields))) {
    if (given.field == kListLength || (given.field.empty() && given.items.empty() && component.list)) {
      const auto* count = given.items.empty() ? nullptr : std::get_if<std::uint64_t>(given.items.data());
      length = count != nullptr ? *count : 0;
      continue;
    }
    const Place place = find_place(component, given.field);
    // An array is given whole, except as the rows of a list.
    if (place.field == nullptr || (place.item && (place.item >= length || given.items.size() != 1))) {
      refuse_field(component, given.field, given.line);
    }
    const auto [entry, is_new] =
        by_name.try_emplace(place.field->name, FieldValue{place.field->name, {}, given.line});
    if (place.item) {
      grow(entry->second, *place.item + 1);
      entry->second.items[*place.item] = std::move(given.items[0]);
    } else if (is_new) {
      entry->second.items = std::move(given.items);
    } else {
      refuse_line(path_, given.line, fmt::format("`{}.{}` is given twice", component.name, given.field));
    }
  }
  if (length && !component.list && by_name.empty()) refuse_field(component, "", value.line);
  std::vector<FieldValue> fields;
  fields.reserve(by_name.size());
  for (auto& entry : by_name) fields.push_back(std::move(entry.second));
  fill_list(component, fields, length, value.line);
  return fields;
}

void FieldResolver::arrange(const Component& component, ComponentValue& value) {
  std::vector<FieldValue> cells = take_cells(component, value);
  gather_inner_lists(component, value);
  value.fields = gather_fields(component, value);
  for (FieldValue& given : value.fields)
    check_length(component, component.fields[*component.find_field(given.field)], given);
  std::ranges::move(cells, std::back_inserter(value.fields));
  std::ranges::stable_sort(value.fields, {}, &FieldValue::field);
  if (const auto twice = std::ranges::adjacent_find(value.fields, {}, &FieldValue::field);
      twice != value.fields.end())
    refuse_line(path_, twice->line, fmt::format("`{}` of `{}` is given twice", twice->field, component.name));
}

void FieldResolver::resolve(ComponentValue& value, std::size_t edits) {
  const Component& declared = component(value.component, value.line);
  arrange(declared, value);
  for (FieldValue& given : value.fields) {
    const Field& field = declared.fields[find_field_or_cell(declared, given.field).value()];
    for (Literal& each : given.items)
      each = item(each, declared, field, given.line.number != 0, edits, given.line);
    if (field.type == Type::kBytes) given.line = {};
  }
}

}  // namespace sametick::harness
