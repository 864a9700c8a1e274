// The files that a command line reads and writes.
#pragma once

#include <string>
#include <vector>

#include "cli/options.hpp"
#include "compare/result.hpp"

namespace sametick::harness {

// Knows the command's inputs: its operands, the scenarios in their folders, and those scenarios' goldens.
[[nodiscard]] OutputGuard guard_of_inputs(const Options& options);

// Throws if a file that a flag names may not or cannot be written. A sweep must not run for hours first.
void check_outputs(const Options& options);

// Writes an error as the report that `flag` asks for. A failure to do so is only printed.
void save_error_report(const std::string& flag, const std::string& path, const ComparisonResult& error);

// For a command line that was refused: puts the error in place of the earlier reports that it names, as
// those may say "passed". The words may make no sense, so no other file is written.
void replace_earlier_reports(const std::vector<std::string>& words, const ComparisonResult& error);

}  // namespace sametick::harness
