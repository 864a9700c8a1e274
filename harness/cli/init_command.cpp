#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "commands/starter.hpp"
#include "report/json_document.hpp"

namespace sametick::harness {

int init_command(const Options& options, Console& console) {
  const std::string& folder = options.operands().front();
  const Starter starter =
      write_starter(folder, options.has("--c-api") ? StarterKind::kCApi : StarterKind::kEcs);
  if (console.is_json()) {
    JsonWriter json(console);
    begin_document(json, "init", Status::kPass);
    json.key("files").begin_array();
    for (const std::string& file : starter.files) json.text(file);
    json.end_array().key("commands").begin_array();
    for (const std::string& command : starter.commands) json.text(command);
    json.end_array().end_object();
    return 0;
  }
  console.write(
      fmt::format("Wrote {} in {}.\n\nBuild it, keep its first run as the golden, and check it:\n\n",
                  in_words(starter.files), printable(folder)));
  for (const std::string& command : starter.commands) console.write("  " + command + "\n");
  console.write(
      "\nThen change the simulation, and `build/game review` says what changed. Commit golden/ too.\n");
  return 0;
}

}  // namespace sametick::harness
