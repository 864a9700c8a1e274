#include "launch/describe.hpp"

#include <fmt/format.h>

#include "launch/program.hpp"
#include "logs/ignore.hpp"
#include "scenario_file/scenario_file.hpp"

namespace sametick::harness {
namespace {

std::string place_of(const Scenario& scenario, Line line) {
  return line.number == 0 ? scenario.path : fmt::format("{}:{}", scenario.path, line.number);
}

Reply answer(const Launcher& launcher, const Request& request) {
  if (launcher.program) return launcher.program->describe(launcher);
  return launcher.caller != nullptr ? launcher.caller->ask(request).reply
                                    : ChildRun(launcher, request).finish();
}

}  // namespace

std::map<std::string, std::string> list_simulations(const Launcher& launcher) {
  return answer(launcher, {.describe = Plan()}).described.simulations;
}

std::string identify_program(const Launcher& launcher) {
  return hex64(answer(launcher, {.describe = Plan(), .identify = true}).program_digest);
}

Description describe(const Launcher& launcher, const Scenario& scenario) {
  const Plan plan = baseline_plan({.simulation = scenario.simulation,
                                   .seed = scenario.seed,
                                   .ticks = scenario.ticks,
                                   .tick_rate = scenario.tick_rate,
                                   .params = scenario.params});
  Described described = answer(launcher, {.describe = plan}).described;
  if (described.refused_param) {
    const auto& [name, error] = *described.refused_param;
    const auto given = scenario.params.find(name);
    throw InputError(place_of(scenario, given != scenario.params.end() ? given->second.line : Line{}), error);
  }
  if (described.description) return std::move(*described.description);
  std::vector<std::string> names;
  names.reserve(described.simulations.size());
  for (const auto& [name, summary] : described.simulations) names.push_back(name);
  throw InputError(
      place_of(scenario, scenario.simulation_line),
      fmt::format(
          "unknown simulation `{}`{}\nRun the program that registers it, or name that with --exec",
          scenario.simulation,
          names.empty() ? "; this program registers none" : suggest_name(scenario.simulation, names)));
}

std::vector<std::string> Overrides::flags() const {
  std::vector<std::string> words;
  if (seed) words.insert(words.end(), {"--seed", std::to_string(*seed)});
  if (ticks) words.insert(words.end(), {"--ticks", std::to_string(*ticks)});
  for (const auto& [name, value] : params)
    words.insert(words.end(), {"--set", fmt::format("{}={}", name, value)});
  return words;
}

Prepared prepare(const Launcher& launcher, const Scenario& file, const Overrides& overrides) {
  Prepared prepared{.scenario = file};
  Scenario& scenario = prepared.scenario;
  scenario.seed = overrides.seed.value_or(file.seed);
  scenario.ticks = overrides.ticks.value_or(file.ticks);
  if (scenario.start && scenario.ticks <= scenario.start->tick) {
    throw InputError(scenario.path, fmt::format("the run starts from the checkpoint of tick {}, so it cannot "
                                                "end at tick {}",
                                                scenario.start->tick, scenario.ticks));
  }
  for (const auto& [name, text] : overrides.params) scenario.params[name] = {text};
  const Description& description = prepared.description = describe(launcher, scenario);
  resolve_scenario(scenario, description.schema, description.params);
  if (!scenario.edits.empty() && !description.has_hook(Hook::kEdit)) {
    throw InputError(place_of(scenario, scenario.edits.front().line),
                     fmt::format("the simulation `{}` has no edit hook, so a script cannot change it",
                                 scenario.simulation));
  }
  if (scenario.start && !description.has_hook(Hook::kLoad)) {
    throw InputError(scenario.path,
                     fmt::format("the simulation `{}` has no load hook, so it cannot start from a checkpoint",
                                 scenario.simulation));
  }

  std::vector<std::string> overridden;
  if (scenario.seed != file.seed) overridden.emplace_back("the seed");
  if (scenario.ticks != file.ticks) overridden.emplace_back("the number of ticks");
  if (!overrides.params.empty()) {
    Scenario original{.path = file.path, .params = file.params};
    resolve_scenario(original, description.schema, description.params);
    if (original.params != scenario.params) overridden.emplace_back("a parameter");
  }
  prepared.overridden = in_words(overridden);
  if (launcher.program) scenario.ticks = launcher.program->run_baseline(launcher, scenario);
  return prepared;
}

std::vector<std::string> leave_out(const std::vector<std::string>& globs, Prepared& prepared) {
  const Schema& whole = prepared.description.schema;
  IgnoreFilter filter(globs);
  Schema digested = restricted_to(whole, filter.hide_in(whole));
  if (digested == whole) return filter.notes();
  const auto is_ignored = [&](const Bound& bound) {
    const Component& component = digested.components[digested.find_component(bound.component).value()];
    const auto field = component.find_field(bound.field);
    return component.local || (field && component.fields[*field].local);
  };
  Scenario& scenario = prepared.scenario;
  for (Expectation& each : scenario.expectations) std::erase_if(each.bounds, is_ignored);
  std::erase_if(scenario.expectations, [](const Expectation& each) { return each.bounds.empty(); });
  scenario.ignore = globs;
  scenario.digested = std::move(digested);
  return filter.notes();
}

void refuse_empty_state(const Reply& reply, const Scenario& scenario) {
  if (!reply.state_was_empty) return;
  if (scenario.digested) throw InputError("--ignore", "it leaves no state, so there is nothing to compare");
  throw InputError(scenario.path,
                   "the simulation shows no synced state on any tick, so there is nothing to compare");
}

}  // namespace sametick::harness
