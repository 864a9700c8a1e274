#include "checks/runtime_trials.hpp"

#include <algorithm>

#include "checks/causes.hpp"
#include "checks/surroundings.hpp"
#include "symbols/runtimes.hpp"

namespace sametick::harness {
namespace {

// One draw may fall as in the baseline by chance.
constexpr std::uint32_t kValuesToNarrowWith = 6;

Trial trial_started_with(const Lab& lab, std::uint32_t layout) {
  return trial_in(lab, pinned_surroundings(lab, shim::Layout{layout}));
}

}  // namespace

std::vector<Trial> factor_trials(const Lab& lab, CheckId check, std::uint32_t values) {
  std::vector<Trial> trials;
  for (std::uint32_t value = 1; value <= values; ++value) {
    for (const Topic& topic : lab.description().runtime.topics) {
      if (topic.check != check_name(check)) continue;
      Surroundings& surroundings = trials.emplace_back(lab.baseline_trial()).variation.surroundings;
      surroundings.runtime_factor = topic.name;
      surroundings.runtime_value = value;
    }
  }
  return trials;
}

std::vector<Trial> early_entropy_trials(const Lab& lab, std::uint32_t wanted) {
  std::vector<Trial> trials{trial_in(lab, pinned_surroundings(lab, shim::Layout::kEarlyEntropy))};
  if (!lab.description().runtime.seeds_hashes) return trials;
  for (std::uint32_t stream = 1; stream < std::min(wanted, shim::kEarlyStreams); ++stream)
    trials.push_back(trial_started_with(lab, shim::kFirstEarlyStream + stream));
  return trials;
}

bool narrow_to_runtime_entropy(Lab& lab, Trial& failed) {
  const std::uint32_t layout = failed.variation.surroundings.layout;
  // A generator that was seeded at start-up cannot be what a later draw changed.
  if (layout == 0) return false;
  std::vector<Trial> parts = factor_trials(lab, CheckId::kEntropy, kValuesToNarrowWith);
  if (lab.description().runtime.has_hash_seed_variable) {
    const std::uint32_t stream = shim::is_early_stream(layout) ? layout - shim::kFirstEarlyStream : 0;
    parts.insert(parts.begin(), trial_started_with(lab, shim::kFirstHashSeed + stream));
  }
  return narrow_to_first_failure(lab, failed, parts) >= 0;
}

std::optional<CheckResult> blame_runtime_addresses(Lab& lab) {
  if (!lab.description().runtime.is_registered()) return std::nullopt;
  std::vector<Trial> trials = factor_trials(lab, CheckId::kAddress, 2);
  trials.push_back(lab.baseline_trial());
  trials.back().variation.surroundings.heap_order = static_cast<std::uint32_t>(shim::Order::kScrambled);
  CheckResult result{.id = CheckId::kAddress, .status = Status::kFail};
  for (const Trial& trial : trials) {
    Plan plan = lab.plan_for(trial);
    plan.recording = lab.baseline().plan.recording;
    lab.expect_baseline(plan);
    const RecordedRun run = execute(lab.source_for(trial), std::move(plan), lab.scratch().new_path());
    ++result.runs;
    if (!run.diverged) continue;
    result.finding = {
        .name_a = "baseline", .name_b = "varied", .diagnosis = {trial, {Cause::Kind::kHeapAddresses}}};
    lab.explain_divergence(run, result.finding);
    return result;
  }
  return std::nullopt;
}

void explain_runtimes_use_of_clock(const Runtime& runtime, std::vector<CheckResult>& checks) {
  const auto failure_of = [&](CheckId id) {
    const auto check = std::ranges::find(checks, id, &CheckResult::id);
    return check != checks.end() && check->finding.diagnosis.trial ? &*check : nullptr;
  };
  CheckResult* clock = failure_of(CheckId::kClock);
  if (!runtime.is_registered() || clock == nullptr) return;
  const auto is_alike = [&](const CheckResult* other) {
    return other != nullptr && is_same_fault(clock->finding, other->finding);
  };
  // .NET mixes the time at which it started into its hash seed, and into each new generator's.
  const bool is_early = clock->finding.diagnosis.trial->variation.surroundings.layout != 0;
  if (is_early && runtime.seeds_hashes && !runtime.has_hash_seed_variable &&
      is_alike(failure_of(CheckId::kEntropy))) {
    clock->explained_by = CheckId::kEntropy;
    return;
  }
  // With another locale, a runtime reads the pinned clock a few times more, and that moves it.
  if (CheckResult* host = failure_of(CheckId::kHost); is_alike(host)) host->explained_by = CheckId::kClock;
}

std::string own_maths_in(const RecordedRun& run) {
  std::vector<std::string> paths;
  paths.reserve(run.reply.modules.size() + 1);
  for (const auto& [path, build_id] : run.reply.modules) paths.push_back(path);
  if (run.reply.preloadable) paths.push_back(run.reply.preloadable->program);
  // An unmodified program reports no modules, and names its interpreter as a shell would.
  const std::string& program = run.source.launcher.command.at(0);
  paths.push_back(program.find('/') == std::string::npos ? "/usr/bin/" + program : program);
  std::vector<std::string> names;
  for (const std::string& path : paths) {
    const std::string name = own_maths_of(path);
    if (!name.empty() && !contains(names, name)) names.push_back(name);
  }
  return in_words(names);
}

}  // namespace sametick::harness
