#include "busy_world.hpp"

namespace sametick::test {
namespace {

struct Mass {
  bool heavy;
  float total;
};
SAMETICK_COMPONENT(Mass, heavy, total);

struct Ledger {
  static constexpr std::string_view kName = "Ledger";
  Score& synced() { return entries; }
  Score entries;
};

void age(Entity entity, X& x, Random random, Commands commands, EventWriter<Ping> pings) {
  x.value += random.stream("age", entity).between(0, 20);
  if (x.value < 100) return;
  pings.send({x.value});
  commands.destroy(entity);
  commands.append(commands.spawn(X{}, Mark{}), Item{x.value});
}

void breed(Entity entity, Y& y, Commands commands, EventWriter<Ping> pings) {
  if (++y.value % 50 != 0) return;
  pings.send({-y.value});
  commands.add(entity, Link{commands.spawn(X{y.value / 2})});
}

void blink(Entity entity, const X& x, Toggle<Mark> marks, Lookup<const Mark> marked) {
  if (marked.contains(entity)) marks.set_enabled(entity, x.value % 2 == 0);
}

// A sum of floats, which shows any change in the order of adding.
void weigh(Query<const X, Without<Mark>> query, Single<Mass> mass) {
  const auto add = [](float& sum, const X& x) { sum += 1 / (0.3F + static_cast<float>(x.value)); };
  mass->total += query.reduce(0.0F, add, std::plus<>());
  mass->heavy = !mass->heavy;
}

void listen(EventReader<Ping> pings, State<Item> hash, Service<Ledger> ledger, Commands commands) {
  for (const Ping& ping : pings) hash->value = (hash->value * 31 + ping.value) % 1'000'003;
  commands.spawn(Z{hash->value + ++ledger->entries.value});
}

void notice(Z& z, Changed<Z>) { ++z.value; }

}  // namespace

void set_up_busy_world(World& world, int entities) {
  world.declare<Link, Buffer<Item>>();
  world.set_singleton<Mass>();
  world.provide(Ledger{});
  world.group("Slow").rate(Rate::fixed(hertz(25))).last();
  world.system("Age", age).parallel();
  world.system("Breed", breed).parallel();
  world.system("Blink", blink).parallel().after("Age").after("Breed");
  world.system("Weigh", weigh).after("Blink");
  world.system("Notice", notice).after("Blink");
  world.system("Listen", listen).in("Slow").commands_at_begin_of("Slow");
  for (int i = 0; i < entities; ++i) i % 2 == 0 ? world.spawn(X{i % 100}, Mark{}) : world.spawn(X{}, Y{i});
}

std::vector<Bytes> history_of(World& world, int ticks) {
  std::vector<Bytes> history;
  Snapshot reused;
  for (int i = 0; i < ticks; ++i) {
    world.tick();
    world.save(reused);
    history.push_back(reused.encode(LocalValues::Include));
  }
  return history;
}

}  // namespace sametick::test
