#include <fmt/format.h>
#include <sametick/sametick.h>

#include <algorithm>

#include "base/text.hpp"
#include "scenario/literal.hpp"
#include "scenario/number_text.hpp"
#include "scenario/player_commands.hpp"
#include "scenario_file/field_resolver.hpp"
#include "scenario_file/scenario_file.hpp"
#include "state/cells.hpp"
#include "state/names.hpp"

namespace sametick::harness {
namespace {

std::string toml_pair(const std::string& key, const std::string& value) {
  constexpr std::string_view kBare = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
  const bool is_bare = !key.empty() && key.find_first_not_of(kBare) == std::string::npos;
  return (is_bare ? key : double_quoted(key)) + " = " + value;
}

std::string toml_line(const std::string& key, const std::string& value) {
  return toml_pair(key, value) + '\n';
}
std::string toml_number(const std::string& key, std::uint64_t value) {
  return toml_line(key, literal_toml(value, Type::kU64));
}
std::string toml_table(const std::vector<std::string>& pairs) {
  return pairs.empty() ? "{}" : fmt::format("{{ {} }}", join(pairs, ", "));
}
std::string toml_array(const std::vector<std::string>& items) {
  return fmt::format("[{}]", join(items, ", "));
}

const Component& schema_component(const Schema& schema, const std::string& name) {
  return schema.components[schema.find_component(name).value()];
}
const Field& schema_field(const Component& component, const std::string& name) {
  return component.fields[find_field_or_cell(component, name).value()];
}

std::string target_toml(const std::string& key, const Target& target) {
  if (const auto* label = std::get_if<std::string>(&target)) return toml_line(key, double_quoted(*label));
  if (const auto* id = std::get_if<std::uint64_t>(&target)) return toml_number(key, *id);
  return {};
}

std::string list_toml(const ComponentValue& value, const Component& component) {
  std::vector<std::string> rows;
  for (std::size_t i = 0; i < value.fields[0].items.size(); ++i) {
    std::vector<std::string> pairs;
    pairs.reserve(value.fields.size());
    for (const FieldValue& given : value.fields) {
      pairs.push_back(
          toml_pair(given.field, item_toml(given.items.at(i), schema_field(component, given.field))));
    }
    rows.push_back(toml_table(pairs));
  }
  return toml_array(rows);
}

std::string value_toml(const FieldValue& given, const Field& field) {
  std::vector<std::string> items;
  std::string bytes;
  for (const Literal& item : given.items) {
    items.push_back(item_toml(item, field));
    if (field.notes->holds_characters) bytes += literal_bytes(item, field.type);
  }
  if (const auto text = characters_in(field, bytes)) return double_quoted(*text);
  const bool is_element = !field.notes->extents.empty() && given.field != field.name;
  const bool is_one = field.count == 1 || is_string(field.type) || is_element ||
                      (field.notes->is_optional && items.size() == 1);
  return is_one ? items.at(0) : toml_array(items);
}

std::string component_toml(const ComponentValue& value, const Component& component) {
  const auto in_list = [&](const FieldValue& given) {
    return is_list_field(component, schema_field(component, given.field));
  };
  if (!value.fields.empty() && std::all_of(value.fields.begin(), value.fields.end(), in_list))
    return list_toml(value, component);
  std::vector<std::string> pairs;
  for (const Field& field : component.fields) {
    for (const FieldValue& given : value.fields) {
      if (given.field == field.name) pairs.push_back(toml_pair(field.name, value_toml(given, field)));
    }
  }
  for (const FieldValue& given : value.fields) {
    if (const auto cell = find_cell(component, given.field))
      pairs.push_back(toml_pair(given.field, value_toml(given, component.fields[cell->field])));
  }
  return toml_table(pairs);
}

// None for a label that the scenario does not spawn, as after it was shrunk.
std::optional<Literal> entity_in_command(std::uint64_t id, const Scenario& scenario) {
  if (id - SAMETICK_ANY_ENTITY < 65536) return fmt::format("any:{}", id - SAMETICK_ANY_ENTITY);
  if (!is_label_id(id)) return id;
  for (const Edit& edit : scenario.edits) {
    const auto* label = std::get_if<std::string>(&edit.target);
    if (label != nullptr && label_id(*label) == id) return *label;
  }
  return std::nullopt;
}

FieldValue command_field(const Field& field, const std::string& items, const Scenario& scenario) {
  if (is_string(field.type)) return {field.name, {items}};
  FieldValue value{field.name};
  for (std::size_t index = 0; index < items.size() / item_bytes(field.type); ++index) {
    const std::uint64_t bits = item_bits(field.type, items, index);
    const auto item =
        field.type == Type::kId ? entity_in_command(bits, scenario) : literal_of(field.type, bits);
    if (item || !is_entity_list(field)) value.items.push_back(item.value_or(field.notes->fallback));
  }
  return value;
}

std::string edit_toml(const Edit& edit, const Schema& schema) {
  std::string text = fmt::format("\n[[{}]]\ntick = {}\n", edit_name(edit.kind), edit.tick);
  text += target_toml(edit.kind == EditKind::kSpawn ? "label" : "entity", edit.target);
  if (!edit.prefab.empty()) text += toml_line("prefab", double_quoted(edit.prefab));
  if (edit.kind == EditKind::kSpawn && edit.count != 1) text += toml_number("count", edit.count);
  std::vector<std::string> names;
  for (const ComponentValue& value : edit.components) {
    if (edit.kind == EditKind::kEnable || edit.kind == EditKind::kDisable) {
      names.push_back(double_quoted(value.component));
    } else {
      text += toml_line(value.component, component_toml(value, schema_component(schema, value.component)));
    }
  }
  return names.empty() ? text : text + toml_line("components", toml_array(names));
}

// Empty if the span gives no commands, or gives them for longer than is worth spelling out.
std::string commands_toml(const InputSpan& span, const Scenario& scenario, const Input& input) {
  constexpr Tick kRepeatsMax = 100;
  if (span.until - span.tick > kRepeatsMax) return {};
  const std::vector<std::string> commands = format_commands(input, span.value, scenario);
  std::string text;
  for (Tick tick = span.tick; tick <= std::min(span.until, scenario.ticks); ++tick) {
    for (const std::string& command : commands)
      text += fmt::format("\n[[command]]\ntick = {}\n{}{}\n", tick,
                          span.player != 0 ? toml_number("player", span.player) : "", command);
  }
  return text;
}

std::string input_toml(const InputSpan& span, const Scenario& scenario, const Schema& schema) {
  const bool random = span.random_every > 0;
  if (std::string text = commands_toml(span, scenario, schema.inputs[schema.find_input(span.name).value()]);
      !text.empty())
    return text;
  std::string text = fmt::format("\n[[input]]\ntick = {}\n", span.tick);
  if (span.until != (random ? UINT64_MAX : span.tick)) text += toml_number("until", span.until);
  if (span.player != 0 || (random && schema.players > 1)) text += toml_number("player", span.player);
  text += toml_line("name", double_quoted(span.name));
  if (random) return text + "random = true\n" + toml_number("every", span.random_every);
  return text + toml_line("value",
                          literal_toml(span.value, schema.inputs[schema.find_input(span.name).value()].type));
}

// Without a field, the bound is on a count.
std::string range_toml(const Bound& bound, const Field& field = {.type = Type::kU64}) {
  if (bound.min && bound.max && same_literal(*bound.min, *bound.max)) return item_toml(*bound.min, field);
  std::vector<std::string> pairs;
  if (bound.min) pairs.push_back(toml_pair("min", item_toml(*bound.min, field)));
  if (bound.max) pairs.push_back(toml_pair("max", item_toml(*bound.max, field)));
  return toml_table(pairs);
}

// A bound on a length came from an array in the file, so it is written as one, with the bounds on its items
// inside.
std::string bounded_array_toml(const Bound& length, const std::vector<Bound>& bounds, const Field& field) {
  std::vector<std::string> items(std::get<std::uint64_t>(length.min.value()), "{}");
  for (const Bound& bound : bounds) {
    if (bound.component == length.component && bound.field == length.field && bound.item < items.size()) {
      items[bound.item] = range_toml(bound, field);
    }
  }
  return toml_array(items);
}

std::string expectation_toml(const Expectation& expectation, const Schema& schema) {
  std::string text = fmt::format("\n[[expect]]\ntick = {}\n", expectation.tick);
  if (expectation.every_run) text += "every_run = true\n";
  text += target_toml("entity", expectation.target);
  std::vector<std::string> counts;
  std::map<std::string, std::vector<std::string>> components;
  const Bound* length = nullptr;
  // Backwards, since a field's length is sorted after its items.
  for (auto bound = expectation.bounds.rbegin(); bound != expectation.bounds.rend(); ++bound) {
    if (bound->field.empty() && bound->item != kWholeField) {
      counts.push_back(toml_pair(bound->component, range_toml(*bound)));
      continue;
    }
    std::vector<std::string>& pairs = components[bound->component];
    if (bound->field.empty()) continue;
    const Field& field = schema_field(schema_component(schema, bound->component), bound->field);
    if (bound->item == kWholeField) {
      length = &*bound;
      pairs.push_back(toml_pair(field.name, bounded_array_toml(*bound, expectation.bounds, field)));
    } else if (length == nullptr || length->component != bound->component || length->field != bound->field) {
      const bool is_single = field.count == 1 || is_string(field.type) || bound->field != field.name ||
                             is_about_characters(*bound, field);
      pairs.push_back(
          toml_pair(is_single ? bound->field : element_name(field, bound->item), range_toml(*bound, field)));
    }
  }
  if (!counts.empty()) text += toml_line("count", toml_table({counts.rbegin(), counts.rend()}));
  for (const auto& [name, pairs] : components)
    text += toml_line(name, toml_table({pairs.rbegin(), pairs.rend()}));
  return text;
}

std::string checkpoint_toml(const Checkpoint& start) {
  std::vector<std::string> labels;
  for (const auto& [label, ids] : start.labels) {
    std::vector<std::string> items;
    items.reserve(ids.size());
    for (const std::uint64_t id : ids) items.push_back(literal_toml(id, Type::kU64));
    labels.push_back(toml_pair(label, toml_array(items)));
  }
  return "\n[checkpoint]\n" + toml_number("tick", start.tick) +
         (labels.empty() ? "" : toml_line("labels", toml_table(labels))) +
         toml_line("save", double_quoted(bytes_as_hex(start.save)));
}

}  // namespace

std::vector<std::string> format_commands(const Input& input, const Literal& value, const Scenario& scenario) {
  const auto* bytes = input.is_command ? std::get_if<std::string>(&value) : nullptr;
  const auto commands = bytes != nullptr ? decode_commands(input, *bytes) : std::nullopt;
  if (!commands) return {};
  const Component declared{.name = input.name, .fields = input.fields};
  std::vector<std::string> texts;
  for (const PlayerCommand& command : *commands) {
    ComponentValue given;
    for (std::size_t index = 0; index < command.size(); ++index) {
      // Text that is not UTF-8 cannot be written in TOML.
      if (input.fields[index].type == Type::kText &&
          valid_utf8_bytes(command[index]) != command[index].size())
        return {};
      given.fields.push_back(command_field(input.fields[index], command[index], scenario));
    }
    texts.push_back(toml_pair(input.name, component_toml(given, declared)));
  }
  return texts;
}

std::string format_scenario(const Scenario& scenario, const Schema& schema) {
  std::string text = toml_line("simulation", double_quoted(scenario.simulation));
  text += toml_number("seed", scenario.seed) + toml_number("ticks", scenario.ticks);
  if (scenario.tick_rate != 60) text += toml_number("tick_rate", scenario.tick_rate);
  if (scenario.portable) text += fmt::format("portable = {}\n", *scenario.portable);
  if (scenario.manual) text += "manual = true\n";
  if (!scenario.golden) text += "golden = false\n";
  if (!scenario.params.empty()) text += "\n[params]\n";
  for (const auto& [name, param] : scenario.params)
    text += toml_line(name, literal_toml(param.value, Type::kText));
  // What lies outside the run has no effect, and a file may not have it.
  for (const Edit& edit : scenario.edits) {
    if (edit.tick <= scenario.ticks) text += edit_toml(edit, schema);
  }
  for (const InputSpan& span : scenario.inputs) {
    if (span.tick <= scenario.ticks && span.until > 0) text += input_toml(span, scenario, schema);
  }
  for (const Expectation& expectation : scenario.expectations) {
    if (expectation.tick <= scenario.ticks) text += expectation_toml(expectation, schema);
  }
  if (!scenario.skips.empty()) text += "\n[skip]\n";
  for (const auto& [check, reason] : scenario.skips) text += toml_line(check, double_quoted(reason));
  return scenario.start ? text + checkpoint_toml(*scenario.start) : text;
}

}  // namespace sametick::harness
