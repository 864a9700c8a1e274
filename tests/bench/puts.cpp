// What a put costs, with its share of the digest, beside a table of the same rows.
#include <benchmark/benchmark.h>

#include <sametick/engine.hpp>
#include <vector>

namespace {

namespace engine = sametick::engine;

enum class Way { kTable, kNumbers, kStructs };

// As in an old shooter: mostly integers, with a pointer among them that is no state.
struct Actor {
  std::int32_t x, y, z;
  const Actor* next;
  std::int32_t angle, health, flags;
  std::int16_t frame;
  float speed;
};

void put_numbers(sametick_state* state, const std::vector<Actor>& actors) {
  for (std::size_t id = 0; id < actors.size(); ++id) {
    const Actor& actor = actors[id];
    sametick_put_int(state, 0, id, actor.x);
    sametick_put_int(state, 1, id, actor.y);
    sametick_put_int(state, 2, id, actor.z);
    sametick_put_int(state, 3, id, actor.angle);
    sametick_put_int(state, 4, id, actor.health);
    sametick_put_int(state, 5, id, actor.flags);
    sametick_put_int(state, 6, id, actor.frame);
    sametick_put_f32(state, 7, id, actor.speed);
  }
}

void put(benchmark::State& bench, Way way) {
  engine::Recorder recorder({.ring_bytes = 1 << 20, .detail = SAMETICK_RECORD_DIGESTS});
  const auto component = recorder.schema().component<Actor>("Actor", {{"x", &Actor::x},
                                                                      {"y", &Actor::y},
                                                                      {"z", &Actor::z},
                                                                      {"angle", &Actor::angle},
                                                                      {"health", &Actor::health},
                                                                      {"flags", &Actor::flags},
                                                                      {"frame", &Actor::frame},
                                                                      {"speed", &Actor::speed}});
  const std::vector<Actor> actors(static_cast<std::size_t>(bench.range(0)));
  std::uint64_t tick = 0;
  for ([[maybe_unused]] auto each : bench) {
    const engine::State state = recorder.begin(tick++);
    if (way == Way::kTable) state.put_all(component, actors);
    if (way == Way::kNumbers) put_numbers(state.get(), actors);
    for (std::size_t id = 0; way == Way::kStructs && id < actors.size(); ++id)
      state.put(component, id, actors[id]);
    recorder.end();
  }
  if (!recorder.close()) bench.SkipWithError(sametick_last_error());
}

BENCHMARK_CAPTURE(put, table, Way::kTable)->Arg(3000);
BENCHMARK_CAPTURE(put, numbers, Way::kNumbers)->Arg(3000);
BENCHMARK_CAPTURE(put, structs, Way::kStructs)->Arg(3000);

}  // namespace
