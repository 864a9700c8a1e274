// What the flight recorder adds to the tick of a Box2D world whose bodies are all awake.
#include <benchmark/benchmark.h>
#include <box2d/box2d.h>
#include <sametick/sametick.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <vector>

namespace {

enum class Shown { kNot, kFields, kColumns };

constexpr std::array kBodyFields = {"x", "y", "angle", "vx", "vy", "spin"};
using BodyRow = std::array<float, kBodyFields.size()>;

BodyRow row_of(const b2Body& body) {
  const b2Vec2& position = body.GetPosition();
  const b2Vec2& velocity = body.GetLinearVelocity();
  return {position.x, position.y, body.GetAngle(), velocity.x, velocity.y, body.GetAngularVelocity()};
}

// Boxes and balls, heaped in a bin.
std::vector<b2Body*> fill_bin(b2World& world, int count) {
  world.SetAllowSleeping(false);
  const b2BodyDef fixed;
  const b2Vec2 corners[] = {{-12, 0}, {-12, 100}, {12, 100}, {12, 0}};
  b2ChainShape bin;
  bin.CreateLoop(corners, 4);
  world.CreateBody(&fixed)->CreateFixture(&bin, 0);
  b2PolygonShape box;
  box.SetAsBox(0.45f, 0.45f);
  b2CircleShape ball;
  ball.m_radius = 0.45f;
  std::vector<b2Body*> bodies;
  for (int i = 0; i < count; ++i) {
    const int level = i / 20;
    b2BodyDef moving;
    moving.type = b2_dynamicBody;
    moving.position.Set(-10.5f + 1.1f * float(i % 20) + 0.03f * float(level % 5), 1 + 1.1f * float(level));
    bodies.push_back(world.CreateBody(&moving));
    bodies.back()->CreateFixture(i % 3 == 0 ? static_cast<b2Shape*>(&ball) : &box, 1);
  }
  return bodies;
}

void show_fields(sametick_state* state, const std::vector<b2Body*>& bodies) {
  for (std::size_t id = 0; id < bodies.size(); ++id) {
    sametick_field field = 0;
    for (const float value : row_of(*bodies[id])) sametick_put_f32(state, field++, id, value);
  }
}

// Box2D keeps its bodies in a linked list, so copying them into columns is part of the cost.
void show_columns(sametick_state* state, const std::vector<b2Body*>& bodies, std::vector<BodyRow>& rows) {
  for (std::size_t id = 0; id < bodies.size(); ++id) rows[id] = row_of(*bodies[id]);
  std::array<sametick_column, kBodyFields.size()> columns{};
  for (std::size_t f = 0; f < columns.size(); ++f) columns[f] = {&rows[0][f], sizeof(BodyRow)};
  const sametick_table table{sizeof table, 0, rows.size(), columns.data(), columns.size()};
  sametick_put_table(state, &table);
}

// A few percent is less than the noise between cases, so each case also times the recorder within its own
// ticks, and reports that as `added_percent`.
void box2d_tick(benchmark::State& bench, Shown shown, sametick_detail detail) {
  using Clock = std::chrono::steady_clock;
  b2World world({0, -10});
  const std::vector<b2Body*> bodies = fill_bin(world, static_cast<int>(bench.range(0)));
  const auto step = [&] { world.Step(1.0f / 60, 8, 3); };
  for (int settling = 0; settling < 200; ++settling) step();

  const sametick_recorder_options options{
      .struct_size = sizeof options, .ring_bytes = 1 << 20, .detail = detail};
  sametick_recorder* recorder = sametick_recorder_open(&options);
  sametick_schema* schema = sametick_recorder_schema(recorder);
  const sametick_component body = sametick_declare_component(schema, "Body", 0);
  for (const char* name : kBodyFields) sametick_declare_field(schema, body, name, SAMETICK_F32, 1, 0);

  std::vector<BodyRow> rows(bodies.size());
  std::vector<double> shares;
  std::uint64_t tick = 0;
  for ([[maybe_unused]] auto each : bench) {
    const auto start = Clock::now();
    step();
    const auto stepped = Clock::now();
    if (shown != Shown::kNot) {
      sametick_state* state = sametick_recorder_begin(recorder, tick++);
      shown == Shown::kFields ? show_fields(state, bodies) : show_columns(state, bodies, rows);
      sametick_recorder_end(recorder, nullptr);
    }
    shares.push_back(std::chrono::duration<double>(Clock::now() - stepped) / (stepped - start));
  }
  // The median, since a tick in which the thread was put aside says nothing.
  const auto middle = shares.begin() + static_cast<std::ptrdiff_t>(shares.size() / 2);
  std::nth_element(shares.begin(), middle, shares.end());
  bench.counters["added_percent"] = 100 * *middle;
  if (sametick_recorder_close(recorder) != SAMETICK_OK) bench.SkipWithError(sametick_last_error());
}

BENCHMARK_CAPTURE(box2d_tick, bare, Shown::kNot, SAMETICK_RECORD_DIGESTS)->Arg(200);
BENCHMARK_CAPTURE(box2d_tick, fields, Shown::kFields, SAMETICK_RECORD_DIGESTS)->Arg(200);
BENCHMARK_CAPTURE(box2d_tick, columns, Shown::kColumns, SAMETICK_RECORD_DIGESTS)->Arg(200);
BENCHMARK_CAPTURE(box2d_tick, columns_and_state, Shown::kColumns, SAMETICK_RECORD_STATE)->Arg(200);

}  // namespace
