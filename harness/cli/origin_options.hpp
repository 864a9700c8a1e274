#pragma once

#include <fmt/format.h>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "origins/origins.hpp"

namespace sametick::harness {

// `git bisect` reads only the exit code, so it gets origins only if it asks for them.
inline OriginOptions origin_options(const Options& options, Console& console) {
  OriginOptions origins;
  const double usual = options.has("--git-bisect") ? 0 : origins.budget.count();
  origins.budget = std::chrono::duration<double>(options.real("--explain").value_or(usual));
  origins.on_trial = [&console, trials = std::make_shared<std::uint64_t>()] {
    console.show_progress(
        1, fmt::format("looking for the variable and the line, after {}", counted(++*trials, "trial")));
  };
  return origins;
}

}  // namespace sametick::harness
