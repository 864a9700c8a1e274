// An engine's loop hook, which never returns. It runs as a fiber, and each call of sametick_next_tick gives
// the thread back to the harness. So to the rest of the child it is one more hook that does a tick and
// returns.
#pragma once

#include <sametick/sametick.h>

#include <cstdint>
#include <optional>
#include <string>

#include "process/fiber.hpp"

namespace sametick::harness {

class EngineLoop {
 public:
  enum class Pace : std::uint8_t { kTicks, kFrames };

  // Throws a RunError if this process has started the hook before, and no teardown hook can have undone that.
  EngineLoop(const sametick_simulation& hooks, sametick_run* run);

  // Runs the loop until it waits. The first call starts it. Throws a RunError if the hook returns instead.
  void resume(void* self, std::int64_t elapsed);
  // For the loop itself: returns at the next resume, with the time that it gives. Throws Misuse.
  std::int64_t wait(Pace pace);
  // After teardown.
  void discard() { fiber_.release_stack(); }

  // Known once it has waited.
  [[nodiscard]] bool waits_for_frames() const { return pace_ == Pace::kFrames; }

 private:
  void run_hook() noexcept;

  const sametick_simulation& hooks_;
  sametick_run* run_;
  void* self_ = nullptr;
  Fiber fiber_{[this] { run_hook(); }};
  std::optional<Pace> pace_;
  std::int64_t elapsed_ = 0;
  std::string ending_;  // Why the hook is no longer running.
};

}  // namespace sametick::harness
