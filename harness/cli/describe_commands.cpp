// The commands that say what there is, and run no tick.
#include <fmt/format.h>

#include <algorithm>

#include "checks/lint.hpp"
#include "cli/commands.hpp"
#include "report/json_document.hpp"
#include "report/schedule_outline.hpp"

namespace sametick::harness {
namespace {

using Simulations = std::map<std::string, std::string>;

void write_listing_json(const std::vector<ScenarioFile>& files, const Simulations& simulations,
                        bool has_error, ByteSink& out) {
  JsonWriter json(out);
  begin_document(json, "list", has_error ? Status::kBadInput : Status::kPass);
  json.key("scenarios").begin_array();
  for (const auto& [scenario, error, is_named, is_recording] : files) {
    json.begin_object().key("name").text(scenario.name).key("path").text(scenario.path);
    if (error.empty()) {
      json.key("simulation")
          .text(scenario.simulation)
          .key("seed")
          .text(std::to_string(scenario.seed))
          .key("ticks")
          .number(scenario.ticks);
      json.key("portable")
          .boolean(scenario.portable.value_or(false))
          .key("manual")
          .boolean(scenario.manual)
          .key("golden")
          .boolean(scenario.golden);
    } else {
      json.key("error").text(error);
    }
    json.end_object();
  }
  json.end_array().key("simulations").begin_array();
  for (const auto& [name, summary] : simulations)
    json.begin_object().key("name").text(name).key("summary").text(summary).end_object();
  json.end_array().end_object();
}

void write_columns(const char* title, const std::vector<std::pair<std::string, std::string>>& rows,
                   ByteSink& out) {
  out.write(fmt::format("{}:{}\n", title, rows.empty() ? " none" : ""));
  std::size_t width = 0;
  for (const auto& row : rows) width = std::max(width, printable(row.first).size());
  for (const auto& [name, text] : rows)
    out.write(fmt::format("  {:<{}}  {}\n", printable(name), width, printable(text)));
}

// The manual scenarios of other programs would bury this one's.
void write_listing_text(const std::vector<ScenarioFile>& files, const Simulations& simulations, bool verbose,
                        ByteSink& out) {
  std::vector<std::pair<std::string, std::string>> rows;
  for (const auto& [scenario, error, is_named, is_recording] : files) {
    const bool is_known = simulations.contains(scenario.simulation);
    if (scenario.manual && !is_known && !is_named && !verbose) continue;
    rows.emplace_back(
        scenario.name,
        !error.empty()
            ? "error: " + error
            : fmt::format("{} of {}{}, seed {}{}{}", counted(scenario.ticks, "tick"), scenario.simulation,
                          is_known ? "" : " (not in this program)", scenario.seed,
                          scenario.portable == true ? ", portable" : "", scenario.manual ? ", manual" : ""));
  }
  write_columns("scenarios", rows, out);
  if (rows.size() < files.size()) {
    out.write(fmt::format("  and {} for other programs (see --verbose)\n",
                          counted(files.size() - rows.size(), "manual scenario")));
  }
  write_columns("simulations", {simulations.begin(), simulations.end()}, out);
}

}  // namespace

int list_command(const Options& options, Console& console) {
  const Selection selection = options.selection();
  std::vector<ScenarioFile> files;
  if (!options.operands().empty() || is_folder(kScenarioFolder)) files = find_scenarios(selection.paths);
  std::erase_if(files, [&](const ScenarioFile& file) {
    return !selection.filter.empty() && !matches_glob(selection.filter, file.scenario.name);
  });
  const bool has_error =
      std::any_of(files.begin(), files.end(), [](const ScenarioFile& file) { return !file.error.empty(); });
  const Simulations simulations = list_simulations(options.launcher());
  if (console.is_json()) {
    write_listing_json(files, simulations, has_error, console);
  } else {
    write_listing_text(files, simulations, console.style().verbose, console);
  }
  return has_error ? exit_code(Status::kBadInput) : 0;
}

int schedule_command(const Options& options, Console& console) {
  if (options.has("--dot") && console.is_json()) throw InputError("--dot", "it cannot be used with --json");
  const Prepared prepared = options.prepare_operand();
  const Description& description = prepared.description;
  const ScheduleOutline outline{
      .simulation = prepared.scenario.simulation,
      .phases = {description.phases.begin(), description.phases.begin() + description.engine_phases()},
      .lint = lint_schedule(description).value_or(std::vector<LintFinding>())};
  (console.is_json()      ? write_schedule_json
   : options.has("--dot") ? write_schedule_dot
                          : write_schedule_text)(outline, console);
  return outline.has_error() ? exit_code(Status::kFail) : 0;
}

}  // namespace sametick::harness
