#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "scenario/limits.hpp"
#include "scenario/literal.hpp"
#include "scenario_file/field_resolver.hpp"
#include "scenario_file/scenario_file.hpp"
#include "scenario_file/toml_reader.hpp"

namespace sametick::harness {
namespace {

// The element of `declared` with this name. `what` is "parameter" or "input".
template <class Declared>
const Declared& declared_as(const std::vector<Declared>& declared, const std::string& name, const char* what,
                            const Scenario& scenario, Line line) {
  for (const Declared& each : declared) {
    if (each.name == name) return each;
  }
  std::vector<std::string> names;
  names.reserve(declared.size());
  for (const Declared& each : declared) names.push_back(each.name);
  refuse_line(scenario.path, line,
              fmt::format("the simulation `{}` has no {} `{}`{}", scenario.simulation, what, name,
                          names.empty() ? ", nor any other" : suggest_name(name, names)));
}

const char* param_kind(const Literal& fallback) {
  if (std::holds_alternative<bool>(fallback)) return "true or false";
  if (std::holds_alternative<std::string>(fallback)) return "text in quotes";
  return std::holds_alternative<double>(fallback) ? "a number" : "a whole number";
}

void resolve_params(Scenario& scenario, const std::vector<Param>& params) {
  std::map<std::string, ParamValue> resolved;
  for (const auto& [name, given] : scenario.params) {
    const Param& param = declared_as(params, name, "parameter", scenario, given.line);
    const auto value = param_as(given, param.fallback);
    if (!value) {
      const bool is_text = std::holds_alternative<std::string>(given.value);
      refuse_line(scenario.path, given.line,
                  fmt::format("the parameter `{0}` takes {1}, not {3}{2}{3}", name,
                              param_kind(param.fallback), literal_text(given.value), is_text ? "\"" : ""));
    }
    if (!same_literal(*value, param.fallback)) resolved.emplace(name, ParamValue{*value, given.line});
  }
  scenario.params = std::move(resolved);
}

void resolve_edit(Scenario& scenario, const Schema& schema, std::size_t index, FieldResolver& resolver) {
  Edit& edit = scenario.edits[index];
  const bool is_global = edit.kind == EditKind::kSet && std::holds_alternative<std::monostate>(edit.target);
  std::stable_sort(
      edit.components.begin(), edit.components.end(),
      [](const ComponentValue& a, const ComponentValue& b) { return a.component < b.component; });
  if (!edit.prefab.empty() && !contains(schema.prefabs, edit.prefab)) {
    refuse_line(
        scenario.path, edit.line,
        fmt::format("the simulation `{}` has no prefab `{}`{}", scenario.simulation, edit.prefab,
                    schema.prefabs.empty() ? ", nor any other" : suggest_name(edit.prefab, schema.prefabs)));
  }
  const std::string* previous = nullptr;
  for (ComponentValue& value : edit.components) {
    const Component& declared = resolver.component(value.component, value.line);
    const auto fail = [&](std::string_view cause) {
      refuse_line(scenario.path, value.line, fmt::format("`{}` {}", declared.name, cause));
    };
    if (previous != nullptr && *previous == value.component) fail("is given twice");
    previous = &value.component;
    if (declared.bookkeeping || declared.generations)
      fail("is the engine's own record, which a script cannot edit");
    if (!declared.belongs_to_entities() && !is_global)
      fail("is global, so it needs a [[set]] with no `entity`");
    if (declared.belongs_to_entities() && is_global)
      fail("belongs to entities, so this [[set]] needs an `entity`");
    resolver.resolve(value, index);
  }
}

bool can_vary(const Input& input) {
  return input.is_command || input.type == Type::kBool || input.min < input.max ||
         (input.type == Type::kBytes && input.max >= 1);
}

// Random input with no name is for every input, and with no player for every player.
void add_random_spans(const Scenario& scenario, const Schema& schema, InputSpan span,
                      std::vector<InputSpan>& spans) {
  const std::string name = span.name;
  const std::uint32_t first = span.player == kEveryPlayer ? 0 : span.player;
  const std::uint32_t end = span.player == kEveryPlayer ? schema.players : first + 1;
  const std::size_t before = spans.size();
  span.value = {};
  for (const Input& input : schema.inputs) {
    if ((!name.empty() && input.name != name) || !can_vary(input)) continue;
    span.name = input.name;
    for (span.player = first; span.player < end; ++span.player) {
      if (spans.size() >= kScenarioEntriesMax) {
        refuse_line(scenario.path, span.line,
                    fmt::format("the scenario has more than {} inputs", kScenarioEntriesMax));
      }
      spans.push_back(span);
    }
  }
  if (spans.size() == before) {
    refuse_line(scenario.path, span.line,
                fmt::format("the simulation `{}` declares no range to draw {} from", scenario.simulation,
                            name.empty() ? "random input" : '`' + name + '`'));
  }
}

void require_player(const Scenario& scenario, const Schema& schema, std::uint32_t player, Line line) {
  if (player < schema.players) return;
  refuse_line(scenario.path, line,
              fmt::format("there is no player {}: the simulation has {}, counted from 0", player,
                          counted(schema.players, "player")));
}

// One player's commands of one type on one tick become one input, after all the others.
void resolve_commands(Scenario& scenario, const Schema& schema, FieldResolver& resolver) {
  std::vector<Input> declared = schema.inputs;
  std::erase_if(declared, [](const Input& input) { return !input.is_command; });
  std::map<std::tuple<Tick, std::string, std::uint32_t>, std::string> given;
  for (TypedCommand& command : std::exchange(scenario.commands, {})) {
    const Input& input =
        declared_as(declared, command.value.component, "command", scenario, command.value.line);
    require_player(scenario, schema, command.player, command.value.line);
    std::string& bytes = given[{command.tick, input.name, command.player}];
    bytes += resolver.resolve(std::move(command), input);
  }
  for (auto& [key, bytes] : given) {
    const auto& [tick, name, player] = key;
    scenario.inputs.push_back({name, player, tick, tick, std::move(bytes)});
  }
}

void resolve_inputs(Scenario& scenario, const Schema& schema, const FieldResolver& resolver) {
  std::vector<InputSpan> spans;
  spans.reserve(scenario.inputs.size());
  for (InputSpan& span : scenario.inputs) {
    const bool random = span.random_every > 0;
    const Input* input = random && span.name.empty()
                             ? nullptr
                             : &declared_as(schema.inputs, span.name, "input", scenario, span.line);
    if (!random || span.player != kEveryPlayer) require_player(scenario, schema, span.player, span.line);
    if (random) {
      add_random_spans(scenario, schema, span, spans);
      continue;
    }
    if (input->is_command && !std::holds_alternative<std::string>(span.value))
      refuse_line(scenario.path, span.line,
                  fmt::format("`{}` is a command: write it by field, in a [[command]]", span.name));
    span.value = resolver.typed(span.value, input->type, span.line.number != 0, span.name, span.line);
    if (input->is_command) resolver.check_commands(*input, std::get<std::string>(span.value), span.line);
    if (input->type == Type::kBytes) span.line = {};
    spans.push_back(std::move(span));
  }
  scenario.inputs = std::move(spans);
}

}  // namespace

void resolve_scenario(Scenario& scenario, const Schema& schema, const std::vector<Param>& params) {
  resolve_params(scenario, params);
  FieldResolver resolver(scenario, schema);
  resolver.labels().check_targets();
  for (std::size_t i = 0; i < scenario.edits.size(); ++i) resolve_edit(scenario, schema, i, resolver);
  resolve_inputs(scenario, schema, resolver);
  resolve_commands(scenario, schema, resolver);
  for (Expectation& expectation : scenario.expectations) resolver.resolve(expectation);
}

}  // namespace sametick::harness
