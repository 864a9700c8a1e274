#include <fmt/format.h>

#include "base/operand.hpp"
#include "cli/commands.hpp"
#include "cli/run_operands.hpp"
#include "commands/shrink.hpp"
#include "report/json_document.hpp"

namespace sametick::harness {
namespace {

Prepared scenario_to_shrink(const Options& options) {
  ComparedRun side = open_run(options, options.operands().front(), options.launcher());
  if (side.is_from_trace) side.prepared.scenario = spelled_out_scenario_of(side);
  return std::move(side.prepared);
}

std::string rerun_of_shrunk(const Options& options, const Shrunk& shrunk) {
  std::vector<std::string> words = options.own_command({"verify", as_operand(options.output())});
  if (!shrunk.checks_to_rerun.empty())
    words.insert(words.end(), {"--checks", join(shrunk.checks_to_rerun, ",")});
  for (std::string& word : options.given({"--exec", "--against", "--runs", "--timeout", "--ignore"}))
    words.push_back(std::move(word));
  return shell_line(words);
}

void write_size(JsonWriter& json, const char* key, const ScenarioSize& size) {
  json.key(key).begin_object().key("ticks").number(size.ticks).key("inputs").number(size.inputs);
  json.key("edits").number(size.edits).key("spawned").number(size.spawned).end_object();
}

void write_shrunk_json(const Options& options, const Shrunk& shrunk, Console& console) {
  JsonWriter json(console);
  begin_document(json, "shrink", Status::kPass);
  json.key("path").text(options.output());
  if (!shrunk.check.empty()) json.key("check").text(shrunk.check);
  if (!shrunk.system.empty()) json.key("system").text(shrunk.system);
  json.key("tick").number(shrunk.tick).key("complete").boolean(shrunk.is_complete);
  write_size(json, "before", shrunk.before);
  write_size(json, "after", shrunk.after);
  json.key("candidates").number(shrunk.candidates);
  if (!shrunk.notes.empty()) {
    json.key("notes").begin_array();
    for (const std::string& note : shrunk.notes) json.text(note);
    json.end_array();
  }
  json.key("reproduce").text(rerun_of_shrunk(options, shrunk)).end_object();
}

std::string shrunk_text(const Options& options, const Shrunk& shrunk) {
  std::string notes;
  for (const std::string& note : shrunk.notes) notes += "  note: " + printable(note) + "\n";
  return fmt::format("wrote {}: {}\n  it {}, at tick {}\n  {} {}\n{}  rerun: {}\n",
                     printable(options.output()), shrunk.after.in_words(), printable(shrunk.failure),
                     shrunk.tick,
                     shrunk.is_complete ? "no single step makes it smaller, after"
                                        : "it may shrink further: this is the best of",
                     counted(shrunk.candidates, "candidate"), notes, rerun_of_shrunk(options, shrunk));
}

}  // namespace

int shrink_command(const Options& options, Console& console) {
  refuse_overrides_of_traces(options);
  ShrinkOptions shrinking{.verifying = options.verify_options(), .output = options.output()};
  if (const auto seconds = options.real("--budget"))
    shrinking.budget = std::chrono::duration<double>(*seconds);
  Shrunk shrunk;
  std::string progress = "looking for a check that fails";
  shrinking.on_run = [&](double share) { console.show_progress(share, progress); };
  shrinking.on_candidate = [&] {
    if (shrunk.candidates == 0) {
      console.say(printable(fmt::format("{} {}, with {}", options.operands().front(), shrunk.failure,
                                        shrunk.before.in_words())) +
                  "\n");
    }
    progress = "down to " + shrunk.after.in_words();
  };
  Workers workers = options.workers();
  try {
    shrink(scenario_to_shrink(options), shrinking, workers, shrunk);
  } catch (const Interrupted&) {
    if (shrunk.is_written) console.say(shrunk_text(options, shrunk));
    throw;
  }
  if (console.is_json()) {
    write_shrunk_json(options, shrunk, console);
  } else {
    console.write(shrunk_text(options, shrunk));
  }
  return 0;
}

}  // namespace sametick::harness
