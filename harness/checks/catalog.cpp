#include "checks/catalog.hpp"

#include <algorithm>

#include "base/random.hpp"
#include "subject/description.hpp"

namespace sametick::harness {

extern const Check kRepeatCheck, kOrderCheck, kPacingCheck, kThreadsCheck, kPresentationCheck, kRestoreCheck,
    kRollbackCheck, kReuseCheck, kMemoryCheck, kAddressCheck, kClockCheck, kEntropyCheck, kHostCheck,
    kLibmCheck, kFpenvCheck, kBuildCheck;

const std::vector<const Check*>& disturbances() {
  static const std::vector<const Check*> checks = {
      &kRepeatCheck,   &kOrderCheck, &kPacingCheck, &kThreadsCheck, &kPresentationCheck, &kRestoreCheck,
      &kRollbackCheck, &kReuseCheck, &kMemoryCheck, &kAddressCheck, &kClockCheck,        &kEntropyCheck,
      &kHostCheck,     &kLibmCheck,  &kFpenvCheck,  &kBuildCheck};
  return checks;
}

const std::vector<std::string>& check_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all = {"expect", "schedule", "golden"};
    for (const Check* check : disturbances()) all.emplace_back(check->name);
    return all;
  }();
  return names;
}

std::string missing_hook(const Lab& lab, const std::vector<std::string>& hooks) {
  for (const std::string& hook : hooks) {
    if (!lab.description().has_hook(hook)) return "the simulation has no " + hook + " hook";
  }
  return {};
}

Trial trial_from_baseline(const Lab& lab, std::string varied) { return {std::move(varied), lab.baseline()}; }

std::vector<Tick> scattered_ticks(const Scenario& scenario, std::size_t count, std::uint64_t stream) {
  SeededRandom random(scenario.seed, stream);
  const Tick parts = std::min<Tick>(count, scenario.ticks);
  std::vector<Tick> ticks;
  for (Tick part = 0; part < parts; ++part) {
    const Tick first = scenario.ticks * part / parts;
    ticks.push_back(first + random.below(scenario.ticks * (part + 1) / parts - first));
  }
  return ticks;
}

std::size_t least_failing(std::size_t most, const std::function<bool(std::size_t)>& fails) {
  for (std::size_t passes = 0; most - passes > 1;) {
    const std::size_t middle = passes + (most - passes) / 2;
    (fails(middle) ? most : passes) = middle;
  }
  return most;
}

Tick narrow_ticks(Lab& lab, Trial& failed, TickList list) {
  const auto& given = *(failed.variation.*list)();
  const std::vector<Tick> ticks(given.begin(), given.end());
  const auto with = [&](std::size_t first, std::size_t end) {
    Trial trial = failed;
    (trial.variation.*list)()->Clear();
    for (std::size_t index = first; index < end; ++index) (trial.variation.*list)()->Add(ticks[index]);
    return trial;
  };
  const std::size_t count =
      least_failing(ticks.size(), [&](std::size_t end) { return !lab.run(with(0, end)).agrees(); });
  failed = lab.run(with(count - 1, count)).agrees() ? with(0, count) : with(count - 1, count);
  return ticks[count - 1];
}

}  // namespace sametick::harness
