// What a user needs to follow a finding up: its traces, and the commands to type next.
#pragma once

#include <string>
#include <vector>

#include "checks/verify.hpp"
#include "commands/output_guard.hpp"

namespace sametick::harness {

struct LeadOptions {
  std::vector<std::string> program;       // As the user typed it.
  std::vector<std::string> exec;          // The other program that made the runs; or empty.
  std::vector<std::string> flags;         // Those that any further command needs too.
  std::vector<std::string> verify_flags;  // Those that only `verify` does.
  std::vector<std::string> rerun_as;      // In place of `PROGRAM verify PATH`; or empty.
  Overrides overrides;
  std::string artifacts_folder = "sametick-artifacts";
  bool is_of_program = false;  // An unmodified one: `flags` name it, and it leaves logs in place of traces.
  OutputGuard guard;           // Knows the inputs, which a kept trace must not replace.
};

// Those that must run for this one to fail again.
// Empty if it takes all of them.
[[nodiscard]] std::vector<std::string> checks_to_rerun(const CheckResult& check);

// Copies the finding's traces into the folder. The last is STEM.trace, and one before it the baseline.
void keep_traces(const LeadOptions& options, const std::string& stem, Finding& finding);

// Moves each failed check's traces out of the lab, and fills in its commands.
void add_leads(const LeadOptions& options, const Lab& lab, ScenarioResult& result);

// Likewise for a scenario whose baseline crashed.
void add_crash_leads(const LeadOptions& options, ScenarioResult& result);

// Throws if `keep_traces` would have to refuse a path with this stem.
void check_kept_traces(const LeadOptions& options, const std::string& stem);

}  // namespace sametick::harness
