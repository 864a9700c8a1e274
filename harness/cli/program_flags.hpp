// The flags with which `verify`, `review` and `accept` take an unmodified program in place of scenarios.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/options.hpp"

namespace sametick::harness {

// Those that say how it is run and read, which any further command needs too.
[[nodiscard]] std::vector<std::string> program_flags(const Options& options);

// Throws an InputError for one of those without --program, and for a flag that makes no sense with it.
void check_program_flags(const Options& options);

// These two need --program.
[[nodiscard]] std::shared_ptr<Program> make_program(const Options& options);
[[nodiscard]] ScenarioFile scenario_of_program(const Options& options);

}  // namespace sametick::harness
