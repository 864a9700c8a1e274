// Reads of memory that holds no value, and dependence on addresses. The undefined behaviour is on purpose.
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <set>
#include <thread>
#include <unordered_set>
#include <vector>

#include "game.hpp"

using games::from_afar;

namespace {

struct Unit {
  int id;
  int priority;
  float speed;
  bool alert;
};

struct alignas(64) Body {
  float position[4];
  double spin;
};

struct Hit {
  bool found;
  float distance;
  int target;
};

// Fills in `hit` only when there is one.
[[gnu::noinline]] void cast_ray(Hit* hit, int angle) {
  if (from_afar(angle) > 1000) *hit = {true, 1, 7};
}

[[gnu::noinline]] double distance_ahead(int angle) {
  Hit hit;
  cast_ray(from_afar(&hit), angle);
  return hit.distance < 0.5F ? 1 : 2;
}

template <class Object = Unit>
std::vector<std::unique_ptr<Object>> make_squad(int count) {
  std::vector<std::unique_ptr<Object>> squad(count);
  for (int id = 0; id < count; ++id) squad[id].reset(from_afar(new Object{id}));
  return squad;
}

template <class Units>
double marching_order(const Units& units) {
  double order = 0;
  for (const Unit* unit : units) order = order * 16 + unit->id;
  return order;
}

template <class Set>
double order_in(int count) {
  const auto squad = make_squad(count);
  Set set;
  for (const auto& unit : squad) set.insert(unit.get());
  return marching_order(set);
}

const std::unique_ptr<Unit> kUnsetAtStart(from_afar(new Unit));
const auto kSquadAtStart = make_squad(2);

}  // namespace

GAME("memory-heap-bool", "heap memory") { return std::unique_ptr<Unit>(from_afar(new Unit))->alert ? 1 : 2; }

GAME("memory-heap-negative-float", "heap memory") {
  return std::min(std::unique_ptr<Unit>(from_afar(new Unit))->speed, 0.0F);
}

GAME("memory-heap-tie-break", "heap memory") {
  const std::unique_ptr<Unit[]> units(from_afar(new Unit[4]));
  const auto is_lower = [](const Unit& a, const Unit& b) { return a.priority < b.priority; };
  return static_cast<double>(std::max_element(&units[0], &units[0] + 4, is_lower) - &units[0]);
}

GAME("memory-aligned-new", "heap memory") { return std::unique_ptr<Body>(from_afar(new Body))->spin > 0; }

GAME("memory-realloc-tail", "heap memory") {
  const std::size_t tiles = 100'000;
  auto* fog = static_cast<char*>(std::realloc(std::calloc(tiles, 1), tiles + 100));
  const bool is_seen = from_afar(fog)[tiles + 50] != 0;
  std::free(fog);
  return is_seen;
}

GAME("memory-past-the-end", "heap memory") {
  const std::vector<int> row(8, 3);
  return from_afar(row.data())[8] > 0;
}

GAME("memory-before-main", "heap memory") { return kUnsetAtStart->priority; }

GAME("memory-kept-after-realloc", "freed") {
  auto* units = static_cast<Unit*>(std::calloc(1, sizeof(Unit)));
  units->id = 5;
  const Unit* leader = from_afar(units);
  units = from_afar(static_cast<Unit*>(std::realloc(units, 2 * sizeof(Unit))));
  const int id = leader->id;
  std::free(units);
  return id;
}

GAME("memory-kept-after-growth", "freed") {
  std::vector<Unit> units(1, {.alert = true});
  const Unit* leader = from_afar(units.data());
  units.emplace_back();
  return from_afar(leader)->alert ? 1 : 2;
}

GAME("memory-written-after-free", "writes to an object") {
  Unit* target = from_afar(make_squad(1)[0].get());
  const auto recruits = make_squad(1);
  from_afar(target)->priority += 5;
  return recruits[0]->priority;
}

GAME("memory-string-view-of-a-temporary", "freed") {
  const char* name = from_afar(std::string(40, 'a').c_str());
  return name[20];
}

GAME("memory-stack-float", "local variable") { return distance_ahead(match.roll(360)); }

GAME("memory-stack-in-the-hook", "local variable") {
  int target;
  return *from_afar(&target) == 0;
}

GAME("memory-stack-after-allocating", "local variable") {
  const auto squad = make_squad(1);
  int costs[4096];
  return from_afar(&costs[0])[100] > 0;
}

GAME("memory-stack-after-library-calls", "local variable") {
  from_afar(std::chrono::steady_clock::now());
  from_afar(std::sin(from_afar(0.5)));
  return distance_ahead(match.roll(360));
}

