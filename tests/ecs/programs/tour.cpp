// Fuses burn down and explode. It shows commands, events, a slower group, workers and a rollback.
#include <sametick/ecs.hpp>

using namespace sametick;

struct Fuse {
  std::int32_t ticks_left;
};
struct Exploded {
  Entity bomb;
};
struct Score {
  std::uint32_t explosions;
};
SAMETICK_COMPONENT(Fuse, ticks_left);
SAMETICK_COMPONENT(Exploded, bomb);
SAMETICK_COMPONENT(Score, explosions);

void plant(Commands commands, Random random) { commands.spawn(Fuse{random.stream("fuse").between(10, 40)}); }

void burn(Entity bomb, Fuse& fuse, Commands commands, EventWriter<Exploded> exploded) {
  if (--fuse.ticks_left > 0) return;
  exploded.send({bomb});
  commands.destroy(bomb);
}

void count(EventReader<Exploded> exploded, Single<Score> score) { score->explosions += exploded.size(); }

void set_up(World& world) {
  world.set_singleton<Score>();
  world.group("Planning").rate(Rate::fixed(hertz(10))).first();
  world.system("Plant", plant).in("Planning");
  world.system("Burn", burn).parallel();
  world.system("Count", count).after("Burn");
}

int main() {
  World world({.seed = 7});
  set_up(world);
  const Snapshot start = world.save();
  for (int tick = 0; tick < 100; ++tick) world.tick();
  const std::vector<std::byte> first_time = world.save().encode();

  world.restore(start);
  world.set_workers(4);
  for (int tick = 0; tick < 100; ++tick) world.tick();
  const bool same = world.save().encode() == first_time;

  return same && world.singleton<const Score>().explosions > 0 && world.schedule().findings.empty() ? 0 : 1;
}
