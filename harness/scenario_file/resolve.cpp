#include <fmt/format.h>

#include <algorithm>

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

void resolve_edit(Scenario& scenario, std::size_t index, FieldResolver& resolver) {
  Edit& edit = scenario.edits[index];
  const bool is_global = edit.kind == EditKind::kSet && std::holds_alternative<std::monostate>(edit.target);
  std::stable_sort(
      edit.components.begin(), edit.components.end(),
      [](const ComponentValue& a, const ComponentValue& b) { return a.component < b.component; });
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
    if (declared.global && !is_global) fail("is global, so it needs a [[set]] with no `entity`");
    if (!declared.global && is_global) fail("belongs to entities, so this [[set]] needs an `entity`");
    resolver.resolve(value, index);
  }
}

bool can_vary(const Input& input) {
  return input.type == Type::kBool || input.min < input.max || (input.type == Type::kBytes && input.max >= 1);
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

void resolve_inputs(Scenario& scenario, const Schema& schema, const FieldResolver& resolver) {
  std::vector<InputSpan> spans;
  spans.reserve(scenario.inputs.size());
  for (InputSpan& span : scenario.inputs) {
    const bool random = span.random_every > 0;
    const Input* input = random && span.name.empty()
                             ? nullptr
                             : &declared_as(schema.inputs, span.name, "input", scenario, span.line);
    if (span.player >= schema.players && !(random && span.player == kEveryPlayer)) {
      refuse_line(scenario.path, span.line,
                  fmt::format("there is no player {}: the simulation has {}, counted from 0", span.player,
                              counted(schema.players, "player")));
    }
    if (random) {
      add_random_spans(scenario, schema, span, spans);
      continue;
    }
    span.value = resolver.typed(span.value, input->type, span.line.number != 0, span.name, span.line);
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
  for (std::size_t i = 0; i < scenario.edits.size(); ++i) resolve_edit(scenario, i, resolver);
  resolve_inputs(scenario, schema, resolver);
  for (Expectation& expectation : scenario.expectations) resolver.resolve(expectation);
}

}  // namespace sametick::harness
