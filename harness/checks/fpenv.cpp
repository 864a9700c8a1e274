#include "checks/surroundings.hpp"

namespace sametick::harness {
namespace {

Trial mode_trial(const Lab& lab, Surroundings::Rounding rounding, bool flip_flush, const char* varied) {
  Surroundings surroundings = pinned_surroundings(lab);
  surroundings.rounding = rounding;
  surroundings.flip_flush_to_zero = flip_flush;
  return trial_in(lab, surroundings, varied);
}

// Any inexact result differs from the nearest one in one of the two directions.
Trials plan_fpenv(Lab& lab) {
  return {{mode_trial(lab, Surroundings::Rounding::kUpward, false,
                      "each frame began with rounding set to upward"),
           mode_trial(lab, Surroundings::Rounding::kDownward, false,
                      "each frame began with rounding set to downward"),
           mode_trial(lab, Surroundings::Rounding::kUntouched, true,
                      "each frame began with flush-to-zero switched")},
          "rounding upward and downward, and flush-to-zero"};
}

std::string why_modes_stayed(const Lab&, const Trial&, const Reply& reply) {
  if (!reply.shim.ineffective.empty()) return reply.shim.ineffective;
  return reply.shim.disturbed_frames == 0 ? "no frame ran with the floating-point modes changed" : "";
}

void narrow_fpenv(Lab&, Trial& failed, Finding& finding) {
  finding.cause = failed.variation.surroundings.flip_flush_to_zero
                      ? "the simulation computes in whatever flush-to-zero mode it finds"
                      : "the simulation computes in whatever rounding mode it finds";
}

}  // namespace

extern const Check kFpenvCheck;
const Check kFpenvCheck{
    .name = "fpenv",
    .why =
        "drivers, audio libraries and plug-ins change a thread's floating-point modes, and some never change "
        "them back",
    .help =
        "set the modes at the start of every tick, on each thread that computes: fesetenv(FE_DFL_ENV) resets "
        "both rounding and flush-to-zero",
    .plan = plan_fpenv,
    .had_no_effect = why_modes_stayed,
    .narrow = narrow_fpenv,
    .portable_only = true};

}  // namespace sametick::harness
