#include <fmt/format.h>

#include "base/text.hpp"
#include "checks/guilty_calls.hpp"
#include "checks/runtime_trials.hpp"
#include "checks/surroundings.hpp"

namespace sametick::harness {
namespace {

using shim::kStrongUlps;

Trial libm_trial(const Lab& lab, int ulps) {
  Surroundings surroundings = pinned_surroundings(lab);
  surroundings.libm_ulps = ulps;
  return trial_in(lab, surroundings);
}

// `float x = cos(angle)` in C hides a double's last bits, until a result lies halfway between two floats.
Trial coarse_libm_trial(const Lab& lab) {
  Trial trial = libm_trial(lab, kStrongUlps);
  trial.variation.surroundings.libm_coarse = true;

  return trial;
}

std::string cannot_vary(const std::string& own_maths) {
  return "the maths functions inside " + own_maths + " cannot be varied";
}

Trials plan_libm(Lab& lab) {
  if (!why_no_shim(lab).empty()) return {{}, why_no_shim(lab)};
  const std::string own_maths = own_maths_in(lab.baseline());
  if (saw_no_inexact_maths(lab.baseline().reply.shim)) {
    return {{},
            own_maths.empty() ? "no call of an inexact function of the system's maths library was seen; one "
                                "that a language compiles into the program would not be"
                              : cannot_vary(own_maths)};
  }
  const std::uint64_t calls = baseline_calls(lab, shim::Source::kLibm);
  const std::uint64_t early = baseline_early_calls(lab, shim::Source::kLibm);
  Trials trials{{libm_trial(lab, kStrongUlps)}};
  trials.list.front().is_essential =
      true;  // The trial at start-up cannot test whether its setting took effect.
  if (calls > 0) {
    trials.list.push_back(libm_trial(lab, -kStrongUlps));
    trials.list.push_back(coarse_libm_trial(lab));
    trials.summary = fmt::format("{}, off by {} ULP each way", counted(calls, "call"), kStrongUlps);
  }
  if (early > 0) {
    trials.list.push_back(trial_in(lab, pinned_surroundings(lab, shim::Layout::kEarlyLibm)));
    trials.summary = (calls > 0 ? trials.summary + "; " : "") +
                     fmt::format("{} at start-up, off by {} ULP", counted(early, "call"), kStrongUlps);
  }
  if (!own_maths.empty()) trials.summary += "; but " + cannot_vary(own_maths);
  return trials;
}

// Calls of the system's library at start-up alone say nothing of the maths in the ticks.
std::string why_libm_proves_nothing(const Lab& lab, const Trial& trial, const Reply& reply) {
  const std::string own_maths = own_maths_in(lab.baseline());
  if (!own_maths.empty() && baseline_calls(lab, shim::Source::kLibm) == 0) return cannot_vary(own_maths);
  return why_setting_had_no_effect(lab, trial, reply);
}

void narrow_libm(Lab& lab, Trial& failed, Diagnosis& diagnosis) {
  diagnosis.cause.kind = Cause::Kind::kInexactMaths;
  name_guilty_callers(lab, failed, shim::Source::kLibm, diagnosis);
  const int ulps = failed.variation.surroundings.libm_ulps;
  if (failed.variation.surroundings.libm_coarse) {
    diagnosis.notes.push_back({Note::Kind::kDoubleIsRounded});
    return;
  }
  if (ulps != 0) narrow_to_first_failure(lab, failed, {libm_trial(lab, ulps > 0 ? 1 : -1)});
}

}  // namespace

extern const Check kLibmCheck = {.id = CheckId::kLibm,
                                 .plan = plan_libm,
                                 .had_no_effect = why_libm_proves_nothing,
                                 .narrow = narrow_libm,
                                 .portable_only = true};

}  // namespace sametick::harness
