// How many runs go at once by default.
#include <gtest/gtest.h>
#include <sched.h>

#include <latch>
#include <mutex>
#include <set>
#include <thread>

#include "base/files.hpp"
#include "base/workers.hpp"
#include "launch/machine.hpp"

namespace sametick::harness::test {
namespace {

TEST(Jobs, FollowTheAffinityMask) {
  const TempFolder no_groups;
  std::thread([&] {
    cpu_set_t mask;
    ASSERT_EQ(sched_getaffinity(0, sizeof mask, &mask), 0);
    EXPECT_EQ(usable_cores(no_groups.path()), CPU_COUNT(&mask));
    CPU_ZERO(&mask);
    CPU_SET(sched_getcpu(), &mask);
    ASSERT_EQ(sched_setaffinity(0, sizeof mask, &mask), 0);
    EXPECT_EQ(usable_cores(no_groups.path()), 1);
  }).join();
}

TEST(Jobs, FollowTheLimitsOfAnyControlGroupAbove) {
  const TempFolder root;
  const auto put = [&](const std::string& path, const std::string& text) {
    replace_file(root.path() + path, text);
  };
  const unsigned all = usable_cores(root.path());
  EXPECT_EQ(usable_memory_bytes(root.path()), 0);
  put("/proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n");
  put("/proc/self/cgroup", "0::/ci/job\n");
  put("/sys/fs/cgroup/ci/job/cpu.max", "max 100000\n");
  put("/sys/fs/cgroup/ci/job/memory.max", "max\n");
  EXPECT_EQ(usable_cores(root.path()), all);
  EXPECT_EQ(usable_memory_bytes(root.path()), 8000 * 1024);
  put("/sys/fs/cgroup/ci/cpu.max", "50000 100000\n");
  put("/sys/fs/cgroup/ci/memory.max", "4096\n");
  EXPECT_EQ(usable_cores(root.path()), 1);
  EXPECT_EQ(usable_memory_bytes(root.path()), 4096);

  put("/proc/self/cgroup", "5:memory:/box\n4:cpu,cpuacct:/box\n");
  put("/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  put("/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(usable_cores(root.path()), all);
  put("/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n");
  put("/sys/fs/cgroup/memory/box/memory.limit_in_bytes", "512\n");
  EXPECT_EQ(usable_cores(root.path()), 1);
  EXPECT_EQ(usable_memory_bytes(root.path()), 512);
}

TEST(Jobs, HoldBackWhenRunsWouldNotFitInMemory) {
  Workers workers(4, 1000);
  workers.make_room_for(250);
  std::latch together(4);
  workers.for_each(4, [&](std::size_t) { together.arrive_and_wait(); });

  workers.make_room_for(2000);
  std::mutex mutex;
  std::set<std::thread::id> threads;
  workers.for_each(20, [&](std::size_t) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    const std::scoped_lock lock(mutex);
    threads.insert(std::this_thread::get_id());
  });
  EXPECT_EQ(threads.size(), 1);
}

}  // namespace
}  // namespace sametick::harness::test
