// Worlds that reach the corners of the ECS's adapter.
#include <cstdlib>
#include <sametick/simulation.hpp>
#include <thread>

#include "realm.hpp"

namespace {
using namespace sametick;

enum class Mood : std::uint8_t { Calm, Cross };

struct Corner {
  std::int8_t tilt;
  double weight = 0.5;
};
SAMETICK_COMPONENT(Corner, tilt, weight);

struct Shapes {
  bool flag;
  Mood mood;
  std::array<Corner, 2> corners;
  std::int16_t grid[2][3];
  Entity other;
  std::uint64_t frames_seen;
  std::int32_t untouched = 9;
};
SAMETICK_COMPONENT(Shapes, flag, mood, corners, grid, other, frames_seen, untouched);
SAMETICK_LOCAL_FIELDS(Shapes, frames_seen);

struct Leg {
  Vec2 to;
  std::array<std::uint8_t, 2> codes;
};
SAMETICK_COMPONENT(Leg, to, codes);

struct Total {
  std::int64_t sum;
};
SAMETICK_COMPONENT(Total, sum);

struct Counter {
  std::int32_t count;
};
SAMETICK_COMPONENT(Counter, count);

struct Late {};
SAMETICK_TAG(Late);

struct Abacus {
  static constexpr std::string_view kName = "Abacus";
  Counter& synced() { return beads; }
  Counter beads{};
};

// Sums what the systems see, so that a scenario can expect it.
void shapes(World& world, Setup& setup) {
  setup.players(2);
  setup.choice("gear", -3, 3);
  world.declare<Buffer<Leg>>();
  world.provide(Abacus{setup.param("beads", 0, 0, 9)});
  world.set_singleton(Total{});
  world.system("Sum", [](Query<const Shapes> all, Query<const Buffer<Leg>> routes, Service<Abacus> abacus,
                         Input input, Single<Total> total) {
    total->sum = ++abacus->beads.count + 100'000 * static_cast<std::int64_t>(input.value("gear", 1));
    for (const Shapes& each : all) total->sum += each.corners[1].tilt + each.grid[1][2];
    for (const Buffer<Leg>& legs : routes) {
      for (const Leg& leg : legs) total->sum += leg.codes[1];
    }
  });
  world.system("CountFrames", [](Shapes& each) { ++each.frames_seen; })
      .in(Presentation)
      .waive(Lint::FrameWritesSynced);
}

void late(World& world, Setup& setup) {
  if (setup.param("declared", false)) world.declare<Late>();
  world.system("Spawn", [](Commands commands) { commands.spawn(Late{}); });
}

void cycle(World& world, Setup& /*setup*/) {
  world.spawn(Counter{});
  world.system("Hen", [](Counter& counter) { ++counter.count; }).after("Egg");
  world.system("Egg", [](Counter& counter) { --counter.count; }).after("Hen");
}

// The schedule is resolved again after the first frame, before the order of the two comes to matter.
void reschedule(World& world, Setup& /*setup*/) {
  world.spawn(Counter{});
  world.system("Splash", [](World& own) { own.remove_system("Splash"); }).in(Initialization);
  world.system("Add", [](Counter& counter, const Time& time) { counter.count += time.tick == 5 ? 1 : 0; });
  world.system("Double", [](Counter& counter, const Time& time) { counter.count *= time.tick == 5 ? 2 : 1; });
}

void stale(World& world, Setup& /*setup*/) {
  const Entity entity = world.spawn(Counter{});
  world.system("Poke", [entity](Lookup<Counter> counters) { ++counters.get(entity).count; });
}

// One system asks for the counter, and a later one of the same tick writes it.
void handover(World& world, Setup& /*setup*/) {
  const Entity entity = world.spawn(Counter{});
  const auto kept = std::make_shared<Counter*>();
  world.system("Find", [=](World& own) { *kept = &own.get<Counter>(entity); });
  world.system("Count", [=](World& /*own*/) { ++(*kept)->count; }).after("Find");
}

struct Skin {
  std::int32_t texture;
};
SAMETICK_LOCAL_COMPONENT(Skin, texture);

// Its commands are still waiting when each tick ends.
void waiting(World& world, Setup& setup) {
  const int local = setup.param("local", 0, 0, 9);
  const float tilt = setup.param("tilt", 0.5F, 0.1F, 20);
  world.declare<Shapes, Buffer<Skin>>();
  world.spawn(Counter{});
  world.group("Twice").rate(Rate::fixed(world.step() / 2));
  const auto spawn = [=](Commands commands) {
    Shapes shapes{};
    shapes.corners[1].weight = static_cast<double>(tilt);
    shapes.frames_seen = static_cast<std::uint64_t>(local);
    const Entity entity = commands.spawn(shapes);
    for (int i = 0; i < local; ++i) commands.append(entity, Skin{i});
  };
  world.system("Spawn", spawn).in("Twice").commands_at_begin_of(FixedStep);
}

// Nothing orders the two systems. NOTICE_EARLY stands for a change to the code.
void noticing(World& world, Setup& /*setup*/) {
  world.spawn(Counter{});
  world.set_singleton(Total{});
  world.system("Count", [](Counter& counter) { ++counter.count; });
  const std::int32_t mark = std::getenv("NOTICE_EARLY") != nullptr ? 4 : 5;
  world.system("Notice", [mark](const Counter& counter, Single<Total> total) {
    if (counter.count == mark) ++total->sum;
  });
}

struct Tally {
  std::int32_t count;
};
SAMETICK_COMPONENT(Tally, count);

// Enough entities for sets of components to own pages. EDIT stands for a change to the code.
void crowd(World& world, Setup& /*setup*/) {
  const std::string edit = std::getenv("EDIT") != nullptr ? std::getenv("EDIT") : "";
  const auto has = [&](const char* word) { return edit.find(word) != std::string::npos; };
  const bool renames = has("rename");
  if (has("prefab")) world.prefab("Sheep", Total{}, Counter{});
  for (int i = 0; i < (has("more") ? 1900 : 1400); ++i) {
    if (has("prefab")) {
      static_cast<void>(has("tag-some") && i % 9 == 0 ? world.spawn_prefab("Sheep", Late{})
                                                      : world.spawn_prefab("Sheep"));
    } else if (renames) {
      world.spawn(Total{i}, Tally{});
    } else if (has("tag-all") || (has("tag-some") && i % 9 == 0)) {
      world.spawn(Total{i}, Counter{}, Late{});
    } else {
      world.spawn(Total{i}, Counter{});
    }
  }
  world.system("Add", [slip = has("slip")](Total& total, const Time& time) {
    total.sum += slip && time.tick == 6 ? 2 : 1;
  });
  const auto recruit = [renames](Commands commands) {
    static_cast<void>(renames ? commands.spawn(Tally{}) : commands.spawn(Counter{}));
  };
  world.system("Recruit", recruit).commands_at_begin_of(FixedStep);
}

void pair(World& world, Setup& setup) {
  for (const std::int32_t count : {1, 2}) world.spawn(Counter{count});
  SystemBuilder count = world.system("Count", [](Counter& counter) { ++counter.count; });
  if (setup.param("parallel", false)) count.parallel();
}

// It never asks for an order of jobs.
class Staffed {
 public:
  explicit Staffed(engine::Run run)
      : field_(run.schema().global<std::int32_t>("Counter", "count")), is_idle_(run.param("idle", false)) {}
  void set_workers(std::uint32_t workers) { workers_ = workers; }
  void tick(engine::Run /*run*/) {
    if (workers_ > 1 && !is_idle_) return std::thread([this] { ++count_; }).join();
    ++count_;
  }
  void show(engine::State state) const { state.put(field_, 0, count_); }

