// Errors are InputErrors that give the file, the line and the nearest valid name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scenario/scenario.hpp"

namespace sametick::harness {

// Its path below the nearest folder called scenarios, or else its file name; without the extension.
[[nodiscard]] std::string scenario_name(const std::string& path);

// Checks all that can be checked without the simulation. `checks` are the names that [skip] may use.
[[nodiscard]] Scenario load_scenario(const std::string& path, const std::vector<std::string>& checks);
[[nodiscard]] Scenario parse_scenario(std::string_view bytes, const std::string& path,
                                      const std::vector<std::string>& checks);

// Checks the scenario against what its simulation declares, and gives every value its one form, so that equal
// meanings compare equal. Resolving twice changes nothing.
void resolve_scenario(Scenario& scenario, const Schema& schema, const std::vector<Param>& params);

// Readable TOML that loads and resolves to the same scenario.
[[nodiscard]] std::string format_scenario(const Scenario& scenario, const Schema& schema);

// Each command in an input's value as a scenario file has it: "Move = { to = 3 }". The scenario gives the
// labels. None if the input is no command, or the value holds none.
[[nodiscard]] std::vector<std::string> format_commands(const Input& input, const Literal& value,
                                                       const Scenario& scenario);

// How two resolved scenarios differ, in words: "the seed was 7, and is 8".
struct ScenarioChanges {
  std::vector<std::string> setup;   // simulation, seed, tick rate and parameters
  std::vector<std::string> script;  // edits
  std::optional<Tick> script_tick;  // the first at which the edits differ
  std::vector<std::string>
      doubts;  // parameters that only the unresolved side has, so may be at their defaults
};
// A recorder's scenario is not resolved: it keeps the parameters that equal their defaults.
enum class Unresolved : std::uint8_t { kNeither, kBefore, kAfter };
[[nodiscard]] ScenarioChanges scenario_changes(const Scenario& before, const Scenario& after,
                                               Unresolved unresolved = Unresolved::kNeither);

}  // namespace sametick::harness
