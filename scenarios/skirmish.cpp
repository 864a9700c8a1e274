// Two players mine ore, train units and fight, as in a lockstep strategy game. It shows commands from
// players, fixed-point numbers, a tile map, prefabs with children, and a spatial index that follows changes.
#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <sametick/changes.hpp>
#include <sametick/grid.hpp>
#include <sametick/hierarchy.hpp>
#include <sametick/list.hpp>
#include <sametick/player_commands.hpp>
#include <sametick/simulation.hpp>

namespace {

using namespace sametick;
using namespace std::chrono_literals;

constexpr int kMapSize = 48;
constexpr std::uint8_t kPlayers = 2;
constexpr int kSight = 5;       // In cells.
constexpr int kBuildReach = 2;  // From a worker to its site.
constexpr std::int32_t kTowerCost = 40;

// ---- Numbers ----

template <class Raw, int Bits>
class Fixed {
 public:
  constexpr Fixed() = default;
  constexpr explicit Fixed(int whole, int divisor = 1) : raw_(whole * (1 << Bits) / divisor) {}

  [[nodiscard]] constexpr int floor() const { return raw_ >> Bits; }
  [[nodiscard]] constexpr Fixed towards(Fixed goal, Fixed step) const {
    goal.raw_ = std::clamp<Raw>(goal.raw_, raw_ - step.raw_, raw_ + step.raw_);
    return goal;
  }
  friend constexpr bool operator==(Fixed, Fixed) = default;

 private:
  Raw raw_ = 0;
};
template <class Raw, int Bits>
SAMETICK_NUMBER(Raw, Fixed<Raw, Bits>);

using Real = Fixed<std::int32_t, 8>;

struct Cell {
  std::int32_t x, y;
  friend auto operator<=>(Cell, Cell) = default;
};
SAMETICK_COMPONENT(Cell, x, y);

int distance(Cell a, Cell b) { return std::max(std::abs(a.x - b.x), std::abs(a.y - b.y)); }

// ---- State ----

enum class Ground : std::uint8_t { Grass, Rock, Ore };
SAMETICK_ENUM(Ground, Grass, Rock, Ore);

struct Tile {
  Ground ground = Ground::Grass;
  std::uint8_t ore = 0;
};
SAMETICK_COMPONENT(Tile, ground, ore);

struct Side {
  Text<16> name;
  std::int32_t ore = 100;
  std::int32_t losses = 0;
};
SAMETICK_COMPONENT(Side, name, ore, losses);

struct Sides {
  std::array<Side, kPlayers> of;
};
SAMETICK_COMPONENT(Sides, of);

struct Owner {
  std::uint8_t player;
};
SAMETICK_COMPONENT(Owner, player);

struct Health {
  std::int32_t points;
};
SAMETICK_COMPONENT(Health, points);

struct Position {
  Real x, y;
  [[nodiscard]] Cell cell() const { return {x.floor(), y.floor()}; }
};
SAMETICK_COMPONENT(Position, x, y);

Position position_of(Cell cell) { return {Real(cell.x), Real(cell.y)}; }

struct Unit {
  Real speed;  // In cells a tick.
  List<Cell, 4> route{};
};
SAMETICK_COMPONENT(Unit, speed, route);

struct Worker {};
SAMETICK_TAG(Worker);

// It never moves, and nothing can walk through it.
struct Building {};
SAMETICK_TAG(Building);

// A gun is a child of whatever carries it, so one carrier can have several.
struct Gun {
  std::int32_t damage;
  Duration reload;
  Duration ready_at{};
  std::optional<Entity> target{};
};
SAMETICK_COMPONENT(Gun, damage, reload, ready_at, target);

enum class Recruit : std::uint8_t { Worker, Soldier, Tank };
SAMETICK_ENUM(Recruit, Worker, Soldier, Tank);

// A base has a Buffer<Recruit> of those that wait, and a Buffer<Entity> of the living units that it trained.
struct Base {
  Duration trained_for{};
  Entity newest{};
};
SAMETICK_COMPONENT(Base, trained_for, newest);

struct Recipe {
  const char* prefab;
  std::int32_t cost;
  Duration time;
};
constexpr Recipe kRecipes[] = {{"Worker", 10, 500ms}, {"Soldier", 20, 1s}, {"Tank", 50, 2s}};
constexpr std::size_t kUnitsPerBase = 12;

const Recipe& recipe_of(Recruit recruit) { return kRecipes[static_cast<std::size_t>(recruit)]; }

// ---- What players can do ----

struct Move {
  List<Entity, 16> units;
  Cell to;
  bool queued = false;  // After the route so far, and not in place of it.
};
SAMETICK_COMPONENT(Move, units, to, queued);

struct Train {
  Entity base;
  Recruit recruit;
  std::uint8_t count = 1;
};
SAMETICK_COMPONENT(Train, base, recruit, count);

struct Build {
  Entity worker;
};
SAMETICK_COMPONENT(Build, worker);

struct Rename {
  Text<16> name;
};
SAMETICK_COMPONENT(Rename, name);

// ---- The index of buildings ----

// It is not state, as it follows from the state. IndexBuildings keeps it up to date, and a restore rebuilds
// it. After a restore that system may hear of a change that the index already has, so both calls allow for
// that.
class Sites {
 public:
  static constexpr std::string_view kName = "Sites";

