// A scenario file, for a simulation that has every kind of field.
#include "base/error.hpp"
#include "harness/scenario/game.hpp"
#include "scenario/expectation.hpp"
#include "scenario/input_feed.hpp"
#include "support/saved_text.hpp"
#include "target.hpp"

namespace sametick::fuzz {

using namespace harness;

bool try_input(std::string_view input) {
  Scenario scenario;
  try {
    scenario = test::load_text(std::string(input));
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    claim(message.starts_with("game.toml:"), "a refusal names the file");
    claim(message.find_first_of("\x1B\n") == std::string_view::npos, "a refusal is one printable line");
    return false;
  }
  const Schema schema = test::game_schema();
  const std::string written = format_scenario(scenario, schema);
  const Scenario reread = test::load_text(written);
  const ScenarioChanges changes = scenario_changes(scenario, reread);
  claim(changes.setup.empty() && changes.script.empty() && format_scenario(reread, schema) == written,
        "a scenario that is written out reads back the same");
  resolve_scenario(scenario, schema, test::game_params());
  claim(format_scenario(scenario, schema) == written, "resolving twice changes nothing");

  InputFeed feed(scenario, schema);
  for (const Tick tick : {Tick{1}, scenario.ticks}) feed.at(tick);
  Snapshot empty;
  empty.components.resize(schema.components.size());
  for (const Expectation& expectation : scenario.expectations) (void)unmet(expectation, schema, empty, {});
  return true;
}

std::vector<std::string> seeds() {
  const std::string head = "simulation = 'game'\nticks = 9\n";
  return {test::kWholeScenario,
          test::as_utf16("\uFEFF" + head, true),
          head + "[[spawn]]\ntick = 0\n[spawn.Name]\ntext = '''a\r\n[b]''' # c\n[[spawn.Path]]\nx = 0x1_0\n",
          head + "set = [{ tick = 1, entity = 3, Path = { x = [1, 0] }, Body.v = [1e3, '0x1.8p1', -inf] }]\n",
          head + "[[input]]\nrandom = true\n[[input]]\ntick = 2\nname = 'thrust'\nvalue = 0.5\n",
          head + "[[expect]]\ntick = 1\nentity = 1\nPath = { x = [1, {}] }\nName = { blob = '00' }\n"};
}

}  // namespace sametick::fuzz
