#include "game.hpp"

#include <cfenv>
#include <cmath>
#include <sametick/engine.hpp>

namespace games {
namespace {

struct Engine {
  Rule rule;
  sametick_field field;
  sametick_phase phase;  // Negative if the game is to have none.
  bool resets_floats;
  bool shows_sine;
  Match match;
  double value = 0;
};

void* set_up(sametick_run* run, void* rule) {
  const sametick::engine::Run api(run);
  auto* engine = new Engine{.rule = reinterpret_cast<Rule>(rule),
                            .field = api.schema().field<double>("Unit", "value").get(),
                            .phase = api.param("phases", true) ? api.phase({.name = "Rule"}) : -1,
                            .resets_floats = api.param("resets_floats", true),
                            .shows_sine = api.param("shows_sine", false)};
  engine->match.dice = api.seed();
  return engine;
}

void tick(sametick_run* run, void* self) {
  Engine& engine = *static_cast<Engine*>(self);
  if (engine.resets_floats) std::fesetenv(FE_DFL_ENV);
  ++engine.match.tick;
  if (engine.phase >= 0) sametick_phase_begin(run, engine.phase);
  engine.value = engine.rule(engine.match);
  if (engine.phase >= 0) sametick_phase_end(run);
}

void show(sametick_state* state, void* self) {
  const Engine& engine = *static_cast<Engine*>(self);
  sametick_put_f64(state, engine.field, 1,
                   engine.shows_sine ? std::sin(engine.match.tick + 0.5) : engine.value);
}

// A script's edit may compute, and comes before the tick that resets the floating-point modes.
void edit(sametick_run* /*run*/, void* self, sametick_edit* /*line*/) {
  static_cast<Engine*>(self)->match.dice += static_cast<std::uint64_t>(1e9F / from_afar(3.0F));
}

}  // namespace

std::map<std::string, Rule>& rules() {
  static std::map<std::string, Rule> all;
  return all;
}

Game::Game(const char* name, const char* finding, Rule rule) {
  rules()[name] = rule;
  const sametick_simulation hooks{.struct_size = sizeof hooks,
                                  .name = name,
                                  .summary = finding,
                                  .context = reinterpret_cast<void*>(rule),
                                  .setup = set_up,
                                  .tick = tick,
                                  .show = show,
                                  .teardown = [](void* self) { delete static_cast<Engine*>(self); },
                                  .edit = edit};
  sametick_register(&hooks);
}

}  // namespace games

int main(int argc, char** argv) { return sametick_main(argc, argv); }
