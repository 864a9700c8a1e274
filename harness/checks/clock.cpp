#include "base/text.hpp"
#include "checks/guilty_calls.hpp"
#include "checks/surroundings.hpp"

namespace sametick::harness {
namespace {

// From the pinned noon of a Wednesday in June, these change every part of a date, down to the nanosecond.
constexpr std::uint64_t kToChristmasNightNs = 111584851ULL * shim::kNsPerSecond + 618'033'989;
constexpr std::uint64_t kToAprilMorningNs = 214589294ULL * shim::kNsPerSecond + 271'827'182;
constexpr std::uint64_t kToOctoberEveningNs = 43745417ULL * shim::kNsPerSecond + 141'421'356;

Trial clock_trial(const Lab& lab, std::uint64_t offset_ns, std::uint32_t rate, std::uint64_t tick_ns) {
  Surroundings surroundings = pinned_surroundings(lab);
  surroundings.clock_offset_ns = offset_ns;
  surroundings.clock_rate = rate;
  surroundings.tick_ns = tick_ns;
  return trial_in(lab, surroundings);
}

// A game may give up when a wait of its own times out, and that is no desync. So a clock that makes waits
// time out counts only if the state differs. Returns whether the game could run on that clock.
bool try_harsh_clock(Lab& lab, const Trial& trial, Trials& trials) {
  const RecordedRun run = lab.run_quickly(trial);
  if (run.diverged) trials.list.push_back(trial);
  return run.diverged || !run.failure;
}

// Returns what was tried, in words.
std::string add_other_speeds(Lab& lab, Trials& trials) {
  std::vector<std::string> tried = {"on other dates"};
  if (!lab.options().launcher.program) tried.emplace_back("with slow ticks");
  std::string given_up;
  const Trial fast = clock_trial(lab, 0, shim::kStallingClockRate, 0);
  if (try_harsh_clock(lab, fast, trials)) {
    tried.emplace_back("with a fast clock");
  } else {
    const bool has_run = try_harsh_clock(lab, clock_trial(lab, 0, 20, 0), trials);
    if (has_run) tried.emplace_back("with a clock 20 times as fast");
    given_up =
        has_run ? "; the simulation gives up on a faster one" : "; the simulation gives up on a fast clock";
  }
  trials.list.push_back(clock_trial(lab, kToAprilMorningNs, 0, 1'370'137'013));
  // A span that is timed only once may meet no stall above, and a long one may not end.
  try_harsh_clock(lab, clock_trial(lab, 0, 100'000, 0), trials);
  try_harsh_clock(lab, clock_trial(lab, kToOctoberEveningNs, 0, 59'137'013'701), trials);
  return in_words(tried) + given_up;
}

Trials plan_clock(Lab& lab) {
  if (!why_no_shim(lab).empty()) return {{}, why_no_shim(lab)};
  const std::uint64_t readings = baseline_calls(lab, shim::Source::kClock);
  const std::uint64_t early = baseline_early_calls(lab, shim::Source::kClock);
  Trials trials{{clock_trial(lab, kToChristmasNightNs, 0, 0)}, "no reading of the clock was seen"};
  if (readings > 0) trials.summary = counted(readings, "reading") + ", " + add_other_speeds(lab, trials);
  if (early > 0) {
    trials.list.push_back(trial_in(lab, pinned_surroundings(lab, shim::Layout::kEarlyClock)));
    trials.summary = (readings > 0 ? trials.summary + "; " : "") + counted(early, "reading") + " at start-up";
  }
  return trials;
}

void narrow_clock(Lab& lab, Trial& failed, Diagnosis& diagnosis) {
  diagnosis.cause.kind =
      failed.variation.surroundings.clock_rate > 1 ? Cause::Kind::kElapsedTime : Cause::Kind::kClockReading;
  name_guilty_callers(lab, failed, shim::Source::kClock, diagnosis);
}

}  // namespace

extern const Check kClockCheck = {.id = CheckId::kClock,
                                  .plan = plan_clock,
                                  .had_no_effect = why_setting_had_no_effect,
                                  .narrow = narrow_clock};

}  // namespace sametick::harness
