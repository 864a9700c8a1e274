#include "scenario/expectation.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "scenario/literal.hpp"
#include "scenario/number_text.hpp"
#include "state/cells.hpp"
#include "state/names.hpp"

namespace sametick::harness {
namespace {

bool is_exact(const Bound& bound) { return bound.min && bound.max && same_literal(*bound.min, *bound.max); }

// Numbers compare by value here, so 0.0 is met by -0.0. A NaN meets only `nan`.
bool is_within(const Literal& value, const Bound& bound) {
  const auto is_nan = [](const Literal& each) {
    return std::holds_alternative<double>(each) && std::isnan(std::get<double>(each));
  };
  if (is_exact(bound) && is_nan(*bound.min)) return is_nan(value);
  return (!bound.min || *bound.min <= value) && (!bound.max || value <= *bound.max);
}

// Without a field, the bound is on a count.
std::string range_in_words(const Bound& bound, const Field& field = {.type = Type::kU64}) {
  if (is_exact(bound)) return item_toml(*bound.min, field);
  if (bound.min && bound.max)
    return fmt::format("from {} to {}", item_toml(*bound.min, field), item_toml(*bound.max, field));
  return bound.min ? "at least " + item_toml(*bound.min, field)
                   : "at most " + item_toml(bound.max.value(), field);
}

class BoundCheck {
 public:
  BoundCheck(Bound bound, const Schema& schema, const Snapshot& state, const Labels& labels)
      : bound_(std::move(bound)),
        schema_(schema),
        state_(state),
        index_(schema.find_component(bound_.component).value()),
        component_(schema.components[index_]) {
    if (bound_.field.empty()) return;
    field_ = find_field_or_cell(component_, bound_.field).value();
    const auto* label = bound_.min ? std::get_if<std::string>(&*bound_.min) : nullptr;
    if (label == nullptr || component_.fields[field_].type != Type::kId) return;
    const auto found = labels.find(*label);
    if (found != labels.end() && !found->second.empty()) bound_.min = bound_.max = Literal(found->second[0]);
  }

  // These return a description of the unmet expectation, or nothing if it is met.
  [[nodiscard]] std::string of_count() const {
    std::uint64_t count = 0;
    for_each_row(schema_, state_, index_, [&](const Row& row) { count += row.enabled ? 1 : 0; });
    if (is_within(count, bound_)) return {};
    const bool is_one = (bound_.max ? bound_.max : bound_.min) == Literal(std::uint64_t{1});
    return fmt::format("expected {} {} with {}, found {}", range_in_words(bound_),
                       is_one ? "entity" : "entities", component_.name, count);
  }

  [[nodiscard]] std::string of_entity(std::uint64_t id, const std::string& who) const {
    if (component_.is_grid()) id = find_cell(component_, bound_.field).value_or(CellPlace()).index;
    const std::optional<Row> row = find_row(schema_, state_, index_, id);
    if (!row || (bound_.field.empty() && !row->enabled)) {
      return fmt::format("expected {} to have {}, but {}", who.empty() ? "the state" : who, component_.name,
                         row ? "that is disabled" : "it does not");
    }
    if (bound_.field.empty()) return {};
    const Field& field = component_.fields[field_];
    const std::string_view items = row->fields[field_];
    const auto length = static_cast<std::uint64_t>(items.size() / item_bytes(field.type));
    const std::string what = name(field) + (who.empty() ? "" : " of " + who);
    if (bound_.item == kWholeField) {
      if (is_within(length, bound_)) return {};
      return fmt::format("expected the length of {} to be {}, found {}", what, range_in_words(bound_),
                         length);
    }
    std::string found = field.notes->is_optional ? "none" : "only " + counted(length, "item");
    if (is_about_characters(bound_, field)) {
      const std::string text(items.substr(0, items.find('\0')));
      if (is_within(text, bound_)) return {};
      found = double_quoted(text);
    } else if (is_string(field.type) || bound_.item < length) {
      const Literal value = is_string(field.type)
                                ? Literal(std::string(items))
                                : literal_of(field.type, item_bits(field.type, items, bound_.item));
      if (is_within(value, bound_)) return {};
      found = field.type == Type::kId ? reported_item(field.type, item_bits(field.type, items, bound_.item))
                                      : item_toml(value, field);
    }
    return fmt::format("expected {} to be {}, found {}", what, range_in_words(bound_, field), found);
  }

 private:
  [[nodiscard]] std::string name(const Field& field) const {
    if (component_.is_grid()) return component_.name + bound_.field;
    const bool is_whole = bound_.item == kWholeField || field.count == 1 || is_string(field.type) ||
                          is_about_characters(bound_, field);
    if (is_list_field(component_, field)) {
      return is_whole ? component_.name : fmt::format("{}[{}].{}", component_.name, bound_.item, field.name);
    }
    return component_.name + '.' + (is_whole ? field.name : element_name(field, bound_.item));
  }

  Bound bound_;
  const Schema& schema_;
  const Snapshot& state_;
  std::uint32_t index_;
  const Component& component_;
  std::uint32_t field_ = 0;
};

std::string unmet_by_label(const BoundCheck& check, const std::string& label, const Labels& labels) {
  const auto found = labels.find(label);
  if (found == labels.end() || found->second.empty())
    return fmt::format("expected `{}` to have been spawned", label);
  std::string first;
  std::uint64_t failed = 0;
  for (const std::uint64_t id : found->second) {
    std::string message =
        check.of_entity(id, found->second.size() == 1 ? fmt::format("`{}`", label)
                                                      : fmt::format("`{}` (entity {})", label, id));
    if (!message.empty() && failed++ == 0) first = std::move(message);
  }
  return failed > 1 ? fmt::format("{}; likewise {} more", first, failed - 1) : first;
}

}  // namespace

std::vector<std::string> unmet(const Expectation& expectation, const Schema& schema, const Snapshot& state,
                               const Labels& labels) {
  std::vector<std::string> messages;
  for (const Bound& bound : expectation.bounds) {
    const BoundCheck check(bound, schema, state, labels);
    std::string message;
    if (bound.field.empty() && bound.item != kWholeField) {
      message = check.of_count();
    } else if (const auto* label = std::get_if<std::string>(&expectation.target)) {
      message = unmet_by_label(check, *label, labels);
    } else if (const auto* id = std::get_if<std::uint64_t>(&expectation.target)) {
      message = check.of_entity(*id, fmt::format("entity {}", *id));
    } else {
      message = check.of_entity(0, "");
    }
    // A missing component is missing for each of its fields.
    if (!message.empty() && (messages.empty() || messages.back() != message))
      messages.push_back(std::move(message));
  }
  return messages;
}

bool is_about_characters(const Bound& bound, const Field& field) {
  return field.notes->holds_characters && bound.min && std::holds_alternative<std::string>(*bound.min);
}

bool is_list_field(const Component& component, const Field& field) {
  return component.list && field.count == 0 && !is_string(field.type);
}

}  // namespace sametick::harness
