#include <fmt/format.h>

#include <algorithm>

#include "checks/trials.hpp"
#include "compare/schedule.hpp"
#include "protocol/description.hpp"

namespace sametick::harness {
namespace {

// Up to so many pairs are each flipped alone, so that no flip can undo another.
constexpr std::size_t kSingleFlipsMax = 12;
// So many more orders may be spent on pairs that declare no conflict.
constexpr std::size_t kUndeclaredFlipsMax = 8;

PhaseTree tree_of(const Lab& lab) {
  const Description& description = lab.description();
  return PhaseTree({description.phases.begin(), description.phases.begin() + description.engine_phases()});
}

Trial ordered_trial(const Lab& lab, const PhaseOrder& order, std::optional<PhasePair> swapped) {
  Trial trial = lab.baseline_trial();
  trial.variation.order = order;
  trial.swapped_phases = swapped;
  return trial;
}

Trials plan_order(Lab& lab) {
  if (std::string reason = missing_hook(lab, {Hook::kReorder}); !reason.empty()) return {{}, reason};
  const PhaseTree tree = tree_of(lab);
  const std::vector<PhasePair> unordered = tree.unordered();
  if (unordered.empty()) return {{}, "the systems have only one legal order"};
  std::vector<PhasePair> conflicting = unordered;
  std::erase_if(conflicting, [&](PhasePair pair) { return !tree.conflict_within(pair); });

  // The reversal also finds systems that share something which they did not declare.
  Trials trials{{ordered_trial(lab, tree.reversed(), std::nullopt)}};
  std::vector<std::vector<std::uint32_t>> orders = {
      places_in(tree.reversed())};  // Each phase's place in each.
  const auto is_covered = [&](PhasePair pair) {
    return std::any_of(orders.begin(), orders.end(),
                       [&](const auto& places) { return places[pair.second] < places[pair.first]; });
  };
  const auto flip = [&](PhasePair pair) {
    const PhaseOrder order = tree.flipping(pair);
    orders.push_back(places_in(order));
    trials.list.push_back(ordered_trial(lab, order, pair));
  };
  const bool flips_each_alone = conflicting.size() <= kSingleFlipsMax && unordered.size() > 1;
  for (const PhasePair& pair : conflicting) {
    if (flips_each_alone || !is_covered(pair)) flip(pair);
  }
  // No one order reverses every pair. The widest flips come first, as they cover the most.
  std::vector<PhasePair> rest = unordered;
  std::erase_if(rest, is_covered);
  std::stable_sort(rest.begin(), rest.end(),
                   [](PhasePair a, PhasePair b) { return a.second - a.first > b.second - b.first; });
  const std::size_t orders_max = orders.size() + kUndeclaredFlipsMax;
  for (const PhasePair& pair : rest) {
    if (orders.size() < orders_max && !is_covered(pair)) flip(pair);
  }
  trials.summary = fmt::format("{}, flipping {}", counted(orders.size(), "other order"),
                               counted(conflicting.size(), "conflicting pair"));
  return trials;
}

std::string order_had_no_effect(const Lab& lab, const Trial& /*trial*/, const Reply& reply) {
  return reply.phase_sequence != lab.baseline().reply.phase_sequence
             ? ""
             : "the systems that ran kept their declared order";
}

// Swaps neighbours one by one, from the declared order to the one that failed, to find the swap that matters.
void narrow_order(Lab& lab, Trial& failed, Diagnosis& diagnosis) {
  const PhaseTree tree = tree_of(lab);
  const std::vector<PhasePair> swaps =
      tree.swaps_to({failed.variation.order.begin(), failed.variation.order.end()});
  if (swaps.empty()) return;
  const auto after_swaps = [&](std::size_t count) {
    std::vector<std::uint32_t> places = places_in(tree.declared());
    for (std::size_t swap = 0; swap < count; ++swap)
      std::swap(places[swaps[swap].first], places[swaps[swap].second]);
    return ordered_trial(lab, places_in(places), swaps[count - 1]);
  };
  const std::size_t count =
      least_failing(swaps.size(), [&](std::size_t some) { return !lab.run(after_swaps(some)).agrees(); });
  const PhasePair pair = swaps[count - 1];
  const Trial alone = ordered_trial(lab, tree.flipping(pair), pair);
  failed = count > 1 && !lab.run(alone).agrees() ? alone : after_swaps(count);

  diagnosis.cause.kind = Cause::Kind::kUnorderedSystems;
}

}  // namespace

extern const Check kOrderCheck = {
    .id = CheckId::kOrder, .plan = plan_order, .had_no_effect = order_had_no_effect, .narrow = narrow_order};

}  // namespace sametick::harness
