#include <fmt/format.h>

#include <algorithm>

#include "checks/trials.hpp"
#include "protocol/description.hpp"

namespace sametick::harness {
namespace {

constexpr std::uint32_t kAbandonedTicks = 8;

Trials plan_reuse(Lab& lab) {
  const Scenario& scenario = lab.scenario();
  Trials trials;
  const auto add = [&](std::uint64_t seed, Tick ticks) {
    Trial& trial = trials.list.emplace_back(lab.baseline_trial());
    trial.variation.abandoned_seed = seed;
    trial.variation.abandoned_ticks = ticks;
  };
  for (const Tick tick : ticks_to_sample(lab, std::max(kAbandonedTicks, lab.runs_wanted()), 3)) {
    if (tick > 0) add(scenario.seed, tick);
  }
  add(scenario.seed, scenario.ticks);
  const Tick length = scenario.ticks - scenario.first_tick();
  add(scenario.seed + 1, length / 4 + 1);
  add(scenario.seed + 2, length);
  trials.summary = fmt::format("after each of {} abandoned matches", trials.list.size());
  return trials;
}

std::string reuse_had_no_effect(const Lab& /*lab*/, const Trial& /*trial*/, const Reply& reply) {
  return reply.is_unplayable ? "the simulation refused a match with another seed and random inputs" : "";
}

}  // namespace

extern const Check kReuseCheck = {
    .id = CheckId::kReuse, .plan = plan_reuse, .had_no_effect = reuse_had_no_effect};

}  // namespace sametick::harness
