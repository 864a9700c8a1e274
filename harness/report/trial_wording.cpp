// What each check's trials vary, in words.
#include <fmt/format.h>

#include <cstdlib>

#include "base/error.hpp"
#include "report/wording.hpp"
#include "scenario/literal.hpp"

namespace sametick::harness {
namespace {

using shim::Layout;
using shim::Order;

constexpr const char* kReusedBlock = "the address of a freed block was given out again at once";

Layout layout_of(const Surroundings& surroundings) { return static_cast<Layout>(surroundings.layout); }

std::string saved_at(const std::vector<Tick>& ticks) {
  SAMETICK_ASSERT(!ticks.empty());
  return fmt::format("saved at {}tick {}", ticks.size() > 1 ? "several ticks up to " : "", ticks.back());
}

std::string showing(const Trial& trial) {
  if (trial.shows_twice) return "the state was shown twice after each tick";
  if (trial.shows_only_last_tick) return "the state was shown only once, at the end";
  return fmt::format("the state was shown only on every {}th tick", trial.show_interval);
}

std::string threading(const Trial& trial) {
  const Variation& variation = trial.variation;
  if (variation.workers <= 1) return "jobs ran in another order, on one thread";
  const bool reorders = variation.job_order_seed != 0 && !trial.has_no_jobs;
  return fmt::format("{} workers instead of 1{}", variation.workers,
                     reorders ? ", with jobs in another order" : "");
}

std::string other_match_in_words(const OtherMatch& other) {
  std::vector<std::string> parts;
  if (other.seed) parts.push_back(fmt::format("seed {}", *other.seed));
  for (const auto& [name, value] : other.params) parts.push_back(name + " = " + literal_text(value));
  return in_words(parts);
}

std::string restoring(const Trial& trial) {
  if (const OtherMatch& other = trial.variation.set_up_for; trial.start && other.differs())
    return saved_at({trial.start->tick}) + ", and loaded in a process that was set up with " +
           other_match_in_words(other);
  if (trial.start && trial.start_follows_loads)
    return fmt::format("saved and loaded at several ticks up to tick {}", trial.start->tick);
  if (trial.start) return saved_at({trial.start->tick}) + ", and loaded in a fresh process";
  if (!trial.variation.save_ticks.empty())
    return saved_at(trial.variation.save_ticks) + ", and ran on without loading";
  return saved_at(trial.variation.reload_ticks) + ", and loaded in a fresh instance";
}

std::string fill_in_words(std::uint32_t fill) {
  if (fill == shim::kVaryingFill) return "large numbers";
  return fill == shim::fill_of(0) ? "zeros" : fmt::format("0x{:02X} bytes", fill & 0xFF);
}

std::string filling(const Surroundings& with) {
  if (with.reuse_at_once) return kReusedBlock;
  if (with.fresh_fill != 0 && with.stack_fill != 0) {
    return fmt::format("new heap blocks and the unused stack held {}, and freed blocks {}",
                       fill_in_words(with.fresh_fill), fill_in_words(with.freed_fill));
  }
  if (with.freed_fill != 0)
    return "heap blocks were overwritten with " + fill_in_words(with.freed_fill) + " as they were freed";
  return fmt::format("{} held {} instead of zeros",
                     with.fresh_fill != 0 ? "new heap blocks" : "the unused stack",
                     fill_in_words(with.fresh_fill | with.stack_fill));
}

std::string placing(const Surroundings& with) {
  if (with.reuse_at_once) return kReusedBlock;
  std::vector<std::string> parts;
  const auto order = static_cast<Order>(with.heap_order);
  if (order == Order::kDescending) parts.emplace_back("heap blocks lay in the opposite order");
  if (order == Order::kScrambled) parts.emplace_back("heap blocks lay in a scrambled order");
  if (layout_of(with) == Layout::kMoved)
    parts.emplace_back("the stack, and blocks allocated before main, lay elsewhere");
  if (layout_of(with) == Layout::kRandom)
    parts.emplace_back("the system chose where stack, statics and code lay");
  return join(parts, ", and ");
}

std::string timing(const Surroundings& with) {
  if (layout_of(with) == Layout::kEarlyClock)
    return "the clock showed an earlier time as the program started";
  if (with.clock_rate > shim::kStallingClockRate)
    return "0.1 s or more passed with each reading of the clock";
  if (with.clock_rate > 1) {
    return fmt::format("the clock ran {} times as fast{}", with.clock_rate,
                       with.clock_rate == shim::kStallingClockRate ? ", with stalls" : "");
  }
  if (with.tick_ns == 0) return "the clock showed another date and time";
  const double seconds = static_cast<double>(with.tick_ns) / 1e9;
  return fmt::format("the clock showed another date, and {:.{}f} s passed between ticks", seconds,
                     seconds < 10 ? 2 : 0);
}

std::string hosting(const Trial& trial) {
  const Surroundings& with = trial.variation.surroundings;
  if (with.alter_home_files) return "the text files in the home folder held other numbers";
  if (!trial.missing_home_file.empty())
    return "the home folder was another, without " + trial.missing_home_file;
  if (layout_of(with) == Layout::kOtherHome) return "the home folder was another, and empty";
  std::vector<std::string> parts;
  if (with.foreign_locale) parts.emplace_back("the user's locale was German, with a decimal comma");
  if (with.time_zone == 1) parts.emplace_back("the time zone was UTC+13:45 instead of UTC");
  if (with.time_zone == 2)
    parts.emplace_back("the time zone was UTC-10, with daylight saving time, instead of UTC");
  const auto order = static_cast<Order>(with.listing_order);
  if (order == Order::kDescending) parts.emplace_back("directory listings came in reverse order");
  if (order == Order::kScrambled) parts.emplace_back("directory listings came in a scrambled order");
  if (with.cores != 0) parts.push_back(fmt::format("the core count was {} instead of 4", with.cores));
  if (with.other_machine)
    parts.emplace_back("the machine had another name, another user and an eighth of the memory");
  return join(parts, "; ");
}

std::string computing(const Surroundings& with) {
  const bool is_early = layout_of(with) == Layout::kEarlyLibm;
  return fmt::format("the maths library's inexact results were off by {} ULP{}{}",
                     is_early ? shim::kStrongUlps : std::abs(with.libm_ulps),
                     with.libm_coarse ? " of a float" : "", is_early ? " as the program started" : "");
}

}  // namespace

std::string trial_in_words(CheckId check, const Trial& trial, const std::vector<Phase>& phases) {
  const Variation& variation = trial.variation;
  const Surroundings& with = variation.surroundings;
  if (!with.runtime_factor.empty()) return fmt::format("the runtime's `{}`", with.runtime_factor);
  switch (check) {
    case CheckId::kShow:
      return showing(trial);
    case CheckId::kRepeat:
      return variation.pinned ? "only the data that the engine marked as changed was hashed, as in `record` "
                                "and the flight recorder"
                              : "nothing: an ordinary run, with the real clock, memory and randomness";
    case CheckId::kOrder:
      if (!trial.swapped_phases) return "unordered systems ran in the opposite order";
      return fmt::format("{} ran before {}", phases.at(trial.swapped_phases->second).name,
                         phases.at(trial.swapped_phases->first).name);
    case CheckId::kPacing:
      return fmt::format("frames came at {} Hz with jitter and stalls, not one for each tick",
                         variation.frame_rate);
    case CheckId::kThreads:
      return threading(trial);
    case CheckId::kPresentation:
      return fmt::format("each frame was presented, for player {}{}", variation.presented_player - 1,
                         variation.frame_rate > 0 ? fmt::format(", at {} Hz", variation.frame_rate) : "");
    case CheckId::kRestore:
      return restoring(trial);
    case CheckId::kRollback:
      return fmt::format("{}, ran {} ticks ahead (all but the first on wrong inputs), and loaded",
                         saved_at(variation.rollback_ticks), variation.rollback_depth);
    case CheckId::kReuse:
      return fmt::format("the process had already run a match with seed {}, and abandoned it at tick {}",
                         variation.abandoned_seed, variation.abandoned_ticks);
    case CheckId::kMemory:
      return filling(with);
    case CheckId::kAddress:
      return placing(with);
    case CheckId::kClock:
      return timing(with);
    case CheckId::kEntropy:
      return fmt::format("the system's random source gave other numbers{}",
                         with.layout != 0 ? " as the program started" : "");
    case CheckId::kHost:
      return hosting(trial);
    case CheckId::kLibm:
      return computing(with);
    case CheckId::kFpenv:
      if (with.flip_flush_to_zero) return "each frame began with flush-to-zero switched";
      return fmt::format("each frame began with rounding set to {}",
                         with.rounding == Surroundings::Rounding::kUpward ? "upward" : "downward");
    case CheckId::kBuild:
      return fmt::format("the build, which was `{}`", shell_line(trial.command));
    case CheckId::kExpect:
    case CheckId::kSchedule:
    case CheckId::kGolden:
    case CheckId::kActivity:
      break;  // These make no trials.
  }
  return {};
}

}  // namespace sametick::harness
