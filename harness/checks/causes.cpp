#include "checks/causes.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sametick::harness {
namespace {

// A fault of one kind also fails the checks that happen to move the same thing: any other variation allocates
// differently, reads the clock at other moments, and so on. The most specific kind comes first.
struct Explanation {
  CheckId cause;
  std::vector<CheckId> at_same_tick;
  std::vector<CheckId> at_any_tick;  // These vary the same thing more weakly, or only from some tick on.
};

const std::vector<Explanation>& explanations() {
  using enum CheckId;
  static const std::vector<Explanation> all = {
      {kMemory,
       {kAddress, kClock, kEntropy, kHost, kOrder, kPacing, kThreads, kPresentation},
       {kRestore, kRollback, kReuse, kBuild, kRepeat}},
      {kAddress,
       {kClock, kEntropy},
       {kHost, kOrder, kPacing, kThreads, kPresentation, kRestore, kRollback, kReuse, kBuild, kRepeat}},
      {kClock,
       {kHost},
       {kOrder, kPacing, kThreads, kPresentation, kRestore, kRollback, kReuse, kBuild, kRepeat}},
      {kEntropy, {kOrder, kPacing, kPresentation}, {kThreads, kRestore, kRollback, kReuse, kBuild, kRepeat}},
      {kHost, {kThreads}, {kBuild, kRepeat}},
      {kLibm, {}, {kBuild}},
      {kThreads, {}, {kRepeat}},
      {kPacing, {}, {kRestore, kRollback}},
      {kRestore, {}, {kRollback}},
  };
  return all;
}

bool share_a_field(const StateDiff& a, const StateDiff& b) {
  const auto is_same = [](const FieldCount& x, const FieldCount& y) {
    return x.component == y.component && (x.field == y.field || x.field.empty() || y.field.empty());
  };
  return a.empty() || b.empty() ||
         std::find_first_of(a.counts.begin(), a.counts.end(), b.counts.begin(), b.counts.end(), is_same) !=
             a.counts.end();
}

// A wrong set-up or load says nothing of which system would have shown the fault.
bool could_be_anywhere(const Divergence& divergence) {
  return divergence.system.empty() &&
         (divergence.hook == Hook::kNone || divergence.hook == Hook::kLoad || divergence.tick == 0);
}

// Where a fault first showed. A crash counts as a divergence in no known field.
std::optional<Divergence> first_sign(const Finding& finding) {
  if (const std::optional<Divergence>& seen = finding.divergence)
    return Divergence{.tick = seen->tick,
                      .system = seen->system,
                      .hook = seen->hook,
                      .state = {.counts = seen->state.counts}};
  if (finding.crash && finding.crash->tick)
    return Divergence{.tick = *finding.crash->tick, .system = finding.crash->system};
  return std::nullopt;
}

bool explains(const Explanation& explanation, const Finding& cause, const CheckResult& check) {
  const Finding& effect = check.finding;
  if (contains(explanation.at_any_tick, check.id)) {
    // An unpinned run varies every surrounding at once, so any of them explains it, wherever it shows.
    return (check.id == CheckId::kRepeat && effect.diagnosis.cause.kind != Cause::Kind::kMissingStamp) ||
           is_same_fault(cause, effect);
  }
  const std::optional<Divergence> x = first_sign(cause);
  const std::optional<Divergence> y = first_sign(effect);
  // Real threads leave other values on the stack and the heap, so an unset one may show at any time.
  const std::optional<Trial>& trial = effect.diagnosis.trial;
  if (explanation.cause == CheckId::kMemory && trial && trial->variation.workers > 1 && x && y &&
      share_a_field(x->state, y->state))
    return true;
  return contains(explanation.at_same_tick, check.id) && is_same_fault(cause, effect) &&
         (!x || !y || x->tick == y->tick);
}

// An explanation may itself have been explained since.
void point_at_causes(std::vector<CheckResult>& checks) {
  for (const CheckResult& middle : checks) {
    for (CheckResult& check : checks) {
      if (check.explained_by == middle.id && middle.explained_by) check.explained_by = middle.explained_by;
    }
  }
}

}  // namespace

bool is_same_fault(const Finding& a, const Finding& b) {
  const std::optional<Divergence> sign_a = first_sign(a);
  const std::optional<Divergence> sign_b = first_sign(b);
  if (!sign_a || !sign_b) return true;
  const Divergence& x = *sign_a;
  const Divergence& y = *sign_b;
  const bool is_same_system = !x.system.empty() && x.system == y.system;
  if (x.tick == y.tick) return is_same_system || share_a_field(x.state, y.state);
  const bool is_same_place = x.system == y.system && x.hook == y.hook;
  return (is_same_place || could_be_anywhere(x) || could_be_anywhere(y)) && share_a_field(x.state, y.state);
}

std::vector<CheckId> name_causes(std::vector<CheckResult>& checks) {
  for (const Explanation& explanation : explanations()) {
    const auto cause = std::find_if(checks.begin(), checks.end(), [&](const CheckResult& check) {
      return check.id == explanation.cause && check.status == Status::kFail;
    });
    if (cause == checks.end()) continue;
    for (CheckResult& check : checks) {
      if (check.status == Status::kFail && !check.explained_by &&
          explains(explanation, cause->finding, check))
        check.explained_by = cause->id;
    }
  }
  point_at_causes(checks);
  std::vector<CheckId> causes;
  for (const CheckResult& check : checks) {
    if (check.status == Status::kFail && !check.explained_by) causes.push_back(check.id);
  }
  return causes;
}

}  // namespace sametick::harness
