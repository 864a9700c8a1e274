#include "checks/causes.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sametick::harness {
namespace {

// A fault of one kind also fails the checks that happen to move the same thing: any other variation allocates
// differently, reads the clock at other moments, and so on. The most specific kind comes first.
struct Explanation {
  const char* cause;
  const char* at_same_tick;
  const char* at_any_tick;  // These vary the same thing more weakly, or only from some tick on.
};

constexpr Explanation kExplanations[] = {
    {"memory", "address clock entropy host order pacing threads presentation",
     "restore rollback reuse build repeat"},
    {"address", "clock entropy",
     "host order pacing threads presentation restore rollback reuse build repeat"},
    {"clock", "host", "order pacing threads presentation restore rollback reuse build repeat"},
    {"entropy", "order pacing presentation", "threads restore rollback reuse build repeat"},
    {"host", "threads", "build repeat"},
    {"libm", "", "build"},
    {"threads", "", "repeat"},
    {"pacing", "", "restore rollback"},
    {"restore", "", "rollback"},
};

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
         (divergence.hook.empty() || divergence.hook == "load" || divergence.tick == 0);
}

// A crash is the first sign of its fault, as a divergence is.
const Divergence* first_sign(const Finding& finding) {
  const std::optional<Divergence>& sign = finding.divergence ? finding.divergence : finding.crash;
  return sign ? &*sign : nullptr;
}

bool explains(const Explanation& explanation, const Finding& cause, const CheckResult& check) {
  const Finding& effect = check.finding;
  if (contains(split(explanation.at_any_tick, ' '), check.name)) {
    // An unpinned run varies every surrounding at once, so any of them explains it, wherever it shows.
    return (check.name == "repeat" && effect.cause.empty()) || is_same_fault(cause, effect);
  }
  const Divergence* x = first_sign(cause);
  const Divergence* y = first_sign(effect);
  return contains(split(explanation.at_same_tick, ' '), check.name) && is_same_fault(cause, effect) &&
         (x == nullptr || y == nullptr || x->tick == y->tick);
}

// An explanation may itself have been explained since.
void point_at_causes(std::vector<CheckResult>& checks) {
  for (const CheckResult& middle : checks) {
    for (CheckResult& check : checks) {
      if (check.explained_by == middle.name && !middle.explained_by.empty())
        check.explained_by = middle.explained_by;
    }
  }
}

}  // namespace

bool is_same_fault(const Finding& a, const Finding& b) {
  if (first_sign(a) == nullptr || first_sign(b) == nullptr) return true;
  const Divergence& x = *first_sign(a);
  const Divergence& y = *first_sign(b);
  const bool is_same_system = !x.system.empty() && x.system == y.system;
  if (x.tick == y.tick) return is_same_system || share_a_field(x.state, y.state);
  const bool is_same_place = x.system == y.system && x.hook == y.hook;
  return (is_same_place || could_be_anywhere(x) || could_be_anywhere(y)) && share_a_field(x.state, y.state);
}

std::vector<std::string> name_causes(std::vector<CheckResult>& checks) {
  for (const Explanation& explanation : kExplanations) {
    const auto cause = std::find_if(checks.begin(), checks.end(), [&](const CheckResult& check) {
      return check.name == explanation.cause && check.status == Status::kFail;
    });
    if (cause == checks.end()) continue;
    for (CheckResult& check : checks) {
      if (check.status == Status::kFail && check.explained_by.empty() &&
          explains(explanation, cause->finding, check))
        check.explained_by = cause->name;
    }
  }
  point_at_causes(checks);
  std::vector<std::string> causes;
  for (const CheckResult& check : checks) {
    if (check.status == Status::kFail && check.explained_by.empty()) causes.push_back(check.name);
  }
  return causes;
}

}  // namespace sametick::harness
