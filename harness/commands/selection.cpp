#include "commands/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "checks/catalog.hpp"
#include "commands/compared_run.hpp"
#include "scenario_file/scenario_file.hpp"
#include "state/hash.hpp"

namespace sametick::harness {
namespace {

ScenarioFile read_scenario_file(const std::string& path) {
  try {
    if (is_plain_file(path) && is_trace_file(path)) {
      return {.scenario = {.path = path, .name = scenario_name(path), .golden = false},
              .error = path + ": is a trace, not a scenario",
              .is_recording = true};
    }
    return {.scenario = load_scenario(path, check_names())};
  } catch (const InputError& error) {
    return {.scenario = {.path = path, .name = scenario_name(path)}, .error = error.what()};
  }
}

// What the names of the scenarios below a folder begin with.
std::string name_prefix(const std::string& folder) {
  std::string name = scenario_name(folder + "/x.toml");
  name.pop_back();
  return name;
}

}  // namespace

std::vector<ScenarioFile> find_scenarios(const std::vector<std::string>& paths) {
  std::map<std::string, ScenarioFile> by_name;
  const auto add = [&](const std::string& path, bool is_named) {
    auto [place, is_new] = by_name.try_emplace(scenario_name(path));
    // The dumps of two players often have one name, and no golden to share.
    for (int number = 2; place->second.is_recording && place->second.scenario.path != path; ++number)
      std::tie(place, is_new) = by_name.try_emplace(fmt::format("{}-{}", scenario_name(path), number));
    ScenarioFile& file = place->second;
    if (is_new) file = read_scenario_file(path);
    if (file.is_recording) file.scenario.name = place->first;
    if (absolute_path(file.scenario.path) != absolute_path(path)) {
      throw InputError(path, fmt::format("it has the same name, `{}`, as {}, so they would share a golden",
                                         place->first, file.scenario.path));
    }
    file.is_named |= is_named;
  };
  for (const std::string& path : paths) {
    if (!path_exists(path)) {
      const std::string named = "scenarios/" + path + ".toml";
      throw InputError(path, "there is no such file or folder, so no scenario is selected" +
                                 (path_exists(named) ? "; did you mean `" + named + "`?" : ""));
    }
    if (!is_folder(path)) {
      add(path, true);
      continue;
    }
    for (const std::string& below : find_files(path, ".toml")) add(below, false);
  }
  std::vector<ScenarioFile> files;
  files.reserve(by_name.size());
  for (auto& [name, file] : by_name) files.push_back(std::move(file));
  return files;
}

std::vector<ScenarioFile> select_scenarios(std::vector<ScenarioFile> found, const Selection& selection) {
  const std::string place = join(selection.paths, ", ");
  if (found.empty()) throw InputError(place, "nothing is selected: there is no .toml file here");
  const std::size_t manual =
      std::erase_if(found, [](const ScenarioFile& file) { return file.scenario.manual && !file.is_named; });
  if (found.empty()) {
    throw InputError(
        place,
        fmt::format("nothing is selected: it holds {}, and those run only when their own files are named",
                    counted(manual, "manual scenario")));
  }
  if (selection.filter.empty()) return found;
  std::vector<std::string> names;
  names.reserve(found.size());
  for (const ScenarioFile& file : found) names.push_back(file.scenario.name);
  std::erase_if(
      found, [&](const ScenarioFile& file) { return !matches_glob(selection.filter, file.scenario.name); });
  if (found.empty()) {
    throw InputError(place, fmt::format("nothing is selected: no scenario's name matches `{}`{}",
                                        selection.filter, suggest_name(selection.filter, names)));
  }
  return found;
}

bool is_in_shard(const Selection& selection, const std::string& name, std::uint64_t seed) {
  return (hash_bytes(name) % selection.shards + seed % selection.shards) % selection.shards ==
         selection.shard - 1;
}

void refuse_pruning_for_strays(const Selection& selection) {
  for (const std::string& path : selection.paths) {
    // Only a name below `scenarios/` keeps its folder.
    if (!is_folder(path) || !name_prefix(path + "/below").empty()) continue;
    throw InputError(path,
                     "this lies outside scenarios/, so --prune could remove another folder's goldens; "
                     "give --golden-dir, with a folder that holds only this one's");
  }
}

std::vector<std::string> find_orphans(const Selection& selection, const std::vector<ScenarioFile>& found,
                                      const std::string& golden_folder) {
  if (!is_folder(golden_folder)) return {};
  constexpr std::string_view kEnding = ".trace";
  const std::string root = absolute_path(golden_folder + "/x");
  std::vector<std::string> orphans;
  for (const std::string& path : find_files(golden_folder, kEnding)) {
    std::string name = absolute_path(path).substr(root.size() - 1);
    name.resize(name.size() - kEnding.size());
    const auto covers = [&](const std::string& folder) {
      return is_folder(folder) && name.starts_with(name_prefix(folder));
    };
    if (std::none_of(selection.paths.begin(), selection.paths.end(), covers)) continue;
    const auto owner = std::find_if(found.begin(), found.end(),
                                    [&](const ScenarioFile& file) { return file.scenario.name == name; });
    // A folder elsewhere may share its goldens' folder with the usual one.
    const bool is_owned = owner != found.end()
                              ? owner->scenario.golden
                              : path_exists(fmt::format("{}/{}.toml", kScenarioFolder, name));
    if (!is_owned) orphans.push_back(path);
  }
  return orphans;
}

}  // namespace sametick::harness
