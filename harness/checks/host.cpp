#include "base/text.hpp"
#include "checks/host_home.hpp"
#include "checks/surroundings.hpp"

namespace sametick::harness {
namespace {

struct HostTrait {
  shim::Source source;  // How to tell that the simulation asks about it.
  const char* cause;
  const char* help;
};

constexpr HostTrait kLocaleTrait{
    shim::Source::kLocale, "the simulation depends on the user's locale",
    "read and write numbers with std::from_chars and std::to_chars, or with a stream imbued with "
    "std::locale::classic(); strtod, atof, scanf, printf and strcoll follow setlocale"};
constexpr HostTrait kZoneTrait{shim::Source::kZone, "the simulation depends on the time zone",
                               "work in UTC, with gmtime and timegm instead of localtime and mktime"};
constexpr HostTrait kListingTrait{
    shim::Source::kListing, "the simulation depends on the order of a directory listing",
    "sort the names, byte by byte, before loading: each file system lists them in an order of its own"};
constexpr HostTrait kCoresTrait{
    shim::Source::kCores, "the simulation depends on the number of cores",
    "split work into pieces of a fixed size and merge them in order, so that the core count decides only who "
    "runs them"};
constexpr HostTrait kMachineTrait{
    shim::Source::kMachine, "the simulation depends on the machine's name, user or amount of memory",
    "take seeds, ids and limits from the match's settings, which every peer shares"};

struct HostChange {
  const HostTrait* trait;
  const char* varied;
  shim::Layout layout;
  void (*apply)(Surroundings& surroundings);
  bool is_second = false;  // Another value of the trait before it.
};

constexpr HostChange kHostChanges[] = {
    {&kLocaleTrait, "the user's locale was German, with a decimal comma", shim::Layout::kEarlyLocale,
     [](Surroundings& to) { to.foreign_locale = true; }},
    {&kZoneTrait, "the time zone was UTC+13:45 instead of UTC", shim::Layout::kEarlyZone,
     [](Surroundings& to) { to.time_zone = 1; }},
    {&kZoneTrait, "the time zone was UTC-10, with daylight saving time, instead of UTC", shim::Layout::kPlain,
     [](Surroundings& to) { to.time_zone = 2; }, true},
    {&kListingTrait, "directory listings came in reverse order", shim::Layout::kEarlyListing,
     [](Surroundings& to) { to.listing_order = static_cast<std::uint32_t>(shim::Order::kDescending); }},
    {&kListingTrait, "directory listings came in a scrambled order", shim::Layout::kPlain,
     [](Surroundings& to) { to.listing_order = static_cast<std::uint32_t>(shim::Order::kScrambled); }, true},
    {&kCoresTrait, "the core count was 48 instead of 4", shim::Layout::kEarlyCores,
     [](Surroundings& to) { to.cores = shim::kManyCores; }},
    {&kCoresTrait, "the core count was 1 instead of 4", shim::Layout::kEarlyOneCore,
     [](Surroundings& to) { to.cores = 1; }, true},
    {&kMachineTrait, "the machine had another name, another user and an eighth of the memory",
     shim::Layout::kEarlyMachine, [](Surroundings& to) { to.other_machine = true; }},
};

bool is_asked_about(const Lab& lab, const HostTrait& trait) {
  return baseline_calls(lab, trait.source) + baseline_early_calls(lab, trait.source) > 0;
}

Trial host_trial(const Lab& lab, const HostChange& change) {
  Surroundings surroundings = pinned_surroundings(lab, change.layout);
  change.apply(surroundings);
  return trial_in(lab, surroundings, change.varied);
}

// What the simulation was not seen to ask about shares one trial.
Trials plan_host(Lab& lab) {
  if (!why_no_shim(lab).empty()) return {{}, why_no_shim(lab)};
  Trials trials;
  Surroundings others = pinned_surroundings(lab);
  std::vector<std::string> others_varied;
  for (const HostChange& change : kHostChanges) {
    if (is_asked_about(lab, *change.trait)) {
      trials.list.emplace_back(host_trial(lab, change)).is_essential = true;
    } else if (!change.is_second) {
      change.apply(others);
      others_varied.emplace_back(change.varied);
    }
  }
  trials.summary = "locale, time zone, directory order, core count, and the machine's name, user and memory";
  if (trials.list.empty()) trials.summary += ", none of which the simulation was seen to ask for";
  const HomeOutcome home = add_home_trial(lab, trials.list);
  trials.summary += "; " + home.covered;
  // Otherwise a game that saves its settings would put another user's name or a decimal comma in the real
  // ones.
  for (Trial& trial : trials.list) {
    Surroundings& surroundings = trial.variation.surroundings;
    if (home.is_independent) surroundings.layout = surroundings.layout | shim::kWithOtherHome;
  }
  const auto& variables = lab.baseline_reply().shim.variables;
  if (!variables.empty()) {
    trials.summary +=
        "; read from the environment, and not varied: " + join({variables.begin(), variables.end()}, ", ");
  }
  if (!others_varied.empty()) trials.list.push_back(trial_in(lab, others, join(others_varied, "; ")));
  return trials;
}

void narrow_host(Lab& lab, Trial& failed, Finding& finding) {
  if (is_home_trial(failed)) return narrow_home(lab, failed, finding);
  const auto is_failed = [&failed](const HostChange& change) { return failed.varied == change.varied; };
  std::vector<Trial> parts;
  for (const HostChange& change : kHostChanges) {
    const bool was_shared = !is_failed(change) && failed.varied.find(change.varied) != std::string::npos;
    if (was_shared) parts.push_back(host_trial(lab, change));
  }
  narrow_to_first_failure(lab, failed, parts);
  for (const HostChange& change : kHostChanges) {
    if (!is_failed(change)) continue;
    finding.cause = change.trait->cause;
    finding.help = change.trait->help;
  }
}

}  // namespace

extern const Check kHostCheck;
const Check kHostCheck{
    .name = "host",
    .why = "players' machines differ in locale, time zone, file system, core count, user and settings files",
    .help =
        "parse numbers without the locale, work in UTC, sort directory listings, and split work without "
        "regard to the core count",
    .plan = plan_host,
    .had_no_effect = why_knob_was_dead,
    .narrow = narrow_host};

}  // namespace sametick::harness