  [[nodiscard]] bool is_taken(Cell cell) const { return by_cell_.contains(cell); }

  void add(Entity building, Cell cell) {
    if (cells_.emplace(building, cell).second) ++by_cell_[cell];
  }
  void remove(Entity building) {
    const auto entry = cells_.extract(building);
    if (entry && --by_cell_[entry.mapped()] == 0) by_cell_.erase(entry.mapped());
  }
  void after_restore(const World& world) {
    *this = {};
    for (const auto& [building, position] : world.query<Entity, const Position, With<Building>>())
      add(building, position.cell());
  }

 private:
  std::map<Entity, Cell> cells_;
  std::map<Cell, int> by_cell_;
};

void index_buildings(Gained<Building> built, Lost<Building> razed, Lookup<const Position> positions,
                     Service<Sites> sites) {
  for (const Entity building : razed) sites->remove(building);
  for (const Entity building : built) sites->add(building, positions.get(building).cell());
}

bool is_open(Cell cell, Grid<const Tile> map, const Sites& sites) {
  return map.contains(cell.x, cell.y) && map.at(cell.x, cell.y).ground != Ground::Rock &&
         !sites.is_taken(cell);
}

// ---- Orders ----

// A command may name an entity that has died since, or one of the enemy's.
bool owns(std::uint32_t player, Entity entity, Lookup<const Owner> owners) {
  return owners.contains(entity) && owners.get(entity).player == player;
}

bool pay(Side& side, std::int32_t cost) {
  if (side.ore < cost) return false;
  side.ore -= cost;
  return true;
}

void obey_moves(PlayerCommands<Move> moves, Lookup<const Owner> owners, Lookup<Unit> units) {
  for (const auto& [player, move] : moves) {
    for (const Entity entity : move.units) {
      if (!owns(player, entity, owners) || !units.contains(entity)) continue;
      List<Cell, 4>& route = units.get(entity).route;
      if (!move.queued) route.clear();
      if (!route.full()) route.push_back(move.to);
    }
  }
}

void obey_training(PlayerCommands<Train> orders, Lookup<const Owner> owners, Lookup<Buffer<Recruit>> queues,
                   Single<Sides> sides) {
  for (const auto& [player, train] : orders) {
    if (!owns(player, train.base, owners) || !queues.contains(train.base)) continue;
    for (int i = 0; i < train.count && pay(sides->of[player], recipe_of(train.recruit).cost); ++i)
      queues.get(train.base).push_back(train.recruit);
  }
}

void obey_building(PlayerCommands<Build> orders, Lookup<const Owner> owners, Lookup<const Worker> workers,
                   Lookup<const Position> positions, Grid<const Tile> map, Service<const Sites> sites,
                   Single<Sides> sides, Commands commands) {
  for (const auto& [player, build] : orders) {
    if (!owns(player, build.worker, owners) || !workers.contains(build.worker)) continue;
    const Cell here = positions.get(build.worker).cell();
    const Cell site{here.x, here.y + kBuildReach};
    if (is_open(site, map, *sites) && pay(sides->of[player], kTowerCost))
      commands.spawn_prefab("Tower", owners.get(build.worker), position_of(site));
  }
}

void obey_renaming(PlayerCommands<Rename> orders, Single<Sides> sides) {
  for (const auto& [player, rename] : orders) sides->of[player].name = rename.name;
}

// ---- Rules ----

void train_units(Base& base, Buffer<Recruit>& queue, Buffer<Entity>& trained, const Owner& owner,
                 const Position& position, Lookup<const Unit> units, Commands commands, const Time& time) {
  for (std::size_t i = trained.size(); i-- > 0;) {
    if (!units.contains(trained[i])) trained.erase(i);
  }
  if (queue.empty() || trained.size() == kUnitsPerBase) return;
  const Recipe& recipe = recipe_of(queue.front());
  base.trained_for += time.delta;
  if (base.trained_for < recipe.time) return;
  base.trained_for = {};
  queue.erase(0);
  // This is a placeholder, which becomes the real entity in both places when the commands play.
  base.newest =
      commands.spawn_prefab(recipe.prefab, owner, position_of({position.cell().x, position.cell().y + 1}));
  trained.push_back(base.newest);
}

// A unit that meets an obstacle gives up that leg of its route.
void walk(Unit& unit, Position& position, Grid<const Tile> map, Service<const Sites> sites) {
  if (unit.route.empty()) return;
  const Position goal = position_of(unit.route.front());
  const Position next{position.x.towards(goal.x, unit.speed), position.y.towards(goal.y, unit.speed)};
  const bool is_blocked = next.cell() != position.cell() && !is_open(next.cell(), map, *sites);
  if (!is_blocked) position = next;
  if (is_blocked || (next.x == goal.x && next.y == goal.y)) unit.route.erase(0);
}

void mine(const Position& position, const Owner& owner, With<Worker>, Grid<Tile> map, Single<Sides> sides) {
  const auto [x, y] = position.cell();
  if (!map.contains(x, y) || map.at(x, y).ore == 0) return;
  const auto left = static_cast<std::uint8_t>(map.at(x, y).ore - 1);
  map.set(x, y, {left > 0 ? Ground::Ore : Ground::Grass, left});
  ++sides->of[owner.player].ore;
}

// Of enemies that are equally near, the first in the query wins, and that order is the same on every machine.
void aim(Gun& gun, const Parent& carrier, Lookup<const Position> positions, Lookup<const Owner> owners,
         Query<Entity, const Position, const Owner, With<Health>> others) {
  gun.target.reset();
  if (!owners.contains(carrier.entity)) return;
  const Cell here = positions.get(carrier.entity).cell();
  int nearest = kSight + 1;
  for (const auto& [other, position, owner] : others) {
    if (owner.player == owners.get(carrier.entity).player || distance(here, position.cell()) >= nearest)
      continue;
    nearest = distance(here, position.cell());
    gun.target = other;
  }
}

void fire(Gun& gun, Lookup<Health> healths, const Time& time) {
  if (!gun.target || time.elapsed < gun.ready_at) return;
  healths.get(*gun.target).points -= gun.damage;
  gun.ready_at = time.elapsed + gun.reload;
}

void bury(Entity entity, const Health& health, const Owner& owner, Single<Sides> sides, Commands commands) {
  if (health.points > 0) return;
  ++sides->of[owner.player].losses;
  commands.destroy_with_children(entity);
}

// ---- What a player sees ----

struct Minimap {
  std::int32_t blips = 0;
};
SAMETICK_LOCAL_COMPONENT(Minimap, blips);

void count_blips(Gained<Owner> appeared, Lost<Owner> vanished, Single<Minimap> minimap) {
  minimap->blips += static_cast<std::int32_t>(appeared.size()) - static_cast<std::int32_t>(vanished.size());
}

// ---- Set-up ----

void add_prefabs(World& world) {
  world.prefab("Rifle", Gun{.damage = 4, .reload = 400ms});
  world.prefab("Worker", Owner{}, Position{}, Health{20}, Unit{Real(1, 8)}, Worker{});
  world.prefab("Soldier", Owner{}, Position{}, Health{40}, Unit{Real(1, 8)}).child("Rifle");
  world.prefab("Tank", Owner{}, Position{}, Health{120}, Unit{Real(1, 12)})
      .child("Rifle")
      .child("Rifle", Gun{.damage = 25, .reload = 1500ms});
  world.prefab("Tower", Owner{}, Position{}, Health{80}, Building{}).child("Rifle");
  world.prefab("Base", Owner{}, Position{}, Health{300}, Building{}, Base{}, Buffer<Recruit>{},
               Buffer<Entity>{});
}

void add_commands(World& world) {
  declare_command<Move>(world).among<Unit>("units").range("to", 0, kMapSize - 1);
  declare_command<Train>(world).among<Base>("base").range("count", 1, 5);
  declare_command<Build>(world).among<Worker>("worker");
  declare_command<Rename>(world);
}

void add_systems(World& world) {
  world.group(FixedStep).chained();
  world.system("IndexBuildings", index_buildings);
  world.system("ObeyMoves", obey_moves);
  world.system("ObeyTraining", obey_training);
  world.system("ObeyBuilding", obey_building);
  world.system("ObeyRenaming", obey_renaming);
  world.system("TrainUnits", train_units);
  world.system("Walk", walk).parallel();
  world.group("Economy").rate(Rate::every(6));
  world.system("Mine", mine).in("Economy");
  world.system("Aim", aim).parallel();
  world.system("Fire", fire);
  world.system("Bury", bury);
  world.system("CountBlips", count_blips).in(Presentation);
}

// Rocks and ore are scattered over the top and bottom, and the middle is left open.
void make_map(World& world) {
  const Grid<Tile> map = make_grid<Tile>(world, kMapSize, kMapSize);
  RandomStream random = world.random().stream("map");
  for (int i = 0; i < 200; ++i) {
    const int x = random.between(0, kMapSize - 1);
    const int y = random.between(0, kMapSize - 1);
    if (std::abs(y - kMapSize / 2) > 8)
      map.set(x, y, i % 2 == 0 ? Tile{Ground::Rock} : Tile{Ground::Ore, 30});
  }
}

void set_up(World& world, Setup& setup) {
  setup.players(kPlayers);
  add_prefabs(world);
  add_commands(world);
  add_systems(world);
  make_map(world);
  world.provide(Sites{});
  world.set_singleton(Sides{{{{"West"}, {"East"}}}});
  world.set_singleton<Minimap>();
}

const Registration kSkirmish("skirmish", "two players mine, train units and fight", set_up);

}  // namespace
