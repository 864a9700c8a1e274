#include "checks/late_join.hpp"

#include <fmt/format.h>

#include <set>

#include "checks/surroundings.hpp"

namespace sametick::harness {
namespace {

// Values near the one in force, as those are the likeliest to be valid.
std::vector<Literal> neighbours_of(const Literal& value) {
  if (const auto* truth = std::get_if<bool>(&value)) return {!*truth};
  if (const auto* real = std::get_if<double>(&value)) {
    if (*real == 0) return {1.0};
    return {*real / 2, *real * 2};
  }
  std::vector<Literal> neighbours;
  if (const auto* whole = std::get_if<std::int64_t>(&value)) {
    if (*whole != 0 && *whole != INT64_MIN) neighbours.emplace_back(*whole - 1);
    if (*whole != INT64_MAX) neighbours.emplace_back(*whole + 1);
  }
  return neighbours;
}

// For each parameter that may differ between players, the other values to try.
std::map<std::string, std::vector<Literal>> other_values(const Lab& lab) {
  std::map<std::string, std::vector<Literal>> all;
  for (const Param& param : lab.description().params) {
    if (contains(lab.description().shared_params, param.name)) continue;
    const auto given = lab.scenario().params.find(param.name);
    const Literal& value = given != lab.scenario().params.end() ? given->second.value : param.fallback;
    std::vector<Literal> values = neighbours_of(value);
    if (value != param.fallback && !contains(values, param.fallback))
      values.insert(values.begin(), param.fallback);
    if (!values.empty()) all[param.name] = std::move(values);
  }
  return all;
}

// A save can be loaded, and its ticks compared, only where set-up declares the same things.
bool can_set_up(const Lab& lab, const OtherMatch& other) {
  const Scenario& own = lab.scenario();
  Scenario scenario{.simulation = own.simulation,
                    .seed = own.seed,
                    .ticks = own.ticks,
                    .tick_rate = own.tick_rate,
                    .params = own.params};
  other.apply_to(scenario);
  try {
    const Description description = describe(lab.options().launcher, scenario);
    return description.schema == lab.description().schema &&
           description.phases.size() == lab.description().phases.size();
  } catch (const InputError&) {
    return false;
  } catch (const RunError&) {
    return false;
  }
}

// With as many parameters changed as set-up accepts. Each gets the first of its values that it can.
OtherMatch choose_match(const Lab& lab, std::uint64_t seed,
                        const std::map<std::string, std::vector<Literal>>& values) {
  OtherMatch all{seed};
  for (const auto& [name, choices] : values) all.params[name] = choices.front();
  if (can_set_up(lab, all)) return all;
  OtherMatch accepted{seed};
  if (!can_set_up(lab, accepted)) accepted = {};
  for (const auto& [name, choices] : values) {
    for (const Literal& choice : choices) {
      accepted.params[name] = choice;
      if (can_set_up(lab, accepted)) break;
      accepted.params.erase(name);
    }
  }
  return accepted;
}

}  // namespace

void add_late_joins(Lab& lab, const std::vector<Checkpoint>& saves, Trials& trials) {
  if (!lab.description().has_complete_saves) return;
  std::map<std::string, std::vector<Literal>> values = other_values(lab);
  std::set<std::string> changed;
  const std::size_t known = trials.list.size();
  for (const std::uint64_t offset : {1, 2}) {
    const OtherMatch other = choose_match(lab, lab.scenario().seed + offset, values);
    for (auto& [name, choices] : values) std::ranges::reverse(choices);
    if (!other.differs()) continue;
    if (other.seed) changed.insert("the seed");
    for (const auto& [name, value] : other.params) changed.insert('`' + name + '`');
    // The first save leaves the most ticks in which a setting can matter. A later one follows what used it
    // up.
    for (const std::size_t index : std::set<std::size_t>{0, (saves.size() - 1) * offset / 3}) {
      Trial& trial = trials.list.emplace_back(lab.baseline_trial());
      trial.start = saves[index];
      trial.variation.set_up_for = other;
    }
  }
  trials.summary += changed.empty() ? "; no other match could be set up with the same schema"
                                    : fmt::format("; {} into other matches, with {} changed",
                                                  counted(trials.list.size() - known, "load"),
                                                  in_words({changed.begin(), changed.end()}));
}

void narrow_late_join(Lab& lab, Trial& failed, Diagnosis& diagnosis) {
  const OtherMatch all = failed.variation.set_up_for;
  std::vector<Trial> parts;
  const auto add = [&](OtherMatch part) {
    if (part != all && (!part.differs() || can_set_up(lab, part)))
      parts.emplace_back(failed).variation.set_up_for = std::move(part);
  };
  add({});
  if (all.seed) add({all.seed});
  for (const auto& param : all.params) add({.params = {param}});
  narrow_to_first_failure(lab, failed, parts);
  if (failed.variation.set_up_for.differs()) diagnosis.cause.kind = Cause::Kind::kLoadKeepsSetup;
}

}  // namespace sametick::harness
