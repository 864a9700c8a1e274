// What worlds cost in memory. Sanitizers bring their own allocator and address space, so they skip this.
#if defined(__linux__) && !defined(SAMETICK_SANITIZED)

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <atomic>
#include <cstdlib>
#include <fstream>
#include <list>

#include "drift.hpp"
#include "flock.hpp"
#include "support/spare_types.hpp"

namespace {
std::atomic<std::size_t> allocations{0};
}

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  ++allocations;
  void* block = nullptr;
  if (posix_memalign(&block, std::max(static_cast<std::size_t>(alignment), sizeof block), bytes) != 0)
    throw std::bad_alloc();
  return block;
}
void* operator new(std::size_t bytes) {
  return operator new(bytes, std::align_val_t{__STDCPP_DEFAULT_NEW_ALIGNMENT__});
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t) noexcept { std::free(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { std::free(block); }

namespace sametick {
namespace {

constexpr std::int64_t kMiB = 1 << 20;

std::int64_t resident_bytes() {
  std::ifstream totals("/proc/self/smaps_rollup");
  std::int64_t kibibytes = 0;
  for (std::string word; totals >> word;) {
    if (word == "Anonymous:" && totals >> kibibytes) return kibibytes * 1024;
  }
  throw std::runtime_error("/proc/self/smaps_rollup gives no anonymous memory");
}

template <class Step>
std::size_t allocations_once_steady(Step step) {
  for (int i = 0; i < 10; ++i) step();
  const std::size_t before = allocations;
  for (int i = 0; i < 140; ++i) step();  // Long enough for the world to look for emptied pages.
  return allocations - before;
}

TEST(Footprint, ASteadyTickAllocatesNothingOnAnyNumberOfWorkers) {
  for (const std::size_t workers : {1U, 2U}) {
    World world;
    drift::set_up(world, 600);
    flock::set_up(world, 100);
    world.system("Replace", [](Entity entity, const drift::Health& health, Commands commands) {
      if (entity.index != 0) return;
      commands.destroy(entity);
      commands.spawn(health);
    });
    world.set_workers(workers);
    EXPECT_EQ(allocations_once_steady([&] { world.tick(); }), 0U) << workers;
    EXPECT_EQ(allocations_once_steady([&] { world.frame(hertz(50)); }), 0U) << workers;
    EXPECT_GT(allocations_once_steady([&] { return world.save(); }), 0U) << "the count works";
  }
}

TEST(Footprint, NorDoSavingIntoASnapshotAndRestoringIt) {
  World world;
  drift::set_up(world, 600);
  Snapshot saved;
  const auto roll_back = [&] {
    world.save(saved);
    world.tick();
    world.restore(saved);
  };
  EXPECT_EQ(allocations_once_steady(roll_back), 0U);
}

TEST(Footprint, ADenseWorldTakesAtMostAQuarterMoreThanItsComponents) {
  using namespace drift;
  constexpr std::int64_t kEntities = 100'000;
  constexpr std::int64_t kBytes =
      kEntities * std::int64_t{sizeof(Position) + sizeof(Velocity) + sizeof(Health) + sizeof(Cold)};
  const std::int64_t before = resident_bytes();
  World world;
  set_up(world, kEntities);
  world.tick();
  const std::int64_t taken = resident_bytes() - before;
  EXPECT_GE(taken, kBytes);
  EXPECT_LE(taken, kBytes * 5 / 4);
  RecordProperty("bytes", std::to_string(taken));
}

TEST(Footprint, AComponentOnAHundredOfAMillionEntitiesTakesUnderOneMiB) {
  World world;
  for (int i = 0; i < 1'000'000; ++i) world.spawn();
  const std::int64_t before = resident_bytes();
  for (std::uint32_t i = 0; i < 100; ++i) world.add(Entity{i * 10'000 + 9'999, 0}, drift::Position{1, 2, 3});
  const std::int64_t taken = resident_bytes() - before;
  EXPECT_GE(taken, 100 * 12);
  EXPECT_LT(taken, kMiB);
  RecordProperty("bytes", std::to_string(taken));
}

void make_small_worlds_within(rlim_t bytes) {
  const rlimit limit{bytes, bytes};
  if (setrlimit(RLIMIT_AS, &limit) != 0) std::_Exit(2);
  try {
    std::list<World> worlds(1000);
    for (World& world : worlds) {
      spare::with_types<50>([&](auto... types) { (world.spawn(types), ...); });
      world.tick();
    }
  } catch (const std::bad_alloc&) {
    std::_Exit(1);
  }
  std::_Exit(0);
}

TEST(Footprint, AThousandWorldsOfFiftyTypesFitInOneGiBOfAddressSpace) {
  EXPECT_EXIT(make_small_worlds_within(1024 * kMiB), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(make_small_worlds_within(16 * kMiB), testing::ExitedWithCode(1), "");
}

}  // namespace
}  // namespace sametick

#endif
