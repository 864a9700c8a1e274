// The commands that write or read one trace, or a few.
#include <fmt/format.h>

#include "cli/commands.hpp"
#include "commands/record.hpp"
#include "compare/diff.hpp"
#include "logs/inspect.hpp"
#include "report/json_document.hpp"
#include "report/trace_outline.hpp"

namespace sametick::harness {

int record_command(const Options& options, Console& console) {
  const std::string path = options.output();
  const RecordOptions recording{
      .detail = static_cast<Detail>(options.choice("--detail", {"digests", "systems", "state"})),
      .pinned = !options.has("--unpinned")};
  const Prepared prepared = options.prepare_operand();
  const Scenario& scenario = prepared.scenario;
  const std::string digest = hex64(record(options.launcher(), prepared, recording, path));
  if (console.is_json()) {
    JsonWriter json(console);
    begin_document(json, "record", Status::kPass);
    json.key("name").text(scenario.name);
    json.key("seed").text(std::to_string(scenario.seed)).key("ticks").number(scenario.ticks);
    json.key("digest").text(digest).key("path").text(path).end_object();
  } else {
    console.write(fmt::format("wrote {}: {} of `{}` with seed {}, digest {}\n", printable(path),
                              counted(scenario.ticks, "tick"), printable(scenario.name), scenario.seed,
                              digest));
  }
  return 0;
}

int diff_command(const Options& options, Console& console) {
  return console.report(diff_files(
      options.operands(),
      {.pictures = options.has("--html"), .ignore = options.all("--ignore"), .logs = options.logs()}));
}

int inspect_command(const Options& options, Console& console) {
  const std::optional<Tick> tick = options.number("--tick");
  const bool exports = tick || options.has("--jsonl");
  if (exports && console.is_json())
    throw InputError("--json", "it cannot be used with --jsonl or --tick, which print many documents");
  if (exports) {
    export_jsonl(options.operands().front(), options.logs(), tick, console);
    return 0;
  }
  const auto source = open_source(options.operands().front(), options.logs());
  if (console.is_json()) {
    write_outline_json(*source, console);
  } else {
    write_outline_text(*source, console.style().verbose, console);
  }
  return source->ending().kind == Ending::kComplete ? 0 : exit_code(Status::kBadInput);
}

}  // namespace sametick::harness
