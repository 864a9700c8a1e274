#include "checks/guilty_calls.hpp"

#include <algorithm>
#include <span>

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

std::optional<SourceLocation> frame_of(const ShimReport::Site& site, std::size_t depth) {
  if (depth >= site.locations.size()) return std::nullopt;
  SourceLocation location = site.locations[depth];
  if (location.line > 0) location.offset = 0;  // A compiler may make several calls of one line.
  return location;
}

std::vector<CallSite> callers_in(const ShimReport& report, shim::Source source, bool early) {
  std::vector<CallSite> callers;
  for (const auto& site : report.sites) {
    if (site.source != source || site.is_early != early) continue;
    const GuiltyCall call{site.function, frame_of(site, 0).value_or(SourceLocation()), frame_of(site, 1)};
    auto same = std::ranges::find(callers, call, &CallSite::call);
    if (same == callers.end()) same = callers.insert(same, {call});
    same->sites.push_back(site.id);
  }
  return callers;
}

// Halves a list of callers that is known to matter, until single ones are left.
class CallerSearch {
 public:
  CallerSearch(Lab& lab, const Trial& failed) : lab_(lab), failed_(failed) {}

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

 private:
  bool matters(std::span<const CallSite> callers) {
    Trial trial = failed_;
    for (const CallSite& caller : callers) {
      for (const std::uint32_t id : caller.sites) trial.variation.surroundings.only_sites.push_back(id);
    }
    ++runs_;
    return lab_.run(trial).diverged.has_value();
  }

  Lab& lab_;
  const Trial& failed_;
  int runs_ = 0;
  std::size_t found_ = 0;
  bool is_exact_ = true;
};

}  // namespace

void name_guilty_callers(Lab& lab, const Trial& failed, shim::Source source, Diagnosis& diagnosis) {
  // A call made before the plan is read cannot be varied by itself.
  const bool early = failed.variation.surroundings.layout != 0;
  std::vector<CallSite> callers = callers_in(lab.run(failed, true).reply.shim, source, early);
  // A run that crashes says nothing, but the baseline made the same calls.
  if (callers.empty()) callers = callers_in(lab.run(lab.baseline_trial(), true).reply.shim, source, early);
  if (callers.empty()) return;

  CallerSearch search(lab, failed);
  if (early) {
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
    if (caller.is_guilty && !contains(diagnosis.calls, call)) diagnosis.calls.push_back(std::move(call));
  }
  if (diagnosis.calls.size() > 1 && (early || !search.is_exact()))
    diagnosis.notes.push_back({Note::Kind::kCallsVariedTogether});
}

}  // namespace sametick::harness
