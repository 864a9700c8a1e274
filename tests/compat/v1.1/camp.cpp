// A game on the ECS with commands, a map and prefabs, as it was written against version 1.1.
// `camp write` stored the two snapshots. `camp restore` restores each, runs on, and prints the state.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <optional>
#include <sametick/changes.hpp>
#include <sametick/grid.hpp>
#include <sametick/hierarchy.hpp>
#include <sametick/list.hpp>
#include <sametick/player_commands.hpp>
#include <sametick/simulation.hpp>

namespace {
using namespace sametick;

enum class Soil : std::uint8_t { Bare, Sown };
SAMETICK_ENUM(Soil, Bare, Sown);

struct Plot {
  Soil soil = Soil::Bare;
};
SAMETICK_COMPONENT(Plot, soil);

struct Coins {
  std::int32_t cents = 0;
};
SAMETICK_NUMBER(std::int32_t, Coins);

class Pouch {
 public:
  void add() { ++seeds_; }

 private:
  std::int32_t seeds_ = 0;
  SAMETICK_MEMBERS(Pouch, seeds_);
};

struct Farmer {
  Text<8> name{};
  List<std::int32_t, 4> rows{};
  std::optional<Entity> helper{};
  Coins wage{};
  Pouch pouch{};
};
SAMETICK_COMPONENT(Farmer, name, rows, helper, wage, pouch);

struct Hoe {};
SAMETICK_TAG(Hoe);

struct Tint {
  std::int32_t shade = 0;
};
SAMETICK_LOCAL_COMPONENT(Tint, shade);

struct Sow {
  List<Entity, 2> farmers;
  std::int32_t row = 0;
};
SAMETICK_COMPONENT(Sow, farmers, row);

struct Ledger {
  std::int32_t hired = 0, left = 0;
};
SAMETICK_COMPONENT(Ledger, hired, left);

struct Census {
  static constexpr const char* kName = "Census";
  void after_restore(const World& /*world*/) { ++restores; }
  int restores = 0;
};

void sow(PlayerCommands<Sow> orders, Lookup<Farmer> farmers, Grid<Plot> field, Commands commands) {
  for (const auto& [player, order] : orders) {
    field.set(0, order.row, {Soil::Sown});
    for (const Entity entity : order.farmers) {
      if (!farmers.contains(entity)) continue;
      Farmer& farmer = farmers.get(entity);
      farmer.pouch.add();
      farmer.rows = {order.row};
      if (order.row == 3) commands.destroy_with_children(entity);
      if (!farmer.helper) farmer.helper = commands.spawn_prefab("Hand");
    }
  }
}

void keep_books(Gained<Farmer> hired, Lost<Farmer> left, Single<Ledger> ledger) {
  for ([[maybe_unused]] const Entity entity : hired) ++ledger->hired;
  for ([[maybe_unused]] const Entity entity : left) ++ledger->left;
}

void build(World& world) {
  world.prefab("Tool", Hoe{});
  world.prefab("Hand", Farmer{.name = "hand", .wage = {250}}, Tint{}).child("Tool");
  declare_command<Sow>(world).among<Farmer>("farmers").range("row", 0, 3);
  make_grid<Plot>(world, 2, 4);
  world.set_singleton(Ledger{});
  world.provide(Census{});
  world.system("Sow", sow);
  world.system("KeepBooks", keep_books).after("Sow");
}

const Registration kCamp("camp", "farmers sow a field", [](World& world, Setup& /*setup*/) { build(world); });

void store(const char* path, const std::vector<std::byte>& bytes) {
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
}

void write_saves(World& world) {
  const Entity first = world.spawn_prefab("Hand", Tint{7});
  world.latch().command(Sow{{first}, 2}, 0);
  world.tick();
  store("camp-local.snapshot", world.save().encode(LocalValues::Include));
  store("camp.snapshot", world.save().encode());
}

void run_on(const char* path) {
  World world;
  build(world);
  std::ifstream file(path, std::ios::binary);
  const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
  world.restore(world.decode(std::as_bytes(std::span(bytes))));
  world.tick();
  int shades = 0;
  world.query<const Tint>().each([&](const Tint& tint) { shades += tint.shade; });
  std::printf("hired %d, tools %d, sown %d, shades %d\n", world.singleton<const Ledger>().hired,
              static_cast<int>(world.query<const Parent>().count()),
              grid_of<Plot>(world).at(0, 2).soil == Soil::Sown ? 1 : 0, shades);
}

}  // namespace

int main(int argc, char** argv) try {
  if (sametick_is_command(argc, argv) != 0) return sametick_main(argc, argv);
  if (argc > 1 && argv[1] == std::string_view("write")) {
    World world;
    build(world);
    write_saves(world);
    return 0;
  }
  run_on("camp-local.snapshot");
  run_on("camp.snapshot");
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