 private:
  engine::Field<std::int32_t> field_;
  bool is_idle_;
  std::uint32_t workers_ = 1;
  std::int32_t count_ = 0;
};

// No hook of this engine has an address.
class Overloaded {
 public:
  explicit Overloaded(engine::Run run) : field_(run.schema().global<std::int32_t>("Counter", "count")) {}
  void tick(auto /*run*/) { count_ += ++unsaved_; }
  void show(engine::State state) const { state.put(field_, 0, count_); }
  void save(engine::Writer out) const { save(out, count_); }
  static void save(engine::Writer out, std::int32_t count) { out.write(count); }
  void load(auto in) { in.read(count_); }

 private:
  engine::Field<std::int32_t> field_;
  std::int32_t count_ = 0;
  std::int32_t unsaved_ = 0;
};

// It keeps a save in its slot when it may. With `forgets`, only those saves lack the count.
class Keeper {
 public:
  explicit Keeper(engine::Run run)
      : run_(run),
        field_(run.schema().global<std::int32_t>("Counter", "count")),
        forgets_(run.param("forgets", false)) {}
  void tick(engine::Run /*run*/) { ++count_; }
  void show(engine::State state) const { state.put(field_, 0, count_); }
  void save(engine::Writer out) const {
    const int slot = sametick_save_slot(run_.get());
    if (slot >= 0 && !forgets_) kept_[slot] = count_;
    out.write(slot, slot >= 0 ? 0 : count_);
  }
  void load(engine::Reader in) {
    int slot = 0;
    in.read(slot, count_);
    if (slot >= 0) count_ = kept_[slot];
  }

 private:
  engine::Run run_;
  engine::Field<std::int32_t> field_;
  bool forgets_;
  std::int32_t count_ = 0;
  mutable std::int32_t kept_[SAMETICK_SAVE_SLOTS] = {};
};

// More than the stack holds, and more than a row of fixed fields may.
struct Ocean {
  std::int32_t tides;
  std::int32_t depths[2048][2048];
};
SAMETICK_COMPONENT(Ocean, tides, depths);

void ocean(World& world, Setup& /*setup*/) {
  world.set_singleton<Ocean>();
  world.system("Tide", [](Single<Ocean> sea) { sea->depths[2047][++sea->tides] = 1; });
}

const Registration kOceanCase("ocean", "", ocean);
const Registration kRealmCase("realm", "", [](World& world, Setup& setup) {
  setup.players(2);
  realm::set_up(world);
});
const engine::Simulation<Keeper> kKeeperCase("keeper");
const engine::Simulation<Overloaded> kOverloadedCase("overloaded");
const engine::Simulation<Staffed> kStaffedCase("staffed");
const Registration kCrowdCase("crowd", "", crowd);
const Registration kPairCase("pair", "", pair);
const Registration kHandoverCase("handover", "", handover);
const Registration kNoticingCase("noticing", "", noticing);
const Registration kWaitingCase("waiting", "", waiting);
const Registration kShapesCase("shapes", "", shapes);
const Registration kLateCase("late", "", late);
const Registration kCycleCase("cycle", "", cycle);
const Registration kRescheduleCase("reschedule", "", reschedule);
const Registration kStaleCase("stale", "", stale);

}  // namespace
