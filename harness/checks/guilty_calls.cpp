#include "checks/guilty_calls.hpp"

#include <algorithm>
#include <span>

#include "symbols/places.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kGuiltyCallersMax = 4;
constexpr int kCallerRunsMax = 24;

// The call stacks that share a function and their two innermost places. The second tells a profiler's use of
// a helper such as now_ms() from a game rule's.
struct CallSite {
  GuiltyCall call;
  std::vector<std::uint32_t> sites;
  bool is_guilty = false;
};

std::vector<CallSite> callers_in(const ShimReport& report, shim::Source source, bool early) {
  std::vector<CallSite> callers;
  for (const auto& site : report.sites) {
    if (site.source != source || site.is_early != early) continue;
    const GuiltyCall call{site.function, line_of(site, 0).value_or(SourceLocation()), line_of(site, 1)};
    auto same = std::ranges::find(callers, call, &CallSite::call);
    if (same == callers.end()) same = callers.insert(same, {call});
    same->sites.push_back(site.id);
  }
  return callers;
}

// Halves a list of callers that is known to matter, until single ones are left.
class CallerSearch {
 public:
  // The sites in the trial's own list are always varied.
  CallerSearch(Lab& lab, Trial failed) : lab_(lab), failed_(std::move(failed)) {}

  void search(std::span<CallSite> suspects) {
    if (suspects.size() > 1 && runs_ < kCallerRunsMax) {
      const auto first = suspects.first(suspects.size() / 2);
      const auto second = suspects.subspan(first.size());
      const bool first_matters = matters(first);
      if (first_matters) search(first);
      if (first_matters && (found_ >= kGuiltyCallersMax || runs_ >= kCallerRunsMax)) return;
      const bool second_matters = matters(second);
      if (second_matters) search(second);
      if (first_matters || second_matters) return;
    }
    for (CallSite& caller : suspects) caller.is_guilty = true;
    found_ += suspects.size();
    is_exact_ = is_exact_ && suspects.size() == 1;
  }

  [[nodiscard]] bool is_exact() const { return is_exact_; }

  bool matters(std::span<const CallSite> callers) {
    Trial trial = failed_;
    for (const CallSite& caller : callers) {
      for (const std::uint32_t id : caller.sites) trial.variation.surroundings.only_sites.push_back(id);
    }
    ++runs_;
    return !lab_.run(trial).agrees();
  }

 private:
  Lab& lab_;
  Trial failed_;
  int runs_ = 0;
  std::size_t found_ = 0;
  bool is_exact_ = true;
};

}  // namespace

void name_guilty_callers(Lab& lab, const Trial& failed, shim::Source source, Diagnosis& diagnosis) {
  ShimReport report = lab.run(failed, true).reply.shim;
  // A run that crashes says nothing, but the baseline made the same calls.
  if (report.sites.empty()) report = lab.run(lab.baseline_trial(), true).reply.shim;
  Trial without_these = failed;
  std::vector<std::uint32_t>& varied = without_these.variation.surroundings.only_sites;
  varied = {shim::kNoSite};
  for (const ShimReport::Site& site : report.sites) {
    if (site.source != source) varied.push_back(site.id);
  }
  CallerSearch search(lab, std::move(without_these));
  // A call made before the plan is read cannot be varied by itself.
  const bool is_elsewhere = search.matters({});
  std::vector<CallSite> callers = callers_in(report, source, is_elsewhere);
  // In a runtime, machine code without a source line is not the user's.
  const auto is_nameable = [&](const CallSite& caller) {
    return !lab.description().runtime.is_registered() || !caller.call.place.file.empty();
  };
  if (std::ranges::none_of(callers, is_nameable)) return;
  if (is_elsewhere) {
    for (CallSite& caller : callers) caller.is_guilty = true;
  } else {
    search.search(callers);
  }
  for (const CallSite& caller : callers) {
    GuiltyCall call = caller.call;
    const auto is_harmless_twin = [&](const CallSite& other) {
      return !other.is_guilty && other.call.place == call.place;
    };
    if (std::ranges::none_of(callers, is_harmless_twin)) call.called_from.reset();
    if (caller.is_guilty && is_nameable(caller) && !contains(diagnosis.calls, call))
      diagnosis.calls.push_back(std::move(call));
  }
  if (callers.size() > 1 && (is_elsewhere || !search.is_exact()))
    diagnosis.notes.push_back({Note::Kind::kCallsVariedTogether});
}

void name_readers_of(Lab& lab, const std::string& home_file, Diagnosis& diagnosis) {
  const ShimReport report = lab.run(lab.baseline_trial(), true).reply.shim;
  for (const ShimReport::Site& site : report.sites) {
    const GuiltyCall call{"open", line_of(site, 0).value_or(SourceLocation())};
    if (site.source == shim::Source::kHomeFile && site.function == home_file &&
        !contains(diagnosis.calls, call))
      diagnosis.calls.push_back(call);
  }
}

}  // namespace sametick::harness
