// An authoritative server for the shooter, and a client that predicts. They are two worlds with the same
// rules.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "shooter.hpp"

namespace shooter {

struct Gamepad {
  float climb = 0;
  bool fire = false;
};
SAMETICK_LOCAL_COMPONENT(Gamepad, climb, fire);

inline void hold(InputLatch latch, const Gamepad& pad, std::uint32_t player) {
  latch.hold("climb", pad.climb, player);
  latch.hold("fire", pad.fire ? 1 : 0, player);
}

class Server {
 public:
  explicit Server(std::uint64_t seed) : world({.seed = seed}) { add_rules(world); }

  // Gives the pages that changed since the last tick. The first delta is a whole snapshot.
  std::vector<std::byte> tick(const std::array<Gamepad, kPlayers>& pads) {
    for (std::uint32_t player = 0; player < kPlayers; ++player) hold(world.latch(), pads[player], player);
    world.tick();
    std::swap(latest_, previous_);
    world.save(latest_);
    return latest_.encode_delta(previous_);
  }

  World world;

 private:
  Snapshot latest_;
  Snapshot previous_;
};

// Runs ahead of the server on its own player's input, guessing that the other does nothing.
class Client {
 public:
  Client(std::uint64_t seed, std::uint32_t player) : world({.seed = seed}), player_(player) {
    add_rules(world);
    add_presentation(world);
    const auto poll = [player](Single<const Gamepad> pad, InputLatch latch) { hold(latch, *pad, player); };
    world.system("PollGamepad", poll).in(Initialization);
  }

  // Deltas may be late, but must come in order.
  void receive(std::span<const std::byte> delta) {
    confirmed_ = world.decode(delta, confirmed_);
    needs_correcting_ = true;
  }

  void frame(Duration delta, const Gamepad& pad) {
    if (std::exchange(needs_correcting_, false)) correct();
    world.set_singleton(pad);
    world.frame(delta, player_);
    pads.resize(world.time().tick, pad);
  }

  World world;
  std::vector<Gamepad> pads;  // What each tick from 1 saw, for the server and for corrections.

 private:
  // Goes back to the server's word, and predicts again from there.
  void correct() {
    world.restore(confirmed_);
    for (std::uint64_t done = confirmed_.tick(); done < pads.size(); ++done) {
      hold(world.latch(), pads[done], player_);
      world.tick();
    }
  }

  std::uint32_t player_;
  Snapshot confirmed_;
  bool needs_correcting_ = false;
};

}  // namespace shooter
