// A snapshot of the ECS, or a delta. Its checksum is added here, as it would stop nearly every mutation.
#include <sametick/ecs.hpp>

#include "../support/snapshot_seal.hpp"
#include "target.hpp"

namespace sametick::fuzz {
namespace {

using Bytes = std::vector<std::byte>;

struct Age {
  std::uint8_t ticks = 0;
  bool odd = false;
};
struct Link {
  Entity to;
};
struct Item {
  std::uint16_t kind = 0;
};
struct Mark {};
struct Died {
  std::uint8_t age = 0;
};
struct Score {
  std::uint32_t points = 0;
};
SAMETICK_COMPONENT(Age, ticks, odd);
SAMETICK_COMPONENT(Link, to);
SAMETICK_COMPONENT(Item, kind);
SAMETICK_TAG(Mark);
SAMETICK_COMPONENT(Died, age);
SAMETICK_COMPONENT(Score, points);

void grow(Entity entity, Age& age, Random random, Commands commands, EventWriter<Died> died) {
  age.ticks += random.stream("grow", entity).between(1, 40);
  age.odd = !age.odd;
  if (age.ticks < 100) return;
  died.send({age.ticks});
  commands.destroy(entity);
  commands.append(commands.spawn(Age{}, Mark{}), Item{age.ticks});
}

void follow(const Link& link, Lookup<const Age> ages, Single<Score> score, Changed<Link>) {
  if (ages.contains(link.to)) ++score->points;
}

int slow_steps = 0;  // In this tick.

void tick(World& world) {
  slow_steps = 0;
  world.tick();
}

void mourn(EventReader<Died> died, State<Item> last, Commands commands) {
  claim(++slow_steps < 70'000, "a tick comes to an end");
  for (const Died& each : died) last->kind = each.age;
  if (slow_steps > 2) return;
  const Entity follower = commands.spawn(Mark{});
  commands.add(follower, Link{commands.spawn(Age{})});
}

// It has every kind of state, with commands and events that wait from one tick to the next.
void set_up(World& world) {
  world.declare<Link, Mark, Buffer<Item>>();
  world.declare_input("fire");
  world.set_singleton<Score>();
  world.group("Slow").rate(Rate::fixed(hertz(25))).last();
  world.group("Third").rate(Rate::every(3));
  world.system("Grow", grow);
  world.system("Follow", follow).in("Third");
  world.system("Mourn", mourn).in("Slow").commands_at_begin_of("Slow");
  for (int i = 0; i < 4; ++i) world.spawn(Age{static_cast<std::uint8_t>(25 * i)});
  world.latch().hold("fire", 1);
  for (int i = 0; i < 3; ++i) tick(world);
}

Bytes sealed(std::string_view input) {
  Bytes bytes(input.size() + sizeof(std::uint64_t));
  input.copy(reinterpret_cast<char*>(bytes.data()), input.size());
  test::reseal(bytes);
  return bytes;
}

std::string unsealed(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size() - sizeof(std::uint64_t)};
}

// None if the world refuses to go on, as it does once a forged clock runs out.
std::optional<Bytes> future_of(World& world) try {
  for (int i = 0; i < 3; ++i) tick(world);
  world.destroy(world.spawn(Age{}));
  return world.save().encode(LocalValues::Include);
} catch (const WorldError&) {
  return std::nullopt;
}

}  // namespace

bool try_input(std::string_view input) {
  static World receiver;
  static const Snapshot base = (set_up(receiver), receiver.save());
  Snapshot decoded;
  try {
    decoded = receiver.decode(sealed(input), base);
  } catch (const WorldError&) {
    return false;
  }
  World world = receiver.clone();
  world.restore(decoded);
  claim(world.query<Entity>().count() == world.entity_count(), "a query finds every entity");
  const Bytes restored = world.save().encode(LocalValues::Include);
  const std::optional<Bytes> future = future_of(world);
  if (!future) return false;
  (void)world.decode(*future);
  world.restore(world.decode(restored));
  claim(future_of(world) == future, "a restored world goes on in the same way each time");
  return true;
}

std::vector<std::string> seeds() {
  World world;
  set_up(world);
  const Snapshot base = world.save();
  std::vector<std::string> inputs;
  for (int i = 0; i < 4; ++i) {
    world.set_paused(i == 3);
    tick(world);
    inputs.push_back(unsealed(world.save().encode()));
    inputs.push_back(unsealed(world.save().encode(LocalValues::Include)));
    inputs.push_back(unsealed(world.save().encode_delta(base)));
  }
  return inputs;
}

}  // namespace sametick::fuzz
