// Games of one rule each, for the shim to judge. A game's name begins with the check that must be blamed, or
// with `clean`. Its summary is a part of what the finding must say.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

namespace games {

class Match {
 public:
  int tick = 0;
  std::uint64_t dice = 0;

  int roll(int sides) {
    dice = dice * 6364136223846793005 + 1442695040888963407;
    return static_cast<int>((dice >> 33) % static_cast<std::uint64_t>(sides));
  }

  // What the rule keeps between ticks. It is not saved.
  template <class Kept>
  Kept& kept() {
    if (!kept_) kept_ = std::make_shared<Kept>();
    return *static_cast<Kept*>(kept_.get());
  }

 private:
  std::shared_ptr<void> kept_;
};

// What a rule returns is the state of that tick.
using Rule = double (*)(Match& match);

std::map<std::string, Rule>& rules();

struct Game {
  Game(const char* name, const char* finding, Rule rule);
};

// Hides where a value came from, as a call into another file would.
template <class T>
T from_afar(T value) {
  __asm__ volatile("" : "+m"(value) : : "memory");
  return value;
}

}  // namespace games

#define GAME_JOINED_(a, b) a##b
#define GAME_AT_(line, name, finding)                                                          \
  static double GAME_JOINED_(rule, line)(games::Match & match);                                \
  static const games::Game GAME_JOINED_(kGame, line)(name, finding, GAME_JOINED_(rule, line)); \
  static double GAME_JOINED_(rule, line)([[maybe_unused]] games::Match & match)
#define GAME(name, finding) GAME_AT_(__LINE__, name, finding)
