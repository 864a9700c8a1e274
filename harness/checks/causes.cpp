#include "checks/causes.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sametick::harness {
namespace {

// A fault of one kind also fails the checks that happen to move the same thing: any other variation allocates
// differently, reads the clock at other moments, and so on. The most specific kind comes first.
struct Explanation {
  const char* cause;
  const char* also_fails;
};

constexpr Explanation kExplanations[] = {
    {"memory",
     "address clock entropy host order pacing threads presentation restore rollback reuse build repeat"},
    {"address", "clock entropy host order pacing threads presentation restore rollback reuse build repeat"},
    {"clock", "order pacing threads presentation restore rollback reuse build repeat"},
    {"entropy", "order pacing threads presentation restore rollback reuse build repeat"},
    {"host", "threads build repeat"},
    {"libm", "build"},
    {"threads", "repeat"},
    {"pacing", "restore rollback"},
    {"restore", "rollback"},
};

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
  if (!a.divergence || !b.divergence) return true;
  const Divergence& x = *a.divergence;
  const Divergence& y = *b.divergence;
  const bool is_same_system = !x.system.empty() && x.system == y.system;
  if ((is_same_system && x.tick == y.tick) || x.state.counts.empty() || y.state.counts.empty()) return true;
  // Otherwise it must show in the same component; and if two other systems are blamed, in the same field.
  const bool needs_field = !is_same_system && !x.system.empty() && !y.system.empty();
  const auto touches = [&](const Divergence& divergence, const FieldCount& field) {
    return std::any_of(
        divergence.state.counts.begin(), divergence.state.counts.end(), [&](const FieldCount& each) {
          return each.component == field.component && (each.field == field.field || !needs_field);
        });
  };
  return touches(x, y.state.counts.front()) || touches(y, x.state.counts.front());
}

std::vector<std::string> name_causes(std::vector<CheckResult>& checks) {
  for (const Explanation& explanation : kExplanations) {
    const auto cause = std::find_if(checks.begin(), checks.end(), [&](const CheckResult& check) {
      return check.name == explanation.cause && check.status == Status::kFail;
    });
    if (cause == checks.end()) continue;
    for (CheckResult& check : checks) {
      if (check.status != Status::kFail || !check.explained_by.empty() ||
          !contains(split(explanation.also_fails, ' '), check.name)) {
        continue;
      }
      // An unpinned run varies every surrounding at once, so any of them explains it, wherever it shows.
      const bool is_unpinned = check.name == "repeat" && check.finding.cause.empty();
      if (is_unpinned || is_same_fault(cause->finding, check.finding)) {
        check.explained_by = cause->name;
      }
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
