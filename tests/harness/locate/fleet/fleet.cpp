// A game with an engine of its own, to hunt in. FLEET_ variables in the environment stand for another
// machine, or for a change to the code. `fleet play DUMP TICKS RING_BYTES` runs its own loop, with the flight
// recorder.

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <random>
#include <sametick/engine.hpp>
#include <string>
#include <utility>
#include <vector>

extern "C" {
// For a debugger to read.
std::int64_t fleet_tick = 0;
std::int64_t fleet_systems_done = 0;
std::int64_t fleet_hook_wrote = 0;
}

namespace {
using namespace sametick::engine;

std::int64_t knob(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? -1 : std::atoll(value);
}

// True for the first run that asks, and never again.
bool is_first_to_ask() {
  const char* path = std::getenv("FLEET_ONCE");
  if (path == nullptr) return true;
  std::FILE* file = std::fopen(path, "wx");
  return file != nullptr && std::fclose(file) == 0;
}

struct Motion {
  float speed;
};
struct Hull {
  float x;
  std::int32_t hp;
  std::int32_t glow;
};
struct Rules {
  std::int64_t tick;
  std::uint64_t random;
  std::int64_t combo;
};

struct Game {
  Game(Schema schema, std::uint64_t seed, std::int64_t ships)
      : motion(schema.component<Motion>("Motion", {{"speed", &Motion::speed}})),
        hull(knob("FLEET_NO_GLOW") > 0
                 ? schema.component<Hull>("Hull", {{"x", &Hull::x}, {"hp", &Hull::hp}})
                 : schema.component<Hull>("Hull",
                                          {{"x", &Hull::x}, {"hp", &Hull::hp}, {"glow", &Hull::glow}})),
        combo(schema.global<std::int64_t>("Rules", "combo")),
        key(schema.input<std::int64_t>("key", 0, 40)),
        motions(static_cast<std::size_t>(ships)),
        hulls(motions.size(), {0, 100'000, 0}),
        rules{0, seed, 0} {}

  std::uint32_t roll() {
    ++draws;
    rules.random = rules.random * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::uint32_t>(rules.random >> 33);
  }

  // Three keys, in this order, unlock a rule that reads what only presentation sets.
  void listen(std::int64_t pressed) {
    fleet_tick = ++rules.tick;
    if (rules.combo < 3 && pressed == 11 * (rules.combo + 1)) ++rules.combo;
    if (rules.tick == crash_tick) std::abort();
    if (is_hovered && pressed == 5 && rules.tick == knob("FLEET_HOVER_CRASH_TICK")) std::abort();
  }

  void steer(std::int64_t pressed) {
    if (rules.tick == extra_draw_tick) roll();
    for (Motion& each : motions) {
      const auto wind = static_cast<float>(roll() % 100 + pressed);
#ifdef FLEET_DIVIDES
      each.speed = rules.tick < 40 ? wind : wind / 10;
#else
      each.speed = rules.tick < 40 ? wind : wind * 0.1F;
#endif
    }
    if (rules.tick >= gust_tick && gust_tick > 0 && pressed == 7)
      motions[0].speed += static_cast<float>(std::time(nullptr) % 1000);  // The gust.
    if (rules.tick == glitch_tick && motions.size() > 2 && is_first_to_ask()) motions[2].speed += 1;
  }

  void move() {
    for (std::size_t id = 0; id < hulls.size(); ++id) hulls[id].x = hulls[id].x / 2 + motions[id].speed;
  }

  void wear() {
    for (Hull& each : hulls) {
      each.hp -= rules.combo == 3 && is_hovered ? 2 : 1;
      each.glow = rules.tick == blip_tick ? 1 : 0;
    }
    if (twinkles) hulls[0].glow = static_cast<std::int32_t>(std::random_device()() >> 1);
  }

  void show(State state) const {
    state.put_all(motion, motions);
    state.put_all(hull, hulls);
    state.put(combo, 0, rules.combo);
  }

  void save(Writer out) const { out.write(rules, motions, hulls); }

  Component<Motion> motion;
  Component<Hull> hull;
  Field<std::int64_t> combo;
  Input<std::int64_t> key;
  std::vector<Motion> motions;
  std::vector<Hull> hulls;
  Rules rules;
  std::uint64_t draws = 0;
  bool is_hovered = false;
  std::int64_t glitch_tick = knob("FLEET_GLITCH_TICK");
  std::int64_t gust_tick = knob("FLEET_GUST_TICK");
  bool twinkles = knob("FLEET_TWINKLES") > 0;
  std::int64_t blip_tick = knob("FLEET_BLIP_TICK");
  std::int64_t crash_tick = knob("FLEET_CRASH_TICK");
  std::int64_t extra_draw_tick = knob("FLEET_EXTRA_DRAW_TICK");
};

class Fleet {
 public:
  explicit Fleet(Run run)
      : game_(run.schema(), run.seed(), run.param("ships", 64)),
        listen_(run.phase({.name = "Listen", .reads = "", .writes = "Rules"})),
        steer_(run.phase({.name = "Steer", .reads = "", .writes = "Motion"})),
        move_(run.phase({.name = "Move", .reads = "Motion", .writes = "Hull"})),
        wear_(run.phase({.name = "Wear", .reads = "Rules", .writes = "Hull"})) {
    if (knob("FLEET_SETUP_CRASHES") > 0) std::abort();
  }

  void tick(Run run) {
    const auto system = [&](sametick_phase phase, auto body) {
      const PhaseScope scope = run.enter(phase);
      body();
      sametick_phase_drew(run.get(), "wind", std::exchange(game_.draws, 0));
      ++fleet_systems_done;
    };
    fleet_systems_done = 0;
    system(listen_, [&] { game_.listen(run.input(game_.key)); });
    system(steer_, [&] { game_.steer(run.input(game_.key)); });
    system(move_, [&] { game_.move(); });
    system(wear_, [&] { game_.wear(); });
  }

  void show(State state) const { game_.show(state); }
  void present(Run /*run*/, std::uint32_t /*player*/) {
    game_.is_hovered = true;
    fleet_hook_wrote = game_.rules.tick == knob("FLEET_PRESENT_HEALS_TICK") ? game_.hulls[0].hp = 7 : 0;
  }

  void save(Writer out) const {
    if (knob("FLEET_SAVE_CRASHES") > 0) std::abort();
    game_.save(out);
  }

  void load(Reader in) {
    if (knob("FLEET_SAY_LOADS") > 0) std::fputs("fleet loads\n", stderr);
    in.read(game_.rules, game_.motions, game_.hulls);
    if (knob("FLEET_LOAD_LOSES_DICE") > 0) game_.rules.random = 0;
    if (knob("FLEET_LOAD_LOSES_SPEED") > 0) game_.motions[0].speed = 0;
    if (knob("FLEET_LOAD_LOSES_HP") > 0) game_.hulls[0].hp = 0;
    if (knob("FLEET_LOAD_LOSES_COMBO") > 0) fleet_hook_wrote = game_.rules.combo = 9;
    if (knob("FLEET_LOAD_CRASHES") > 0) std::abort();
  }

 private:
  Game game_;
  sametick_phase listen_;
  sametick_phase steer_;
  sametick_phase move_;
  sametick_phase wear_;
};

const Simulation<Fleet> kFleet("fleet", "ships in the wind");
const Simulation<Fleet> kServer("server", "the same ships, under another name");

int play(const char* dump, std::int64_t ticks, std::size_t ring_bytes) {
  constexpr std::uint64_t kSeed = 7;
  const char* name = std::getenv("FLEET_NAME");
  Recorder recorder(
      {.simulation = name != nullptr ? name : "fleet", .ring_bytes = ring_bytes, .seed = kSeed});
  sametick_recorder_param(recorder.get(), "ships", "64");
  Game game(recorder.schema(), kSeed, 64);
  if (knob("FLEET_SAVED_GAME") > 0) game.hulls[1].hp = 5000;
  for (std::int64_t tick = 0; tick <= ticks; ++tick) {
    const std::int64_t pressed = tick == knob("FLEET_LOST_KEY_TICK") ? 0 : 1 + tick / 3 % 7;
    if (tick > 0) {
      game.listen(pressed);
      game.steer(pressed);
      game.move();
      game.wear();
    }
    game.show(recorder.begin(static_cast<std::uint64_t>(tick)));
    if (knob("FLEET_NO_INPUTS") < 0) recorder.input(game.key, 0, pressed);
    if (sametick_recorder_wants_save(recorder.get()) != 0 && knob("FLEET_NO_SAVES") < 0)
      game.save(Writer(recorder.get()));
    if (!recorder.end()) break;
  }
  if (recorder.dump(dump) && recorder.close()) return 0;
  std::fprintf(stderr, "%s\n", sametick_last_error());
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 5 && std::string(argv[1]) == "play")
    return play(argv[2], std::atoll(argv[3]), static_cast<std::size_t>(std::atoll(argv[4])));
  return sametick_main(argc, argv);
}
