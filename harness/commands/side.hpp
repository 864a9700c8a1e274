// One of the two runs that `replay` and `bisect` compare, and how to make it again.
#pragma once

#include <optional>
#include <string>

#include "launch/describe.hpp"

namespace sametick::harness {

struct RunSide {
  std::string name;
  std::string path;  // Of the scenario or trace that it comes from.
  bool is_from_trace = false;
  std::optional<Tick> from;  // As the user gave it.
  bool has_save_of_tick_0 = false;
  Launcher launcher;
  Prepared prepared;  // A trace's inputs are only in the plan, as they may be many.
  Plan plan;
  std::string trace_path;    // Empty until it has been recorded.
  bool has_systems = false;  // In its trace.

  [[nodiscard]] bool is_given() const { return trace_path == path; }
  [[nodiscard]] Tick first_tick() const { return plan.start.has_value() ? plan.start->tick : 0; }
};

// False for a scenario. What is neither, or cannot be read twice, is an InputError.
[[nodiscard]] bool is_trace_file(const std::string& path);

[[nodiscard]] RunSide scenario_side(const Launcher& launcher, const Scenario& file,
                                    const Overrides& overrides);

// A golden and a recorder's trace have none, and get the baseline's.
[[nodiscard]] Variation variation_of(const TickSource& trace);

// A recorded run, whose plan starts where the trace does; or at its last checkpoint up to `from`. If this
// launcher cannot run it, an InputError says what is missing.
[[nodiscard]] RunSide trace_side(const Launcher& launcher, const std::string& path,
                                 std::optional<Tick> from = {});

// A scenario with the script and inputs of a trace. One that needs a checkpoint is an InputError.
[[nodiscard]] Scenario scenario_of(const RunSide& side);

// The same plan, yet to be run.
[[nodiscard]] RunSide run_anew(RunSide side, std::string name);

}  // namespace sametick::harness
