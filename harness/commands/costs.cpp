#include "commands/costs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace sametick::harness {
namespace {

// Reading the clock blurs every time by about so much.
constexpr double kClockBlurNs = 10;

void keep_fastest(std::vector<std::uint64_t>& from, std::vector<std::uint64_t>& fastest) {
  fastest.resize(std::max(fastest.size(), from.size()));
  for (std::size_t tick = 0; tick < from.size(); ++tick) {
    if (from[tick] != 0 && (fastest[tick] == 0 || from[tick] < fastest[tick])) fastest[tick] = from[tick];
  }
  from.clear();
}

double total(const std::vector<std::uint64_t>& times) {
  return std::accumulate(times.begin(), times.end(), 0.0,
                         [](double sum, std::uint64_t time) { return sum + static_cast<double>(time); });
}

double percent_above(double value, double base) { return 100 * (value / base - 1); }

}  // namespace

void Cost::add(Tick tick, std::uint64_t length_ns) {
  if (tick >= run_ns_.size()) run_ns_.resize(tick + 1);
  run_ns_[tick] += std::max<std::uint64_t>(length_ns, 1);
}

void Cost::end_run() { keep_fastest(run_ns_, group_ns_); }

void Cost::end_group() {
  if (group_ns_.empty()) return;
  group_totals_ns_.push_back(total(group_ns_));
  keep_fastest(group_ns_, fastest_ns_);
}

std::optional<Timing> Cost::timing() const {
  std::vector<std::uint64_t> sorted = fastest_ns_;
  std::erase(sorted, 0);
  if (sorted.empty()) return std::nullopt;
  std::sort(sorted.begin(), sorted.end());
  const auto percentile = [&](std::size_t share) { return sorted[(sorted.size() * share + 99) / 100 - 1]; };
  const auto worst = std::max_element(fastest_ns_.begin(), fastest_ns_.end());
  const auto [least, most] = std::minmax_element(group_totals_ns_.begin(), group_totals_ns_.end());
  return Timing{.p50_ns = percentile(50),
                .p99_ns = percentile(99),
                .max_ns = *worst,
                .worst_tick = static_cast<Tick>(worst - fastest_ns_.begin()),
                .noise_percent = percent_above(*most, *least)};
}

std::optional<CostChange> Cost::change_from(const Cost& other) const {
  const std::size_t groups = std::min(group_totals_ns_.size(), other.group_totals_ns_.size());
  if (groups == 0) return std::nullopt;
  const double base_ns = total(other.fastest_ns_);
  const auto ticks = std::count_if(other.fastest_ns_.begin(), other.fastest_ns_.end(),
                                   [](std::uint64_t time) { return time != 0; });
  const double ratio = total(fastest_ns_) / base_ns;
  CostChange change{.percent = percent_above(ratio, 1),
                    .noise_percent = 100 * kClockBlurNs * static_cast<double>(ticks) / base_ns};
  for (std::size_t group = 0; group < groups; ++group) {
    const double seen = group_totals_ns_[group] / other.group_totals_ns_[group];
    change.noise_percent =
        std::max({change.noise_percent, percent_above(seen, ratio), percent_above(ratio, seen)});
  }
  return change;
}

bool exceeds(const CostChange& change, double limit_percent) {
  return change.percent > limit_percent && change.percent > change.noise_percent;
}

std::vector<std::string> notes_on_noise(const std::vector<CostChange>& changes, double limit_percent) {
  constexpr const char* kAdvice = "use a quieter machine, or more --repetitions";
  std::vector<std::string> notes;
  for (const CostChange& change : changes) {
    // A quick system is always noisy, which is worth saying only if it seems slower too.
    if (change.name.empty() && change.noise_percent > limit_percent) {
      notes.push_back(fmt::format(
          "the noise is above --max-regression, so a slowdown of that size could pass unseen; {}", kAdvice));
    } else if (change.percent > limit_percent && !exceeds(change, limit_percent)) {
      notes.push_back(
          fmt::format("{} seemed slower by {:.1f}%, but its noise is {:.1f}%, so that does not count; {}",
                      change.name, change.percent, change.noise_percent, kAdvice));
    }
  }
  return notes;
}

}  // namespace sametick::harness
