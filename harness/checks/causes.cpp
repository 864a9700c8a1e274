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
    {"address", "host order pacing threads presentation restore rollback reuse build repeat"},
    {"clock", "order pacing threads presentation restore rollback reuse build repeat"},
    {"entropy", "order pacing threads presentation restore rollback reuse build repeat"},
    {"host", "threads build repeat"},
    {"libm", "build"},
    {"pacing", "restore rollback"},
    {"restore", "rollback"},
};

bool is_same_fault(const Finding& a, const Finding& b) {
  if (!a.divergence || !b.divergence) return true;
  const Divergence& x = *a.divergence;
  const Divergence& y = *b.divergence;
  if (x.tick == y.tick) return true;
  if (!x.system.empty() && x.system == y.system) return true;
  if (x.state.first.empty() || y.state.first.empty()) return true;
  // At another tick and in another system, it is one fault only if it first shows in the same field.
  const auto touches = [](const Divergence& divergence, const FieldCount& field) {
    return std::any_of(divergence.state.counts.begin(), divergence.state.counts.end(),
                       [&](const FieldCount& each) {
                         return each.component == field.component &&
                                (each.field == field.field || divergence.system.empty());
                       });
  };
  return touches(x, y.state.counts.front()) || touches(y, x.state.counts.front());
}

}  // namespace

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
        check.explained_by = cause->explained_by.empty() ? cause->name : cause->explained_by;
      }
    }
  }
  std::vector<std::string> causes;
  for (const CheckResult& check : checks) {
    if (check.status == Status::kFail && check.explained_by.empty()) causes.push_back(check.name);
  }
  return causes;
}

}  // namespace sametick::harness
