#include "base/text.hpp"
#include "checks/guilty_calls.hpp"
#include "checks/host_home.hpp"
#include "checks/runtime_trials.hpp"
#include "checks/surroundings.hpp"

namespace sametick::harness {
namespace {

struct HostTrait {
  shim::Source source;  // How to tell that the simulation asks about it.
  Cause::Kind cause;
};

constexpr HostTrait kLocaleTrait{shim::Source::kLocale, Cause::Kind::kLocale};
constexpr HostTrait kZoneTrait{shim::Source::kZone, Cause::Kind::kTimeZone};
constexpr HostTrait kListingTrait{shim::Source::kListing, Cause::Kind::kListingOrder};
constexpr HostTrait kCoresTrait{shim::Source::kCores, Cause::Kind::kCoreCount};
constexpr HostTrait kMachineTrait{shim::Source::kMachine, Cause::Kind::kMachine};

struct HostChange {
  const HostTrait* trait;
  shim::Layout layout;
  void (*apply)(Surroundings& surroundings);
  bool is_second = false;  // Another value of the trait before it.
};

constexpr HostChange kHostChanges[] = {
    {&kLocaleTrait, shim::Layout::kEarlyLocale, [](Surroundings& to) { to.foreign_locale = true; }},
    {&kZoneTrait, shim::Layout::kEarlyZone, [](Surroundings& to) { to.time_zone = 1; }},
    {&kZoneTrait, shim::Layout::kPlain, [](Surroundings& to) { to.time_zone = 2; }, true},
    {&kListingTrait, shim::Layout::kEarlyListing,
     [](Surroundings& to) { to.listing_order = static_cast<std::uint32_t>(shim::Order::kDescending); }},
    {&kListingTrait, shim::Layout::kPlain,
     [](Surroundings& to) { to.listing_order = static_cast<std::uint32_t>(shim::Order::kScrambled); }, true},
    {&kCoresTrait, shim::Layout::kEarlyCores, [](Surroundings& to) { to.cores = shim::kManyCores; }},
    {&kCoresTrait, shim::Layout::kEarlyOneCore, [](Surroundings& to) { to.cores = 1; }, true},
    {&kMachineTrait, shim::Layout::kEarlyMachine, [](Surroundings& to) { to.other_machine = true; }},
};

bool is_asked_about(const Lab& lab, const HostTrait& trait) {
  return baseline_calls(lab, trait.source) + baseline_early_calls(lab, trait.source) > 0;
}

Trial host_trial(const Lab& lab, const HostChange& change) {
  Surroundings surroundings = pinned_surroundings(lab, change.layout);
  change.apply(surroundings);
  return trial_in(lab, surroundings);
}

// What the simulation was not seen to ask about shares one trial.
Trials plan_host(Lab& lab) {
  if (!why_no_shim(lab).empty()) return {{}, why_no_shim(lab)};
  Trials trials;
  Surroundings others = pinned_surroundings(lab);

  for (const HostChange& change : kHostChanges) {
    if (is_asked_about(lab, *change.trait)) {
      trials.list.emplace_back(host_trial(lab, change)).is_essential = true;
    } else if (!change.is_second) {
      change.apply(others);
    }
  }
  trials.summary = "locale, time zone, directory order, core count, and the machine's name, user and memory";
  if (trials.list.empty()) trials.summary += ", none of which the simulation was seen to ask for";
  for (Trial& trial : factor_trials(lab, CheckId::kHost, 1)) trials.list.push_back(std::move(trial));
  const HomeOutcome home = add_home_trial(lab, trials.list);
  trials.summary += "; " + home.covered;
  // Otherwise a game that saves its settings would put another user's name or a decimal comma in the real
  // ones.
  for (Trial& trial : trials.list) {
    Surroundings& surroundings = trial.variation.surroundings;
    if (home.is_independent) surroundings.layout = surroundings.layout | shim::kWithOtherHome;
  }
  const auto& variables = lab.baseline().reply.shim.variables;
  if (!variables.empty()) {
    trials.summary +=
        "; read from the environment, and not varied: " + join({variables.begin(), variables.end()}, ", ");
  }
  if (others != pinned_surroundings(lab)) trials.list.push_back(trial_in(lab, others));
  return trials;
}

std::vector<const HostChange*> changes_in(const Trial& trial) {
  std::vector<const HostChange*> changes;
  for (const HostChange& change : kHostChanges) {
    Surroundings changed = trial.variation.surroundings;
    change.apply(changed);
    if (changed == trial.variation.surroundings) changes.push_back(&change);
  }
  return changes;
}

void narrow_host(Lab& lab, Trial& failed, Diagnosis& diagnosis) {
  if (!failed.variation.surroundings.runtime_factor.empty()) return;
  if (is_home_trial(failed)) return narrow_home(lab, failed, diagnosis);
  const std::vector<const HostChange*> changes = changes_in(failed);
  SAMETICK_ASSERT(!changes.empty());
  std::vector<Trial> parts;
  parts.reserve(changes.size());
  for (const HostChange* change : changes) parts.push_back(host_trial(lab, *change));
  const int guilty = changes.size() == 1 ? 0 : narrow_to_first_failure(lab, failed, parts);
  if (guilty < 0) return;
  const HostTrait& trait = *changes[static_cast<std::size_t>(guilty)]->trait;
  diagnosis.cause.kind = trait.cause;
  if (&trait == &kLocaleTrait) name_guilty_callers(lab, failed, shim::Source::kLocaleUse, diagnosis);
  name_guilty_callers(lab, failed, trait.source, diagnosis);
}

}  // namespace

extern const Check kHostCheck = {.id = CheckId::kHost,
                                 .plan = plan_host,
                                 .had_no_effect = why_setting_had_no_effect,
                                 .narrow = narrow_host};

}  // namespace sametick::harness
