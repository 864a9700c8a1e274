#include <fmt/format.h>

#include "checks/trials.hpp"
#include "protocol/description.hpp"

namespace sametick::harness {
namespace {

Trials plan_build(Lab& lab) {
  if (lab.other_builds().empty()) return {{}, "no other build was given with --against"};
  Trials trials{.summary = counted(lab.other_builds().size(), "other build")};
  for (const std::vector<std::string>& command : lab.other_builds()) {
    trials.list.push_back(
        trial_from_baseline(lab, fmt::format("the build, which was `{}`", shell_line(command))));
    trials.list.back().command = command;
  }
  return trials;
}

}  // namespace

extern const Check kBuildCheck = {
    .name = "build",
    .why =
        "C and C++ leave things to the compiler, the library and the CPU: the order in which arguments are "
        "evaluated, random distributions, ties in a sort, the sign of char, fused multiply-adds and maths "
        "functions",
    .help = "spell out in that system what the language leaves open, and compile with -ffp-contract=off",
    .plan = plan_build};

}  // namespace sametick::harness
