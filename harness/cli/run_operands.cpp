#include "cli/run_operands.hpp"

#include <algorithm>

#include "checks/catalog.hpp"
#include "scenario_file/scenario_file.hpp"

namespace sametick::harness {

void refuse_flags(const Options& options, const std::vector<std::string>& flags, const std::string& reason) {
  for (const std::string& flag : flags) {
    if (options.has(flag)) throw InputError(flag, reason);
  }
}

void refuse_overrides_of_traces(const Options& options) {
  if (std::all_of(options.operands().begin(), options.operands().end(), is_trace_file)) {
    refuse_flags(options, {"--seed", "--ticks", "--set", "--unpinned"},
                 "it is for a scenario; a trace is run as it was recorded");
  }
}

ComparedRun open_run(const Options& options, const std::string& path, const Launcher& launcher) {
  if (is_trace_file(path)) return run_of_trace(launcher, path, options.number("--from"));
  if (options.operands().size() == 1) refuse_flags(options, {"--from"}, "a scenario has no checkpoints");
  return run_of_scenario(launcher, load_scenario(path, check_names()), options.overrides());
}

}  // namespace sametick::harness
