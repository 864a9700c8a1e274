#include "scenario/limits.hpp"
#include "trace/messages.hpp"
#include "trace/wire.hpp"

namespace sametick::harness {
namespace {

void encode_target(const Target& target, pb::Literal& out) {
  if (const auto* label = std::get_if<std::string>(&target)) out.set_text(*label);
  if (const auto* id = std::get_if<std::uint64_t>(&target)) out.set_natural(*id);
}

Target decode_target(const pb::Literal& message) {
  if (message.value_case() == pb::Literal::kText) return message.text();
  if (message.value_case() == pb::Literal::kNatural) return message.natural();
  if (message.value_case() != pb::Literal::VALUE_NOT_SET) malformed("an entity is neither a label nor an id");
  return {};
}

void encode_edit(const Edit& edit, pb::Scenario::Edit& out) {
  out.set_kind(static_cast<std::uint32_t>(edit.kind));
  out.set_tick(edit.tick);
  encode_target(edit.target, *out.mutable_target());
  out.set_count(edit.count);
  out.set_line(edit.line.number);
  for (const ComponentValue& component : edit.components) {
    auto& message = *out.add_components();
    message.set_name(component.component);
    message.set_line(component.line.number);
    for (const FieldValue& field : component.fields) {
      auto& field_message = *message.add_fields();
      field_message.set_name(field.field);
      field_message.set_line(field.line.number);
      for (const Literal& item : field.items) encode(item, *field_message.add_items());
    }
  }
}

Edit decode_edit(const pb::Scenario::Edit& message) {
  if (message.kind() < static_cast<std::uint32_t>(EditKind::kSpawn) ||
      message.kind() > static_cast<std::uint32_t>(EditKind::kResume)) {
    malformed("the script has an unknown kind of edit");
  }
  check_limit(message.count(), kSpawnedEntitiesMax, "entities in a spawn");
  Edit edit{.kind = static_cast<EditKind>(message.kind()),
            .tick = message.tick(),
            .target = decode_target(message.target()),
            .count = message.count(),
            .line = {message.line()}};
  for (const auto& each : message.components()) {
    ComponentValue component{.component = each.name(), .line = {each.line()}};
    for (const auto& field_message : each.fields()) {
      FieldValue field{.field = field_message.name(), .line = {field_message.line()}};
      for (const pb::Literal& item : field_message.items()) field.items.push_back(decode(item));
      component.fields.push_back(std::move(field));
    }
    edit.components.push_back(std::move(component));
  }
  return edit;
}

void encode_span(const InputSpan& span, pb::Scenario::InputSpan& out) {
  out.set_name(span.name);
  out.set_player(span.player);
  out.set_tick(span.tick);
  out.set_until(span.until);
  encode(span.value, *out.mutable_value());
  out.set_random_every(span.random_every);
  out.set_cells(span.cells);
  out.set_line(span.line.number);
}

void encode_expectation(const Expectation& expectation, pb::Scenario::Expectation& out) {
  out.set_tick(expectation.tick);
  out.set_every_run(expectation.every_run);
  encode_target(expectation.target, *out.mutable_target());
  out.set_line(expectation.line.number);
  for (const Bound& bound : expectation.bounds) {
    auto& message = *out.add_bounds();
    message.set_component(bound.component);
    message.set_field(bound.field);
    message.set_item(bound.item);
    if (bound.min) encode(*bound.min, *message.mutable_min());
    if (bound.max) encode(*bound.max, *message.mutable_max());
    message.set_line(bound.line.number);
  }
}

Expectation decode_expectation(const pb::Scenario::Expectation& message) {
  Expectation expectation{.tick = message.tick(),
                          .every_run = message.every_run(),
                          .target = decode_target(message.target()),
                          .line = {message.line()}};
  for (const auto& each : message.bounds()) {
    Bound& bound = expectation.bounds.emplace_back();
    bound.component = each.component();
    bound.field = each.field();
    bound.item = each.item();
    if (each.has_min()) bound.min = decode(each.min());
    if (each.has_max()) bound.max = decode(each.max());
    bound.line = {each.line()};
  }
  return expectation;
}

}  // namespace

void encode(const Literal& value, pb::Literal& out) {
  if (const auto* truth = std::get_if<bool>(&value)) out.set_truth(*truth);
  if (const auto* integer = std::get_if<std::int64_t>(&value)) out.set_integer(*integer);
  if (const auto* natural = std::get_if<std::uint64_t>(&value)) out.set_natural(*natural);
  if (const auto* real = std::get_if<double>(&value)) out.set_real(*real);
  if (const auto* text = std::get_if<std::string>(&value)) out.set_text(*text);
}

Literal decode(const pb::Literal& message) {
  switch (message.value_case()) {
    case pb::Literal::kTruth:
      return message.truth();
    case pb::Literal::kInteger:
      return std::int64_t{message.integer()};
    case pb::Literal::kNatural:
      return std::uint64_t{message.natural()};
    case pb::Literal::kReal:
      return message.real();
    case pb::Literal::kText:
      return message.text();
    default:
      malformed("a value is of no known type");
  }
}

void encode(const Scenario& scenario, pb::Scenario& out) {
  out.Clear();
  out.set_path(scenario.path);
  out.set_name(scenario.name);
  out.set_simulation(scenario.simulation);
  out.set_simulation_line(scenario.simulation_line.number);
  out.set_seed(scenario.seed);
  out.set_ticks(scenario.ticks);
  out.set_tick_rate(scenario.tick_rate);
  out.set_portable(scenario.portable.value_or(false));
  out.set_manual(scenario.manual);
  out.set_golden(scenario.golden);
  for (const auto& [name, param] : scenario.params) {
    auto& message = *out.add_params();
    message.set_name(name);
    encode(param.value, *message.add_items());
    message.set_line(param.line.number);
  }
  for (const Edit& edit : scenario.edits) encode_edit(edit, *out.add_edits());
  for (const InputSpan& span : scenario.inputs) encode_span(span, *out.add_inputs());
  for (const Expectation& each : scenario.expectations) encode_expectation(each, *out.add_expectations());
  for (const auto& [check, reason] : scenario.skips) {
    pb::Entry& entry = *out.add_skips();
    entry.set_name(check);
    entry.set_text(reason);
  }
}

Scenario decode(const pb::Scenario& message) {
  if (message.tick_rate() == 0) malformed("the tick rate is 0");
  check_limit(message.tick_rate(), kTickRateMax, "ticks a second");
  Scenario scenario{.path = message.path(),
                    .name = message.name(),
                    .simulation = message.simulation(),
                    .simulation_line = {message.simulation_line()},
                    .seed = message.seed(),
                    .ticks = message.ticks(),
                    .tick_rate = message.tick_rate(),
                    .portable = message.portable() ? std::optional(true) : std::nullopt,
                    .manual = message.manual(),
                    .golden = message.golden()};
  for (const auto& param : message.params()) {
    if (param.items_size() != 1) malformed("a parameter does not have one value");
    scenario.params[param.name()] = {decode(param.items(0)), {param.line()}};
  }
  std::uint64_t spawned = 0;
  for (const auto& each : message.edits()) {
    const Edit& edit = scenario.edits.emplace_back(decode_edit(each));
    spawned += edit.kind == EditKind::kSpawn ? edit.count : 0;
  }
  check_limit(spawned, kSpawnedEntitiesMax, "spawned entities");
  for (const auto& span : message.inputs()) {
    scenario.inputs.push_back({span.name(), span.player(), span.tick(), span.until(), decode(span.value()),
                               span.random_every(), Line{span.line()}, span.cells()});
  }
  for (const auto& each : message.expectations()) scenario.expectations.push_back(decode_expectation(each));
  for (const pb::Entry& entry : message.skips()) scenario.skips[entry.name()] = entry.text();
  return scenario;
}

}  // namespace sametick::harness