GAME("memory-stack-of-a-thread", "local variable") {
  double distance = 0;
  std::thread([&] { distance = distance_ahead(match.roll(360)); }).join();
  return distance;
}

GAME("address-set-of-two", "heap objects") { return order_in<std::set<Unit*>>(2); }
GAME("address-hash-set-of-three", "heap objects") {
  return match.tick == 1 ? order_in<std::unordered_set<Unit*>>(3) : 0;
}
GAME("address-hash-set-of-four", "heap objects") { return order_in<std::unordered_set<Unit*>>(4); }

GAME("address-tie-between-sizes", "heap objects") {
  const auto scout = std::make_unique<Unit>();
  const auto fortress = std::make_unique<std::array<Unit, 20'000>>();
  return std::less<const void*>()(from_afar(scout.get()), from_afar(fortress.get()));
}

GAME("address-as-a-stagger", "heap objects") {
  return (reinterpret_cast<std::uintptr_t>(&match.kept<Unit>()) / 16 + match.tick) % 8 == 0;
}

GAME("address-on-a-thread", "heap objects") {
  double order = 0;
  std::thread([&] { order = order_in<std::unordered_set<Unit*>>(6); }).join();
  return order;
}

GAME("address-of-an-arena", "heap objects") {
  void* arena = mmap(nullptr, 1 << 20, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  munmap(arena, 1 << 20);
  return static_cast<double>(reinterpret_cast<std::uintptr_t>(arena) % 1009);
}

GAME("address-shared-pointers", "heap objects") {
  std::set<std::shared_ptr<Unit>> units;
  for (int id = 0; id < 3; ++id) units.insert(std::make_shared<Unit>(Unit{id}));
  return (*units.begin())->id;
}

GAME("address-of-a-thread", "lie in memory") {
  return static_cast<double>(std::hash<std::thread::id>()(std::this_thread::get_id()) % 1009);
}

GAME("address-before-main", "lie in memory") { return kSquadAtStart[0] < kSquadAtStart[1]; }

GAME("address-of-a-local", "lie in memory") {
  int seed = 0;
  return static_cast<double>(reinterpret_cast<std::uintptr_t>(from_afar(&seed)) % 1009);
}

GAME("address-of-a-function", "lie in memory") {
  return static_cast<double>(reinterpret_cast<std::uintptr_t>(&cast_ray) % 1009);
}

GAME("address-reused", "address of a freed one") {
  auto& greeted = match.kept<std::set<const Unit*>>();
  const auto squad = make_squad(1);
  return greeted.insert(squad[0].get()).second;
}

GAME("clean-sorted-by-id", "") {
  const auto squad = make_squad(8);
  std::unordered_set<Unit*> set;
  for (const auto& unit : squad) set.insert(unit.get());
  std::vector<Unit*> sorted(set.begin(), set.end());
  std::sort(sorted.begin(), sorted.end(), [](const Unit* a, const Unit* b) { return a->id < b->id; });
  return marching_order(sorted);
}

// Every way of allocating keeps its promises: contents, zeros and alignment.
GAME("clean-allocations", "") {
  const std::size_t size = std::size_t{1} << match.tick % 10 * 2;
  const std::size_t alignment = std::size_t{8} << match.tick % 12;
  auto* zeros = from_afar(static_cast<char*>(std::calloc(size, 3)));
  void* aligned = nullptr;
  if (posix_memalign(&aligned, alignment, size) != 0) std::abort();
  std::memset(aligned, match.tick, malloc_usable_size(aligned));
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(from_afar(aligned)) % alignment == 0;
  auto* grown = from_afar(static_cast<char*>(std::realloc(aligned, size * 5)));
  const auto kept = std::count(grown, grown + size, match.tick) + std::count(zeros, zeros + size * 3, 0);
  std::memset(zeros, 0xEE, size * 3);
  std::free(from_afar(zeros));
  std::free(grown);
  if (!is_aligned || kept != static_cast<std::ptrdiff_t>(size * 4)) std::abort();
  if (from_afar(std::calloc(from_afar(SIZE_MAX / 2), 4)) != nullptr) std::abort();
  return match.tick;
}

// Allocates 4 MB a tick, in many sizes, and aborts if the process reaches 100 MB.
GAME("churn", "") {
  for (int round = 0; round < 40; ++round) from_afar(std::vector<char>(match.roll(200'000) + 1, 1).data());
  for (int round = 0; round < 200; ++round) from_afar(std::vector<char>(match.roll(300) + 1, 1).data());
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  if (usage.ru_maxrss > 100'000) std::abort();
  return match.tick;
}
