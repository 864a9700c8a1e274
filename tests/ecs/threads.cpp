#include <cfenv>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "busy_world.hpp"
#include "sametick/detail/inspector.hpp"

namespace sametick::test {
namespace {

// Holds the first caller until a second arrives, which can only be on another thread.
class Meeting {
 public:
  void attend() {
    std::unique_lock lock(mutex_);
    if (++arrivals_ == 1) {
      met_ = arrived_.wait_for(lock, 60s, [&] { return arrivals_ > 1; });
    } else {
      arrived_.notify_all();
    }
  }
  [[nodiscard]] bool met() const { return met_; }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  int arrivals_ = 0;
  bool met_ = false;
};

TEST(Threads, SystemsThatDoNotConflictRunAtTheSameTime) {
  World world;
  world.set_workers(2);
  Meeting meeting;
  script(world, "a", [&](World&) { meeting.attend(); }).writes<X>().reads<Z>();
  script(world, "b", [&](World&) { meeting.attend(); }).writes<Y>().reads<Z>();
  world.tick();
  EXPECT_TRUE(meeting.met());
}

TEST(Threads, JobsOfOneQueryRunAtTheSameTime) {
  World world;
  world.set_workers(2);
  for (int i = 0; i < 128; ++i) world.spawn(X{});
  Meeting meeting;
  world.query<const X>().parallel_each([&](const X&) { meeting.attend(); });
  EXPECT_TRUE(meeting.met());
}

TEST(Threads, SystemsThatConflictOrDeclareNothingRunAlone) {
  World world;
  script(world, "reads").reads<X>();
  script(world, "reads too").reads<X>();
  script(world, "writes").writes<X>();
  script(world, "takes the world");
  script(world, "between").writes<Y>();
  clocked(world, "takes nothing", [](const Time&) {});
  script(world, "after").writes<Z>();
  Numbers batches;
  for (const ScheduleEntry& entry : world.schedule().entries) {
    if (!entry.group) batches.push_back(static_cast<int>(entry.batch));
  }
  EXPECT_EQ(batches, (Numbers{1, 1, 2, 3, 4, 5, 6}));
}

// An engine's own job system, at its least helpful.
struct Backwards final : Executor {
  void run(std::size_t count, Job job, void* context) override {
    jobs += count;
    while (count-- > 0) job(context, count);
  }
  [[nodiscard]] std::size_t workers() const override { return 4; }

  std::size_t jobs = 0;
};

std::vector<Bytes> busy_history(const Script& arrange) {
  World world;
  set_up_busy_world(world);
  arrange(world);
  return history_of(world, 12);
}

const std::vector<Bytes>& serial_history() {
  static const std::vector<Bytes> history = busy_history([](World&) {});
  return history;
}

TEST(Threads, StateIsTheSameForOneTwoAndEightWorkers) {
  EXPECT_TRUE(busy_history([](World& w) { w.set_workers(2); }) == serial_history());
  EXPECT_TRUE(busy_history([](World& w) { w.set_workers(8); }) == serial_history());
  EXPECT_FALSE(busy_history([](World& w) { w.disable("Weigh"); }).back() == serial_history().back());
}

TEST(Threads, StateIsTheSameWhenJobsRunBackwards) {
  const auto executor = std::make_shared<Backwards>();
  EXPECT_TRUE(busy_history([&](World& w) { w.set_executor(executor); }) == serial_history());
  EXPECT_GT(executor->jobs, 100U);
}

TEST(Threads, CommandsAndEventsKeepTheDeclaredOrderWhenSystemsAreReordered) {
  const auto swap_unordered = [](World& world) {
    std::vector<std::uint32_t> order;
    for (const ScheduleEntry& entry : world.schedule().entries)
      order.push_back(detail::Inspector::node_id(world, entry.name));
    std::iter_swap(std::find(order.begin(), order.end(), detail::Inspector::node_id(world, "Age")),
                   std::find(order.begin(), order.end(), detail::Inspector::node_id(world, "Breed")));
    detail::Inspector::impose_order(world, order);
  };
  EXPECT_TRUE(busy_history(swap_unordered) == serial_history());
}

TEST(Threads, WorldsShareAProcessAndAPool) {
  const auto pool = make_thread_pool(3);
  const Script share = [&](World& w) { w.set_executor(pool); };
  std::vector<Bytes> theirs;
  std::thread other([&] { theirs = busy_history(share); });
  const std::vector<Bytes> ours = busy_history(share);
  other.join();
  EXPECT_TRUE(ours == serial_history());
  EXPECT_TRUE(theirs == serial_history());
}

TEST(Threads, AReductionCountsEveryEntityOnce) {
  World world;
  world.set_workers(3);
  for (int i = 1; i <= 20'000; ++i) world.spawn(X{i});
  const auto add = [](int& sum, const X& x) { sum += x.value; };
  EXPECT_EQ(world.query<const X>().reduce(0, add, std::plus<>()), 200'010'000);
}

bool rounds_to_nearest() {
  volatile float one = 1;
  volatile float crumb = 1e-10F;
  return one + crumb == one;
}

TEST(FloatMode, IsPinnedInEverySystemAndJobAndThenPutBack) {
  std::fesetround(FE_UPWARD);
  World world;
  world.set_workers(4);  // New threads inherit the mode.
  for (int i = 0; i < 128; ++i) world.spawn(X{});
  Meeting meeting;
  const auto probe = [&](X& x) {
    meeting.attend();
    x.value = rounds_to_nearest();
  };
  world.system("Probe", probe).parallel();
  world.tick();
  const bool put_back = !rounds_to_nearest();
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(put_back);
  EXPECT_EQ(values_of_x(world), Numbers(128, 1));
}

TEST(FloatMode, ASystemCannotChangeItForThoseThatFollow) {
  World world;
  bool nearest = false;
  script(world, "Driver", [](World&) { std::fesetround(FE_UPWARD); }).in(Initialization);
  script(world, "Probe", [&](World&) { nearest = rounds_to_nearest(); });
  world.frame(world.step());
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(nearest);
}

}  // namespace
}  // namespace sametick::test
