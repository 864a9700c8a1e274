#include "commands/recordings.hpp"

#include <fmt/format.h>

#include "commands/compared_run.hpp"
#include "compare/compare.hpp"

namespace sametick::harness {

void open_recording(const Launcher& launcher, std::optional<Tick> from, ScenarioFile& file) {
  try {
    Scenario scenario = scenario_of(run_of_trace(launcher, file.scenario.path, from));
    scenario.name = file.scenario.name;  // The name inside a trace comes from a stranger.
    file.scenario = std::move(scenario);
    file.error.clear();
  } catch (const InputError& error) {
    file.error = error.what();
  }
}

void compare_with_recording(const Lab& lab, ScenarioResult& result) {
  const auto recording = open_trace(result.path, {.state = false});
  const Comparison comparison = compare(*recording, *open_trace(lab.baseline().trace_path, {.state = false}),
                                        {.loaded_tick = loaded_tick(lab.baseline().plan)});
  if (recording->ending().kind != Ending::kComplete)
    result.warnings.push_back("only a part of the recording was run: " + recording->ending().message);
  if (!comparison.divergence) return;
  result.warnings.push_back(fmt::format(
      "the recording first differs from this build's baseline at tick {}{}; `replay` shows how",
      comparison.divergence->tick,
      result.status == Status::kPass ? ", and no check here explains that, so suspect its build or machine"
                                     : ""));
}

}  // namespace sametick::harness
