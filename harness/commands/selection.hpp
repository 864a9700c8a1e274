// Which scenarios, with which seeds, a command works on.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "scenario/scenario.hpp"

namespace sametick::harness {

constexpr const char* kScenarioFolder = "scenarios";

struct ScenarioFile {
  Scenario scenario;  // Only its name and path, if it is malformed.
  std::string error;
  bool is_named = false;      // Itself, not only its folder.
  bool is_recording = false;  // A trace. It counts as malformed until open_recording has read it.
};

// The files, and those below the folders, by name. Two with one name are an InputError.
[[nodiscard]] std::vector<ScenarioFile> find_scenarios(const std::vector<std::string>& paths);

struct Selection {
  std::vector<std::string> paths = {kScenarioFolder};
  std::string filter;  // A glob for names; empty for all.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> seeds;
  std::uint32_t shard = 1;
  std::uint32_t shards = 1;
};

// Leaves out the manual and the filtered ones. If none is left, an InputError says why.
[[nodiscard]] std::vector<ScenarioFile> select_scenarios(std::vector<ScenarioFile> found,
                                                         const Selection& selection);

// Does not depend on what else is selected, so a new scenario moves no other.
[[nodiscard]] bool is_in_shard(const Selection& selection, const std::string& name, std::uint64_t seed);

// Scenarios outside `scenarios/` are named by their stems alone, so their goldens cannot be told from those
// of another such folder.
void refuse_pruning_for_strays(const Selection& selection);

// The goldens that scenarios in the selection's folders would have, but for which there is no scenario.
[[nodiscard]] std::vector<std::string> find_orphans(const Selection& selection,
                                                    const std::vector<ScenarioFile>& found,
                                                    const std::string& golden_folder);

}  // namespace sametick::harness
