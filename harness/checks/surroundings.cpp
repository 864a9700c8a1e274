#include "checks/surroundings.hpp"

namespace sametick::harness {
namespace {

std::uint64_t count_of(const std::vector<std::uint64_t>& counts, shim::Source source) {
  const auto index = static_cast<std::size_t>(source);
  return index < counts.size() ? counts[index] : 0;
}

}  // namespace

Surroundings pinned_surroundings(const Lab& lab, shim::Layout layout) {
  Surroundings surroundings = lab.baseline().plan.variation.surroundings;
  surroundings.layout = static_cast<std::uint32_t>(layout);
  return surroundings;
}

Trial trial_in(const Lab& lab, const Surroundings& surroundings) {
  Trial trial = lab.baseline_trial();
  trial.variation.surroundings = surroundings;
  return trial;
}

Trial reused_block_trial(const Lab& lab) {
  Surroundings reused = pinned_surroundings(lab);
  reused.reuse_at_once = true;
  return trial_in(lab, reused);
}

const std::string& why_no_shim(const Lab& lab) { return lab.baseline().reply.shim.unavailable; }

std::string why_setting_had_no_effect(const Lab&, const Trial&, const Reply& reply) {
  return reply.shim.unavailable.empty() ? reply.shim.ineffective : reply.shim.unavailable;
}

std::uint64_t baseline_calls(const Lab& lab, shim::Source source) {
  return count_of(lab.baseline().reply.shim.calls, source);
}

std::uint64_t baseline_early_calls(const Lab& lab, shim::Source source) {
  return count_of(lab.baseline().reply.shim.early_calls, source);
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

}  // namespace sametick::harness
