#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "base/text.hpp"
#include "scenario/literal.hpp"
#include "scenario_file/scenario_file.hpp"
#include "scenario_file/script.hpp"

namespace sametick::harness {
namespace {

template <class Item, class Same>
bool all_same(const std::vector<Item>& a, const std::vector<Item>& b, Same same) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), same);
}

bool same_component_value(const ComponentValue& a, const ComponentValue& b) {
  return a.component == b.component &&
         all_same(a.fields, b.fields, [](const FieldValue& x, const FieldValue& y) {
           return x.field == y.field && all_same(x.items, y.items, same_literal);
         });
}

bool same_edit(const Edit& a, const Edit& b) {
  return a.kind == b.kind && a.target == b.target && a.count == b.count && a.prefab == b.prefab &&
         all_same(a.components, b.components, same_component_value);
}

// A recorder keeps parameters as text, so "1.50" may have to meet 1.5.
bool same_param(const ParamValue& a, const ParamValue& b) {
  const auto reads_as = [](const ParamValue& text, const ParamValue& typed) {
    const auto value = param_as({text.value, {}}, typed.value);
    return value && same_literal(*value, typed.value);
  };
  return reads_as(a, b) || reads_as(b, a);
}

void add_param_changes(const Scenario& before, const Scenario& after, Unresolved unresolved,
                       ScenarioChanges& changes) {
  std::set<std::string> names;
  for (const Scenario* scenario : {&before, &after}) {
    for (const auto& param : scenario->params) names.insert(param.first);
  }
  for (const std::string& name : names) {
    if (before.params.contains(name) && after.params.contains(name) &&
        same_param(before.params.at(name), after.params.at(name)))
      continue;
    const auto text = [&](const Scenario& scenario) {
      return scenario.params.contains(name) ? literal_text(scenario.params.at(name).value) : "its default";
    };
    const Scenario& recorded = unresolved == Unresolved::kBefore ? before : after;
    const Scenario& resolved = unresolved == Unresolved::kBefore ? after : before;
    if (unresolved != Unresolved::kNeither && !resolved.params.contains(name)) {
      changes.doubts.push_back(
          fmt::format("the recorder has {} for the parameter `{}`, and the other run has its default, which "
                      "may be the same",
                      text(recorded), name));
    } else {
      changes.setup.push_back(
          fmt::format("the parameter `{}` was {}, and is {}", name, text(before), text(after)));
    }
  }
}

std::string edit_change(const Edit& edit, std::string_view what) {
  std::string target;
  if (const auto* label = std::get_if<std::string>(&edit.target)) target = fmt::format(" of `{}`", *label);
  if (const auto* id = std::get_if<std::uint64_t>(&edit.target)) target = fmt::format(" of entity {}", *id);
  return fmt::format("the {}{} at tick {} was {}", edit_name(edit.kind), target, edit.tick, what);
}

// Removes the edits of this tick from the front of `edits`, and returns them.
std::span<const Edit> take_edits(std::span<const Edit>& edits, Tick tick) {
  std::size_t count = 0;
  while (count < edits.size() && edits[count].tick == tick) ++count;
  const auto taken = edits.first(count);
  edits = edits.subspan(count);
  return taken;
}

void add_edit_changes(std::span<const Edit> was, std::span<const Edit> is,
                      std::vector<std::string>& changes) {
  while (!was.empty() && !is.empty() && same_edit(was.back(), is.back())) {
    was = was.first(was.size() - 1);
    is = is.first(is.size() - 1);
  }
  for (std::size_t i = 0; i < std::max(was.size(), is.size()); ++i) {
    if (i < was.size() && i < is.size() && was[i].kind == is[i].kind && was[i].target == is[i].target) {
      if (!same_edit(was[i], is[i])) changes.push_back(edit_change(is[i], "changed"));
      continue;
    }
    if (i < was.size()) changes.push_back(edit_change(was[i], "removed"));
    if (i < is.size()) changes.push_back(edit_change(is[i], "added"));
  }
}

}  // namespace

ScenarioChanges scenario_changes(const Scenario& before, const Scenario& after, Unresolved unresolved) {
  ScenarioChanges changes;
  const auto compare = [&](const char* what, const auto& was, const auto& is) {
    if (was != is) changes.setup.push_back(fmt::format("the {} was {}, and is {}", what, was, is));
  };
  compare("simulation", before.simulation, after.simulation);
  compare("seed", before.seed, after.seed);
  compare("tick rate", before.tick_rate, after.tick_rate);
  add_param_changes(before, after, unresolved, changes);

  std::span<const Edit> was = before.edits;
  std::span<const Edit> is = after.edits;
  while (!was.empty() || !is.empty()) {
    const Tick tick = std::min(was.empty() ? UINT64_MAX : was[0].tick, is.empty() ? UINT64_MAX : is[0].tick);
    add_edit_changes(take_edits(was, tick), take_edits(is, tick), changes.script);
    if (!changes.script.empty() && !changes.script_tick) changes.script_tick = tick;
  }
  constexpr std::size_t kListed = 10;
  if (const std::size_t count = changes.script.size(); count > kListed) {
    changes.script.resize(kListed);
    changes.script.push_back(counted(count - kListed, "more edit differs", "more edits differ"));
  }
  return changes;
}

}  // namespace sametick::harness
