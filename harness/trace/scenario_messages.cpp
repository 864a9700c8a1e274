#include "scenario/limits.hpp"
#include "trace/messages.hpp"

namespace sametick::harness {
namespace {

// One member of a oneof. Returns whether the variant holds it.
template <class T, class Variant>
bool alternative(Codec& codec, std::uint32_t number, Variant& variant) {
  std::optional<T> value;
  if (const T* held = std::get_if<T>(&variant)) value = *held;
  codec(number, value);
  if (value && codec.is_reading()) variant = *value;
  return value.has_value();
}

}  // namespace

void fields(Codec& codec, Literal& value) {
  const bool has_value = alternative<bool>(codec, 1, value) || alternative<std::int64_t>(codec, 2, value) ||
                         alternative<std::uint64_t>(codec, 3, value) ||
                         alternative<double>(codec, 4, value) || alternative<std::string>(codec, 5, value);
  if (!has_value) malformed("a value is of no known type");
}

static void fields(Codec& codec, Target& target) {
  if (alternative<std::uint64_t>(codec, 3, target) || alternative<std::string>(codec, 5, target)) return;
  Literal other;
  if (codec.is_reading() &&
      (alternative<bool>(codec, 1, other) || alternative<std::int64_t>(codec, 2, other) ||
       alternative<double>(codec, 4, other))) {
    malformed("an entity is neither a label nor an id");
  }
}

static void fields(Codec& codec, FieldValue& value) {
  codec(1, value.field);
  codec(2, value.items);
  codec(4, value.line.number);
}

static void fields(Codec& codec, ComponentValue& value) {
  codec(1, value.component);
  codec(3, value.fields);
  codec(4, value.line.number);
}

static void fields(Codec& codec, std::pair<std::string, ParamValue>& param) {
  std::vector<Literal> items = {param.second.value};
  codec(1, param.first);
  codec(2, items);
  codec(4, param.second.line.number);
  if (items.size() != 1) malformed("a parameter does not have one value");
  param.second.value = items.front();
}

static void fields(Codec& codec, Edit& edit) {
  codec(1, edit.kind);
  codec(2, edit.tick);
  codec(3, edit.target);
  codec(4, edit.count);
  codec(5, edit.components);
  codec(6, edit.line.number);
  codec(80, edit.prefab);
  if (!codec.is_reading()) return;
  if (edit.kind < EditKind::kSpawn || edit.kind > EditKind::kResume)
    malformed("the script has an unknown kind of edit");
  check_limit(edit.count, kSpawnedEntitiesMax, "entities in a spawn");
}

static void fields(Codec& codec, InputSpan& span) {
  codec(1, span.name);
  codec(2, span.player);
  codec(3, span.tick);
  codec(4, span.until);
  codec(5, span.value);
  codec(6, span.random_every);
  codec(7, span.line.number);
  codec(8, span.cells);
}

static void fields(Codec& codec, Bound& bound) {
  codec(1, bound.component);
  codec(2, bound.field);
  codec(3, bound.item);
  codec(4, bound.min);
  codec(5, bound.max);
  codec(6, bound.line.number);
}

static void fields(Codec& codec, Expectation& expectation) {
  codec(1, expectation.tick);
  codec(2, expectation.every_run);
  codec(3, expectation.target);
  codec(4, expectation.bounds);
  codec(5, expectation.line.number);
}

void fields(Codec& codec, Scenario& scenario) {
  bool is_portable = scenario.portable.value_or(false);
  codec(1, scenario.name);
  codec(2, scenario.simulation);
  codec(3, scenario.seed);
  codec(4, scenario.ticks);
  codec(5, scenario.tick_rate);
  codec(6, is_portable);
  codec(7, scenario.manual);
  codec(8, scenario.golden);
  codec(9, scenario.params);
  codec(10, scenario.edits);
  codec(11, scenario.inputs);
  codec(12, scenario.expectations);
  codec(13, scenario.skips);
  codec(14, scenario.path);
  codec(15, scenario.simulation_line.number);
  codec(50, scenario.start);
  if (!codec.is_reading()) return;
  scenario.portable = is_portable ? std::optional(true) : std::nullopt;
  if (scenario.tick_rate == 0) malformed("the tick rate is 0");
  check_limit(scenario.tick_rate, kTickRateMax, "ticks a second");
  std::uint64_t spawned = 0;
  for (const Edit& edit : scenario.edits) spawned += edit.kind == EditKind::kSpawn ? edit.count : 0;
  check_limit(spawned, kSpawnedEntitiesMax, "spawned entities");
}

Scenario without_places(Scenario scenario) {
  scenario.path.clear();
  scenario.simulation_line = {};
  for (auto& [name, param] : scenario.params) param.line = {};
  for (InputSpan& span : scenario.inputs) span.line = {};
  for (Edit& edit : scenario.edits) {
    edit.line = {};
    for (ComponentValue& component : edit.components) {
      component.line = {};
      for (FieldValue& field : component.fields) field.line = {};
    }
  }
  for (Expectation& expectation : scenario.expectations) {
    expectation.line = {};
    for (Bound& bound : expectation.bounds) bound.line = {};
  }
  return scenario;
}

}  // namespace sametick::harness
