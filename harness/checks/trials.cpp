#include "checks/trials.hpp"

#include <algorithm>
#include <set>

#include "base/random.hpp"
#include "protocol/description.hpp"

namespace sametick::harness {

std::string missing_hook(const Lab& lab, const std::vector<Hook>& hooks) {
  for (const Hook hook : hooks) {
    if (!lab.description().has_hook(hook))
      return "the simulation has no " + std::string(hook_name(hook)) + " hook";
  }
  return {};
}

Trial paced_trial(const Lab& lab, std::uint32_t frame_rate) {
  Trial trial = lab.baseline_trial();
  trial.variation.frame_rate = frame_rate;
  trial.variation.jitter_seed = lab.scenario().seed + frame_rate;
  return trial;
}

std::vector<Tick> ticks_to_sample(const Lab& lab, std::size_t count, std::uint64_t stream, Tick lead) {
  const Tick start = lab.scenario().first_tick();
  const Tick length = lab.scenario().ticks - start;
  std::set<Tick> ticks;
  for (const Tick tick : lab.baseline().reply.eventful_ticks) {
    if (count < length && tick - lead - start < length && ticks.size() < count / 2) ticks.insert(tick - lead);
  }
  SeededRandom random(lab.scenario().seed, stream);
  const Tick parts = std::min<Tick>(count - ticks.size(), length);
  for (Tick part = 0; part < parts; ++part) {
    const Tick first = length * part / parts;
    ticks.insert(start + first + random.below(length * (part + 1) / parts - first));
  }
  return {ticks.begin(), ticks.end()};
}

std::size_t saves_to_try(const Lab& lab) { return std::max(1000U, lab.runs_wanted()); }

std::size_t least_failing(std::size_t most, const std::function<bool(std::size_t)>& fails) {
  SAMETICK_ASSERT(most > 0);
  for (std::size_t passes = 0; most - passes > 1;) {
    const std::size_t middle = passes + (most - passes) / 2;
    (fails(middle) ? most : passes) = middle;
  }
  return most;
}

Tick narrow_ticks(Lab& lab, Trial& failed, TickList list) {
  const std::vector<Tick> ticks = failed.variation.*list;
  const auto with = [&](std::size_t first, std::size_t end) {
    Trial trial = failed;
    (trial.variation.*list).assign(ticks.data() + first, ticks.data() + end);
    return trial;
  };
  const std::size_t count =
      least_failing(ticks.size(), [&](std::size_t end) { return !lab.run(with(0, end)).agrees(); });
  const RecordedRun alone = lab.run(with(count - 1, count));
  failed = alone.agrees() ? with(0, count) : with(count - 1, count);
  // These runs have one tick a frame, and the save hook is asked again after each.
  return (failed.variation.*list).back() += alone.reply.postponed_saves;
}

}  // namespace sametick::harness
