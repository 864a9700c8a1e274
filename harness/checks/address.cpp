#include "checks/runtime_trials.hpp"
#include "checks/surroundings.hpp"
#include "scenario/scenario.hpp"

namespace sametick::harness {
namespace {

Trial placement_trial(const Lab& lab, shim::Order order, std::uint64_t seed, shim::Layout layout) {
  Surroundings surroundings = pinned_surroundings(lab, layout);
  surroundings.heap_order = static_cast<std::uint32_t>(order);
  surroundings.heap_seed = seed;
  return trial_in(lab, surroundings);
}

// Reusing blocks at once shows a stale pointer that is mistaken for a new object's. But it also shows a use
// of freed memory, and that is for `memory` to report.
void try_reusing_blocks(Lab& lab, Trials& trials) {
  const Trial trial = reused_block_trial(lab);
  if (lab.run_quickly(trial).agrees()) {
    trials.summary += "; freed addresses reused at once";
    return;
  }
  for (const std::uint8_t byte : {0x00, 0x3F}) {
    Surroundings overwritten = pinned_surroundings(lab);
    overwritten.freed_fill = shim::fill_of(byte);
    if (!lab.run(trial_in(lab, overwritten)).agrees()) return;
  }
  trials.list.push_back(trial);
}

Trials plan_address(Lab& lab) {
  using shim::Layout;
  using shim::Order;
  if (!why_no_shim(lab).empty()) return {{}, why_no_shim(lab)};
  const std::uint64_t seed = lab.scenario().seed * 3;
  Trials trials{{placement_trial(lab, Order::kDescending, 0, Layout::kMoved),
                 placement_trial(lab, Order::kScrambled, seed + 1, Layout::kPlain),
                 placement_trial(lab, Order::kScrambled, seed + 2, Layout::kPlain),
                 placement_trial(lab, Order::kScrambled, seed + 3, Layout::kRandom)},
                "heap reversed and scrambled 3 ways; stack and statics moved"};
  for (Trial& trial : factor_trials(lab, CheckId::kAddress, 3)) trials.list.push_back(std::move(trial));
  if (baseline_calls(lab, shim::Source::kFree) > 0 && baseline_calls(lab, shim::Source::kStaleWrite) == 0) {
    try_reusing_blocks(lab, trials);
  }
  return trials;
}

void narrow_address(Lab& lab, Trial& failed, Diagnosis& diagnosis) {
  const Surroundings all = failed.variation.surroundings;
  if (all.reuse_at_once) {
    diagnosis.cause.kind = Cause::Kind::kReusedAddress;
    return;
  }
  const auto layout = static_cast<shim::Layout>(all.layout);
  const auto order = static_cast<shim::Order>(all.heap_order);
  bool is_heap = true;
  if (layout != shim::Layout::kPlain) {
    // One placement of the heap may by chance give the baseline's result, so it gets a second.
    const int part = narrow_to_first_failure(
        lab, failed,
        {placement_trial(lab, order, all.heap_seed, shim::Layout::kPlain),
         placement_trial(lab, shim::Order::kScrambled, all.heap_seed + 1, shim::Layout::kPlain),
         placement_trial(lab, shim::Order::kAscending, 0, layout)});
    is_heap = part == 0 || part == 1;
  }
  diagnosis.cause.kind = is_heap ? Cause::Kind::kHeapAddresses : Cause::Kind::kOtherAddresses;
}

}  // namespace

extern const Check kAddressCheck = {.id = CheckId::kAddress,
                                    .plan = plan_address,
                                    .had_no_effect = why_setting_had_no_effect,
                                    .narrow = narrow_address};

}  // namespace sametick::harness
