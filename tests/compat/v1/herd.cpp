// A program that keeps ECS saves, as it was written against version 1.
// `herd write` stored herd.snapshot and herd-delta.snapshot. `herd` restores each, runs on, and prints the
// state.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <sametick/ecs.hpp>

namespace {
using namespace sametick;

struct Sheep {
  bool shorn;
  std::int32_t wool;
};
SAMETICK_COMPONENT(Sheep, shorn, wool);

struct Hungry {};
SAMETICK_TAG(Hungry);

struct Meal {
  std::uint16_t tick;
};
SAMETICK_COMPONENT(Meal, tick);

struct Meadow {
  std::int64_t grass;
};
SAMETICK_COMPONENT(Meadow, grass);

void graze(Sheep& sheep, Buffer<Meal>& meals, With<Hungry>, Single<Meadow> meadow, const Time& time) {
  meadow->grass -= ++sheep.wool;
  meals.push_back({static_cast<std::uint16_t>(time.tick)});
}

void store(const char* path, const std::vector<std::byte>& bytes) {
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
}

Snapshot load(World& world, const char* path, const Snapshot& base) {
  std::ifstream file(path, std::ios::binary);
  const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
  return world.decode(std::as_bytes(std::span(bytes)), base);
}

void write_saves(World& world) {
  world.set_singleton(Meadow{1000});
  const Entity first = world.spawn(Sheep{false, 10}, Buffer<Meal>{}, Hungry{});
  const Entity lost = world.spawn(Sheep{false, 20}, Buffer<Meal>{}, Hungry{});
  const Entity last = world.spawn(Sheep{true, 30}, Buffer<Meal>{}, Hungry{});
  world.tick();
  world.destroy(lost);
  world.set_enabled<Hungry>(last, false);
  const Snapshot base = world.save();
  store("herd.snapshot", base.encode());
  world.tick();
  world.remove<Hungry>(first);
  world.set_enabled<Hungry>(last, true);
  store("herd-delta.snapshot", world.save().encode_delta(base));
}

void run_on(World& world, const Snapshot& from) {
  world.restore(from);
  world.spawn(Sheep{}, Buffer<Meal>{}, Hungry{});  // Takes the lost sheep's slot.
  world.tick();
  std::printf("tick %d, grass %d\n", static_cast<int>(world.time().tick),
              static_cast<int>(world.singleton<const Meadow>().grass));
  world.query<Entity, const Sheep, const Buffer<Meal>>().each(
      [](Entity entity, const Sheep& sheep, const Buffer<Meal>& meals) {
        std::printf("%u.%u: %s %d, ate at", entity.index, entity.generation, sheep.shorn ? "shorn" : "woolly",
                    sheep.wool);
        for (const Meal& meal : meals) std::printf(" %d", meal.tick);
        std::printf("\n");
      });
}

}  // namespace

int main(int argc, char** /*argv*/) try {
  World world;
  world.system("Graze", graze);
  if (argc > 1) {
    write_saves(world);
    return 0;
  }
  const Snapshot base = load(world, "herd.snapshot", {});
  run_on(world, base);
  run_on(world, load(world, "herd-delta.snapshot", base));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
