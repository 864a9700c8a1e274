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
    Trial& trial = trials.list.emplace_back(trial_from_baseline(
        lab, fmt::format("the process had already run a match with seed {}, and abandoned it at tick {}",
                         seed, ticks)));
    trial.variation.abandoned_seed = seed;
    trial.variation.abandoned_ticks = ticks;
  };
  for (const Tick tick : telling_ticks(lab, std::max(kAbandonedTicks, lab.runs_wanted()), 3)) {
    if (tick > 0) add(scenario.seed, tick);
  }
  add(scenario.seed, scenario.ticks);
  add(scenario.seed + 1, scenario.ticks / 4 + 1);
  add(scenario.seed + 2, scenario.ticks);
  trials.summary = fmt::format("after each of {} abandoned matches", trials.list.size());
  return trials;
}

std::string reuse_had_no_effect(const Lab& /*lab*/, const Trial& /*trial*/, const Reply& reply) {
  return reply.is_unplayable ? "the simulation refused a match with another seed and random inputs" : "";
}

}  // namespace

extern const Check kReuseCheck = {.name = "reuse",
                                  .dependence = "something that the earlier match left behind",
                                  .why =
                                      "a static, a global or a pool outlives the match, so a player who has "
                                      "played before starts from other state",
                                  .help = "keep it in the match's own state, or reset it in set-up",
                                  .plan = plan_reuse,
                                  .had_no_effect = reuse_had_no_effect};

}  // namespace sametick::harness
