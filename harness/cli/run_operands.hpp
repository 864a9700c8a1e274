// Operands that may be scenarios or traces.
#pragma once

#include <string>
#include <vector>

#include "cli/options.hpp"
#include "commands/compared_run.hpp"

namespace sametick::harness {

// An InputError, if one of them was given.
void refuse_flags(const Options& options, const std::vector<std::string>& flags, const std::string& reason);
void refuse_overrides_of_traces(const Options& options);

[[nodiscard]] ComparedRun open_run(const Options& options, const std::string& path, const Launcher& launcher);

}  // namespace sametick::harness
