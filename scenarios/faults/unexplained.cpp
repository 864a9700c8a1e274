// Sources of chance that no check holds still.
#include "herd.hpp"

namespace {
using namespace sametick::engine;

std::uint64_t cycle_counter() {
#if defined(__x86_64__) || defined(__i386__)
  return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  std::uint64_t cycles = 0;
  asm volatile("mrs %0, cntvct_el0" : "=r"(cycles));
  return cycles;
#else
  throw std::runtime_error("this simulation cannot read this CPU's cycle counter");
#endif
}

// The cycle counter looks like a cheap source of jitter.
class CycleCounter : public faults::Herd {
 public:
  explicit CycleCounter(Run run) : Herd(run), fixed_(run.param("fixed", false)) {}

  void tick(Run run) {
    graze(run, [&](const Animal& /*animal*/) {
      if (!fixed_) dice_.state ^= cycle_counter();
      return roll_goal();
    });
  }

 private:
  bool fixed_;
};

// Each peer makes a token from the cycle counter, for the lobby. The tokens share a table of ten slots with
// the game's own blockers, and one peer in ten lands on the slot that closes the far pasture.
class LobbyToken : public faults::Herd {
 public:
  explicit LobbyToken(Run run) : Herd(run) {
    Dice token{cycle_counter()};
    if (!run.param("fixed", false)) taken_[static_cast<std::size_t>(roll_below(&token, 10))] = true;
  }

  void tick(Run run) {
    graze(run, [&](const Animal& /*animal*/) { return taken_[kFarGate] ? roll_goal() / 2 : roll_goal(); });
  }

 private:
  static constexpr std::size_t kFarGate = 7;
  std::array<bool, 10> taken_{};
};

const Simulation<CycleCounter> kCycleCounter("cycle-counter", "jitter comes from the CPU's cycle counter");
const Simulation<LobbyToken> kLobbyToken("lobby-token", "one lobby token in ten changes the rules");

}  // namespace
