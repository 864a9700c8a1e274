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

Trial ordered_trial(const Lab& lab, const PhaseOrder& order, std::string varied) {
  Trial trial = trial_from_baseline(lab, std::move(varied));
  trial.variation.order = order;
  return trial;
}

std::string flip_text(const PhaseTree& tree, PhasePair pair) {
  return fmt::format("{} ran before {}", tree.name(pair.second), tree.name(pair.first));
}

Trials plan_order(Lab& lab) {
  if (std::string reason = missing_hook(lab, {"reorder"}); !reason.empty()) return {{}, reason};
  const PhaseTree tree = tree_of(lab);
  const std::vector<PhasePair> unordered = tree.unordered();
  if (unordered.empty()) return {{}, "the systems have only one legal order"};
  std::vector<PhasePair> conflicting = unordered;
  std::erase_if(conflicting, [&](PhasePair pair) { return !tree.conflict_within(pair); });

  // The reversal also finds systems that share something which they did not declare.
  std::vector<PhaseOrder> orders = {tree.reversed()};
  Trials trials{{ordered_trial(lab, orders[0], "unordered systems ran in the opposite order")}};
  const auto is_covered = [&](PhasePair pair) {
    return std::any_of(orders.begin(), orders.end(),
                       [&](const PhaseOrder& order) { return is_flipped(order, pair); });
  };
  const auto flip = [&](PhasePair pair) {
    orders.push_back(tree.flipping(pair));
    trials.list.push_back(ordered_trial(lab, orders.back(), flip_text(tree, pair)));
  };
  const bool flips_each_alone = conflicting.size() <= kSingleFlipsMax && unordered.size() > 1;
  for (const PhasePair& pair : conflicting) {
    if (flips_each_alone || !is_covered(pair)) flip(pair);
  }
  // No one order reverses every pair. The widest flips come first, as they cover the most.
  std::vector<PhasePair> rest = unordered;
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
  return reply.phase_sequence != lab.baseline_reply().phase_sequence
             ? ""
             : "the systems that ran kept their declared order";
}

// Swaps neighbours one by one, from the declared order to the one that failed, to find the swap that matters.
void narrow_order(Lab& lab, Trial& failed, Finding& finding) {
  const PhaseTree tree = tree_of(lab);
  const std::vector<PhasePair> swaps =
      tree.swaps_to({failed.variation.order.begin(), failed.variation.order.end()});
  if (swaps.empty()) return;
  const auto after_swaps = [&](std::size_t count) {
    PhaseOrder order = tree.declared();
    for (std::size_t swap = 0; swap < count; ++swap) swap_phases(order, swaps[swap]);
    return ordered_trial(lab, order, flip_text(tree, swaps[count - 1]));
  };
  const std::size_t count =
      least_failing(swaps.size(), [&](std::size_t some) { return !lab.run(after_swaps(some)).agrees(); });
  const PhasePair pair = swaps[count - 1];
  const Trial alone = ordered_trial(lab, tree.flipping(pair), flip_text(tree, pair));
  failed = count > 1 && !lab.run(alone).agrees() ? alone : after_swaps(count);

  const std::optional<PhasePair> systems = tree.conflict_within(pair);
  finding.systems = {tree.name(systems.value_or(pair).first), tree.name(systems.value_or(pair).second)};
  finding.cause = (systems ? tree.describe_conflict(*systems)
                           : in_words(finding.systems) + " share something that they do not declare") +
                  ", and nothing orders them";
  finding.help = fmt::format("declare {} after {} to keep today's order, or before it",
                             tree.name(pair.second), tree.name(pair.first));
}

}  // namespace

extern const Check kOrderCheck = {.name = "order",
                                  .why =
                                      "without a constraint the order is an accident of registration, which "
                                      "a refactoring or another build changes",
                                  .help = "declare which of the two runs first",
                                  .plan = plan_order,
                                  .had_no_effect = order_had_no_effect,
                                  .narrow = narrow_order};

}  // namespace sametick::harness
