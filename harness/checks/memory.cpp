

#include "checks/surroundings.hpp"

namespace sametick::harness {
namespace {

using shim::fill_of;

Trial fill_trial(const Lab& lab, std::uint32_t fresh, std::uint32_t freed, std::uint32_t stack) {
  const shim::Layout layout = fresh == shim::kEarlyFill   ? shim::Layout::kEarlyFill
                              : stack == shim::kEarlyFill ? shim::Layout::kStackGuard
                                                          : shim::Layout::kPlain;
  Surroundings surroundings = pinned_surroundings(lab, layout);
  surroundings.fresh_fill = fresh;
  surroundings.freed_fill = freed;
  surroundings.stack_fill = stack;
  return trial_in(lab, surroundings);
}

Trials plan_memory(Lab& lab) {
  if (!why_no_shim(lab).empty()) return {{}, why_no_shim(lab)};
  // As a float, 0x3F is 0.75 and 0xC2 is -97; between them they set every bit. Only 1 is a proper `true`,
  // and only 0 turns a freed one false.
  Trials trials{{fill_trial(lab, fill_of(0x3F), fill_of(0x3F), fill_of(0x3F)),
                 fill_trial(lab, fill_of(0x01), fill_of(0x00), fill_of(0x01)),
                 fill_trial(lab, fill_of(0xC2), fill_of(0xC2), fill_of(0xC2)),
                 fill_trial(lab, shim::kVaryingFill, shim::kVaryingFill, shim::kVaryingFill)},
                "4 fills of new heap, freed heap and stack"};
  // A write to a freed block does harm only once the block has a new owner.
  if (baseline_calls(lab, shim::Source::kStaleWrite) > 0) trials.list.push_back(reused_block_trial(lab));
  return trials;
}

void narrow_memory(Lab& lab, Trial& failed, Diagnosis& diagnosis) {
  constexpr Cause::Kind kCauses[] = {Cause::Kind::kUnsetLocal, Cause::Kind::kUnsetHeap,
                                     Cause::Kind::kReadAfterFree};
  const Surroundings all = failed.variation.surroundings;
  if (all.reuse_at_once) {
    diagnosis.cause.kind = Cause::Kind::kWriteAfterFree;
    return;
  }
  // The stack comes first, since an early fill of the heap changes the stack guard too.
  const int part =
      narrow_to_first_failure(lab, failed,
                              {fill_trial(lab, 0, 0, all.stack_fill), fill_trial(lab, all.fresh_fill, 0, 0),
                               fill_trial(lab, 0, all.freed_fill, 0)});
  if (part >= 0) diagnosis.cause.kind = kCauses[part];
}

}  // namespace

extern const Check kMemoryCheck = {.id = CheckId::kMemory,
                                   .plan = plan_memory,
                                   .had_no_effect = why_setting_had_no_effect,
                                   .narrow = narrow_memory};

}  // namespace sametick::harness
