#include "checks/surroundings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "checks/trials.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kGuiltyCallersMax = 4;
constexpr int kCallerRunsMax = 24;

// The call stacks that share a function and their two innermost lines. The second tells a profiler's use of
// a helper such as now_ms() from a game rule's.
struct CallSite {
  std::string function;
  std::string line;
  std::string outer_line;
  std::vector<std::uint32_t> sites;
  bool is_guilty = false;
};

std::vector<CallSite> callers_in(const ShimReport& report, shim::Source source, bool early) {
  std::vector<CallSite> callers;
  for (const auto& site : report.sites) {
    if (site.source != source || site.is_early != early) continue;
    const CallSite key{site.function, site.places.size() > 0 ? site.places[0] : "an unknown place",
                       site.places.size() > 1 ? site.places[1] : ""};
    auto same = std::find_if(callers.begin(), callers.end(), [&key](const CallSite& other) {
      return other.function == key.function && other.line == key.line && other.outer_line == key.outer_line;
    });
    if (same == callers.end()) same = callers.insert(same, key);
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

std::string caller_in_words(const CallSite& caller, const std::vector<CallSite>& all) {
  const bool line_is_shared = std::any_of(all.begin(), all.end(), [&caller](const CallSite& other) {
    return !other.is_guilty && other.line == caller.line;
  });
  const std::string words = fmt::format("{} at {}", caller.function, caller.line);
  return line_is_shared && !caller.outer_line.empty() ? words + ", called from " + caller.outer_line : words;
}

std::uint64_t count_of(const std::vector<std::uint64_t>& counts, shim::Source source) {
  const auto index = static_cast<std::size_t>(source);
  return index < counts.size() ? counts[index] : 0;
}

}  // namespace

Surroundings pinned_surroundings(const Lab& lab, shim::Layout layout) {
  Surroundings surroundings = lab.baseline().surroundings;
  surroundings.layout = static_cast<std::uint32_t>(layout);
  return surroundings;
}

Trial trial_in(const Lab& lab, const Surroundings& surroundings, std::string varied) {
  Trial trial = trial_from_baseline(lab, std::move(varied));
  trial.variation.surroundings = surroundings;
  return trial;
}

Trial reused_block_trial(const Lab& lab) {
  Surroundings reused = pinned_surroundings(lab);
  reused.reuse_at_once = true;
  return trial_in(lab, reused, "the address of a freed block was given out again at once");
}

const std::string& why_no_shim(const Lab& lab) { return lab.baseline_reply().shim.unavailable; }

std::string why_knob_was_dead(const Lab&, const Trial&, const Reply& reply) {
  return reply.shim.unavailable.empty() ? reply.shim.ineffective : reply.shim.unavailable;
}

std::uint64_t baseline_calls(const Lab& lab, shim::Source source) {
  return count_of(lab.baseline_reply().shim.calls, source);
}

std::uint64_t baseline_early_calls(const Lab& lab, shim::Source source) {
  return count_of(lab.baseline_reply().shim.early_calls, source);
}

bool saw_no_inexact_maths(const ShimReport& report) {
  return report.unavailable.empty() && count_of(report.calls, shim::Source::kLibm) == 0 &&
         count_of(report.early_calls, shim::Source::kLibm) == 0;
}

int narrow_to_first_failure(Lab& lab, Trial& failed, const std::vector<Trial>& parts) {
  for (std::size_t index = 0; index < parts.size(); ++index) {
    if (lab.run(parts[index]).agrees()) continue;
    failed = parts[index];
    return static_cast<int>(index);
  }
  return -1;
}

void name_guilty_callers(Lab& lab, const Trial& failed, shim::Source source, Finding& finding) {
  // A call made before the plan is read cannot be varied by itself.
  const bool early = failed.variation.surroundings.layout != 0;
  std::vector<CallSite> callers = callers_in(lab.run(failed, true).reply.shim, source, early);
  if (callers.empty()) {  // A run that crashes says nothing, but the baseline made the same calls.
    const Trial baseline = trial_in(lab, pinned_surroundings(lab), "");
    callers = callers_in(lab.run(baseline, true).reply.shim, source, early);
  }
  if (callers.empty()) return;

  CallerSearch search(lab, failed);
  if (early) {
    for (CallSite& caller : callers) caller.is_guilty = true;
  } else {
    search.search(callers);
  }
  for (const CallSite& caller : callers) {
    const std::string words = caller_in_words(caller, callers);
    if (caller.is_guilty && !contains(finding.callers, words)) finding.callers.push_back(words);
  }
  if (finding.callers.size() > 1 && (early || !search.is_exact())) {
    finding.notes.emplace_back(
        "some of these calls were only varied together, so not all of them need matter");
  }
  if (finding.callers.size() > 2 * kGuiltyCallersMax) {
    finding.notes.push_back(counted(finding.callers.size() - 2 * kGuiltyCallersMax, "more call") +
                            " not shown");
    finding.callers.resize(2 * kGuiltyCallersMax);
  }
  if (finding.callers.front().find("+0x") != std::string::npos) {
    finding.notes.emplace_back("to see source lines, build with -g and install addr2line (binutils)");
  }
}

}  // namespace sametick::harness
