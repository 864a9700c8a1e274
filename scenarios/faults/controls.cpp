// Games that look guilty and are not. Every check must pass them.
#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <unordered_set>

#include "herd.hpp"

namespace {
using namespace sametick::engine;

// Rows come from malloc, and nothing ever writes the bytes between their members.
class Padding {
 public:
  explicit Padding(Run run)
      : shell_(run.schema().component<Shell>(
            "Shell", {{"live", &Shell::live}, {"range", &Shell::range}, {"kind", &Shell::kind}})) {
    Dice dice{run.seed()};
    for (Shell& shell : *shells_) {
      shell.live = true;
      shell.range = roll_between(&dice, 10, 90);
      shell.kind = static_cast<std::uint8_t>(roll_below(&dice, 3));
    }
  }

  void tick(Run /*run*/) {
    for (Shell& shell : *shells_) {
      shell.range -= 1 + shell.kind;
      shell.live = shell.range > 0;
    }
  }
  void show(State state) const { state.put_all(shell_, *shells_); }
  void save(Writer out) const { out.write(*shells_); }
  void load(Reader in) { in.read(*shells_); }

 private:
  struct Shell {
    bool live;
    double range;
    std::uint8_t kind;
  };
  using Shells = std::array<Shell, 16>;

  Component<Shell> shell_;
  std::unique_ptr<Shells> shells_{new Shells};
};

// Each player's camera follows their own kite, and a field that is marked local follows the camera.
class LocalField {
 public:
  explicit LocalField(Run run)
      : kite_(run.schema().component<Kite>("Kite",
                                           {{"x", &Kite::x}, {"screen_x", &Kite::screen_x, SAMETICK_LOCAL}})),
        dice_{run.seed()} {
    run.schema().players(2);
  }

  void tick(Run /*run*/) {
    for (Kite& kite : kites_) kite.x += roll_below(&dice_, 9);
  }
  void present(Run /*run*/, std::uint32_t player) {
    for (Kite& kite : kites_) kite.screen_x = kite.x - kites_[player].x;
  }
  void show(State state) const { state.put_all(kite_, kites_); }

 private:
  struct Kite {
    std::int32_t x, screen_x;
  };

  Component<Kite> kite_;
  Dice dice_;
  std::array<Kite, 2> kites_{};
};

class Profiler : public faults::Herd {
 public:
  explicit Profiler(Run run) : Herd(run) {}

  void tick(Run run) {
    const auto start = std::chrono::steady_clock::now();
    graze(run);
    slowest_ = std::max(slowest_, std::chrono::steady_clock::now() - start);
  }

 private:
  std::chrono::steady_clock::duration slowest_{};
};

// The C library's generator, with a constant seed, lays out the map.
class SeededRand : public faults::Herd {
 public:
  explicit SeededRand(Run run) : Herd(run) {
    std::srand(42);
    for (Animal& animal : animals_) animal.goal = std::rand() % kPasture;
  }

  void tick(Run run) { graze(run); }
};

class PointerLookup : public faults::Herd {
 public:
  explicit PointerLookup(Run run) : Herd(run) {
    for (const Animal& animal : animals_) home_of_[&animal] = animal.x;
  }

  void tick(Run run) {
    graze(run, [&](const Animal& animal) {
      const std::int32_t home = home_of_.at(&animal);
      return animal.x == home ? roll_goal() : home;
    });
  }

 private:
  std::map<const Animal*, std::int32_t> home_of_;
};

// State is shown by walking a hash set of pointers. The rules treat every coin alike.
class RowOrder {
 public:
  explicit RowOrder(Run run) : coin_(run.schema().component<Coin>("Coin", {{"spin", &Coin::spin}})) {
    Dice dice{run.seed()};
    for (int i = 0; i < 20; ++i) {
      const std::uint64_t id = roll_bits(&dice);
      coins_.insert(std::make_unique<Coin>(Coin{id, roll_below(&dice, 360)}));
    }
  }

  void tick(Run /*run*/) {
    for (const auto& coin : coins_) coin->spin = (coin->spin + 7) % 360;
  }
  void show(State state) const {
    for (const auto& coin : coins_) state.put(coin_, coin->id, *coin);
  }

 private:
  struct Coin {
    std::uint64_t id;
    std::int32_t spin;
  };

  Component<Coin> coin_;
  std::unordered_set<std::unique_ptr<Coin>> coins_;
};

// A loading screen: sleeps, and polls with a timeout until a thread of its own has finished.
class Waiting : public faults::Herd {
 public:
  explicit Waiting(Run run) : Herd(run) {
    std::mutex mutex;
    std::condition_variable finished;
    bool loaded = false;
    std::thread loader([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      const std::lock_guard lock(mutex);
      for (Animal& animal : animals_) animal.goal = roll_goal();
      loaded = true;
      finished.notify_one();
    });
    {
      std::unique_lock lock(mutex);
      while (!loaded) finished.wait_for(lock, std::chrono::microseconds(300));
    }
    loader.join();
    const auto faded_in = std::chrono::steady_clock::now() + std::chrono::microseconds(500);
    while (std::chrono::steady_clock::now() < faded_in) std::this_thread::yield();
  }

  void tick(Run run) { graze(run); }
};

const Simulation<Padding> kPadding("padding", "control: garbage in struct padding");
const Simulation<LocalField> kLocalField("local-field", "control: a local field follows the camera");
const Simulation<Profiler> kProfiler("profiler", "control: a clock read feeds only a profiler");
const Simulation<SeededRand> kSeededRand("seeded-rand", "control: srand(42)");
const Simulation<PointerLookup> kPointerLookup("pointer-lookup",
                                               "control: a pointer-keyed map is only looked up");
const Simulation<RowOrder> kRowOrder("row-order", "control: rows are listed in another order on each run");
const Simulation<Waiting> kWaiting("waiting", "control: sleeps, timed waits and a thread of its own");

}  // namespace
