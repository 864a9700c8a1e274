// The wall clock decides what happens.
#include <chrono>
#include <ctime>

#include "herd.hpp"

namespace {
using namespace sametick::engine;

// Planning may take 2 ms a tick, and whoever is left waits. A fast machine never runs out of time.
class TimeBudget : public faults::Herd {
 public:
  explicit TimeBudget(Run run) : Herd(run), fixed_(run.param("fixed", false)) {}

  void tick(Run run) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(2);
    int plans = 0;
    graze(run, [&](const Animal& animal) {
      const bool in_budget = fixed_ ? ++plans <= 16 : std::chrono::steady_clock::now() < deadline;
      return in_budget ? roll_goal() : animal.goal;
    });
  }

 private:
  bool fixed_;
};

// Two runs within one second agree, which is what a quick test does.
class TimeSeed : public faults::Herd {
 public:
  explicit TimeSeed(Run run) : Herd(run) {
    if (!run.param("fixed", false)) dice_.state = static_cast<std::uint64_t>(std::time(nullptr));
  }

  void tick(Run run) { graze(run); }
};

const Simulation<TimeBudget> kTimeBudget("time-budget", "work per tick is bounded by a time budget");
const Simulation<TimeSeed> kTimeSeed("time-seed", "a generator is seeded from the time of day");

}  // namespace
