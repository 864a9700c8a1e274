// A rollback game for two, with a flight recorder inside.
//   record-duel play PLAYER TRACE [slip|mishear]   plays one side, perhaps with a bug, and dumps the ring
//   record-duel COMMAND...                         any command of sametick's, such as replay
#include <cmath>
#include <cstdio>
#include <sametick/engine.hpp>
#include <string_view>

namespace {
using namespace sametick::engine;

constexpr std::uint64_t kTicks = 3000;
constexpr std::uint64_t kLagTicks = 3;
constexpr std::uint64_t kBugTick = 2900;

using Pushes = std::array<std::int64_t, 2>;

struct Fighter {
  float x, speed;
};

// Two fighters on a rope.
struct Game {
  void step(const Pushes& pushes) {
    const float stretch = fighters[1].x - fighters[0].x;
    for (std::size_t i = 0; i < 2; ++i) {
      fighters[i].speed += (static_cast<float>(pushes[i]) + (i == 0 ? stretch : -stretch)) / 60;
      fighters[i].x += fighters[i].speed / 60;
    }
  }

  std::array<Fighter, 2> fighters = {{{-1, 0}, {1, 0}}};
};

// The recorder and the harness are shown the game in the same way.
struct View {
  explicit View(Schema schema)
      : fighter(schema.component<Fighter>("Fighter", {{"x", &Fighter::x}, {"speed", &Fighter::speed}})),
        push(schema.input<std::int64_t>("push", -1, 1)) {
    schema.players(2);
  }
  void show(State state, const Game& game) const { state.put_all(fighter, game.fighters); }

  Component<Fighter> fighter;
  Input<std::int64_t> push;
};

void record(Recorder& recorder, const View& view, std::uint64_t tick, const Pushes& pushes,
            const Game& game) {
  view.show(recorder.begin(tick), game);
  for (std::uint32_t player = 0; player < 2; ++player) recorder.input(view.push, player, pushes[player]);
  if (recorder.wants_save()) recorder.writer().write(game);
  recorder.end();
}

// Stands in for a gamepad and the network.
std::int64_t push_of(std::size_t player, std::uint64_t tick) {
  return static_cast<std::int64_t>(tick / (17 + 6 * player) % 3) - 1;
}

int play(std::size_t me, const char* path, std::string_view bug) {
  Recorder recorder({.simulation = "duel", .ring_bytes = 32 << 10, .rollback_ticks = kLagTicks});
  const View view(recorder.schema());
  Game agreed;
  record(recorder, view, 0, {}, agreed);
  for (std::uint64_t tick = 1; tick <= kTicks; ++tick) {
    // The other player's input for this tick has arrived: go back, and play it as it really was.
    Pushes pushes = {push_of(0, tick), push_of(1, tick)};
    if (tick == kBugTick && bug == "mishear") pushes[1 - me] = pushes[1 - me] == 0 ? 1 : 0;
    agreed.step(pushes);
    if (tick == kBugTick && bug == "slip") agreed.fighters[1].x = std::nextafter(agreed.fighters[1].x, 1e9F);
    record(recorder, view, tick, pushes, agreed);
    recorder.confirm(tick);

    Game predicted = agreed;
    for (std::uint64_t ahead = tick + 1; ahead <= tick + kLagTicks; ++ahead) {
      pushes[me] = push_of(me, ahead);
      predicted.step(pushes);
      record(recorder, view, ahead, pushes, predicted);
    }
  }
  if (recorder.dump(path) && recorder.close()) return 0;
  std::fprintf(stderr, "%s\n", sametick_last_error());
  return 2;
}

// What `replay` and `bisect` run.
class Driven {
 public:
  explicit Driven(Run run) : view_(run.schema()) {}
  void tick(Run run) { game_.step({run.input(view_.push, 0), run.input(view_.push, 1)}); }
  void show(State state) const { view_.show(state, game_); }
  void save(Writer out) const { out.write(game_); }
  void load(Reader in) { in.read(game_); }

 private:
  View view_;
  Game game_;
};

const Simulation<Driven> kDuel("duel", "two fighters on a rope");

}  // namespace

int main(int argc, char** argv) {
  if (argc < 4 || argv[1] != std::string_view("play")) return sametick_main(argc, argv);
  return play(argv[2] == std::string_view("0") ? 0 : 1, argv[3], argc > 4 ? argv[4] : "");
}
