#include "checks/surroundings.hpp"

namespace sametick::harness {
namespace {

Trial mode_trial(const Lab& lab, Surroundings::Rounding rounding, bool flip_flush) {
  Surroundings surroundings = pinned_surroundings(lab);
  surroundings.rounding = rounding;
  surroundings.flip_flush_to_zero = flip_flush;
  return trial_in(lab, surroundings);
}

// Any inexact result differs from the nearest one in one of the two directions.
Trials plan_fpenv(Lab& lab) {
  return {{mode_trial(lab, Surroundings::Rounding::kUpward, false),
           mode_trial(lab, Surroundings::Rounding::kDownward, false),
           mode_trial(lab, Surroundings::Rounding::kUntouched, true)},
          "rounding upward and downward, and flush-to-zero"};
}

std::string why_modes_stayed(const Lab&, const Trial&, const Reply& reply) {
  if (!reply.shim.ineffective.empty()) return reply.shim.ineffective;
  return reply.shim.disturbed_frames == 0 ? "no frame ran with the floating-point modes changed" : "";
}

void narrow_fpenv(Lab&, Trial& failed, Diagnosis& diagnosis) {
  diagnosis.cause.kind = failed.variation.surroundings.flip_flush_to_zero ? Cause::Kind::kFlushToZero
                                                                          : Cause::Kind::kRoundingMode;
}

}  // namespace

extern const Check kFpenvCheck = {.id = CheckId::kFpenv,
                                  .plan = plan_fpenv,
                                  .had_no_effect = why_modes_stayed,
                                  .narrow = narrow_fpenv,
                                  .portable_only = true};

}  // namespace sametick::harness
