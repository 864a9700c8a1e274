// One of the two runs that `replay` and `bisect` compare, and how to make it again.
#pragma once

#include <optional>
#include <string>

#include "launch/describe.hpp"
#include "launch/execute.hpp"

namespace sametick::harness {

// Its trace_path is empty until it has been recorded.
struct ComparedRun : RecordedRun {
  std::string name;
  std::string path;  // Of the scenario or trace that it comes from.
  bool is_from_trace = false;
  std::optional<Tick> from;  // As the user gave it.
  bool has_save_of_tick_0 = false;
  bool has_systems = false;         // In its trace.
  bool knows_later_inputs = false;  // So it can run past the end of the trace that it comes from.
  Prepared prepared;                // A trace's inputs are only in the plan, as they may be many.
};

// False for a scenario. What is neither, or cannot be read twice, is an InputError.
[[nodiscard]] bool is_trace_file(const std::string& path);

[[nodiscard]] ComparedRun run_of_scenario(const Launcher& launcher, const Scenario& file,
                                          const Overrides& overrides);

// Goldens and flight recordings store no variation, so they replay with the baseline's.
[[nodiscard]] Variation variation_of(const TickSource& trace);

// A recorded run, whose plan starts where the trace does; or at its last checkpoint up to `from`. If this
// launcher cannot run it, an InputError says what is missing.
[[nodiscard]] ComparedRun run_of_trace(const Launcher& launcher, const std::string& path,
                                       std::optional<Tick> from = {});

// A scenario with the script, the inputs and the start of a trace. One with no tick to run is an InputError.
[[nodiscard]] Scenario scenario_of(const ComparedRun& side);
// Likewise, with inputs that a scenario file can hold.
[[nodiscard]] Scenario spelled_out_scenario_of(const ComparedRun& side);

// The same plan, yet to be run.
[[nodiscard]] ComparedRun run_anew(ComparedRun side, std::string name);

}  // namespace sametick::harness
