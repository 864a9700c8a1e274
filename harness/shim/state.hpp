// What all parts of the shim share. Hooks can run before any constructor, so all of it is
// constant-initialised.
#pragma once

#include <pthread.h>

#include <atomic>
#include <cstdint>
#include <utility>

#include "base/random.hpp"
#include "shim/control.hpp"
#include "shim/hook.hpp"
#include "shim/program.hpp"

// SAMETICK_ASSERT, for code that links nothing of the harness.
#define SHIM_ASSERT(condition) \
  ((condition) ? void()        \
               : ::sametick::harness::shim::abort_with("a bug in sametick's shim: not " #condition "\n"))

namespace sametick::harness::shim {

// Prints the line to standard error first.
[[noreturn]] void abort_with(const char* line);

// Whose code a thread is running. Until the harness says otherwise it is the simulation's, since static
// constructors, main and the threads that they start all belong to the game.
// An aside is a hook that shows or saves state. It sees the simulation's surroundings, but must not move
// them.
enum class Side : std::uint8_t { kSimulation, kAside, kHarness };

struct ThreadState {
  Side side = Side::kSimulation;
  std::uint32_t number = 0;  // The simulation's threads count from 1, as they are started.
  std::uintptr_t stack_low = 0;
  std::uintptr_t stack_high = 0;
  std::uint32_t place = 0;  // The line that a runtime says it is running, which its call stack does not tell.
};

struct ProcessState {
  std::atomic<bool> has_settings = false;
  std::atomic<bool> is_early = true;  // Until the harness attaches.
  StartSettings settings;
  SiteChoice sites{.records = true};
  std::atomic<std::uint64_t> tick = 0;
  std::atomic<std::uint64_t> ticks_begun = 0;      // Unlike the tick, this never goes back.
  std::atomic<std::uint32_t> threads_started = 0;  // By the simulation.
  std::uintptr_t harness_begin = 0;
  std::uintptr_t harness_end = 0;
  ProgramReport* report = nullptr;  // Only in an unmodified program.
  bool is_programs_fork = false;    // Such a program forked this process, and it has executed nothing since.
};

inline constinit thread_local ThreadState this_thread;
inline constinit ProcessState process;
inline constinit Usage usage;
inline pthread_mutex_t notes_mutex = PTHREAD_MUTEX_INITIALIZER;  // For the lists in `usage`.
inline constinit StartSettings& settings = process.settings;

// Reads them from the environment. Returns false while the loader has not yet set that up.
bool read_start_settings();
// Keeps the shim's locks sound across forks.
void follow_forks();

// Whether a hook is to act, rather than pass the call on.
inline bool is_acting() {
  return this_thread.side != Side::kHarness && (process.has_settings || read_start_settings());
}
inline bool is_aside() { return this_thread.side == Side::kAside; }

// While this lives, the thread's calls pass through every hook.
class Unhooked {
 public:
  Unhooked() : before_(std::exchange(this_thread.side, Side::kHarness)) {}
  Unhooked(const Unhooked&) = delete;
  Unhooked& operator=(const Unhooked&) = delete;
  ~Unhooked() { this_thread.side = before_; }

 private:
  Side before_;
};

template <class Function, class... Arguments>
auto call_unhooked(Function function, Arguments... arguments) {
  const Unhooked unhooked;
  return function(arguments...);
}

class Locked {
 public:
  explicit Locked(pthread_mutex_t& mutex) : mutex_(mutex) { pthread_mutex_lock(&mutex_); }
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;
  ~Locked() { pthread_mutex_unlock(&mutex_); }

 private:
  pthread_mutex_t& mutex_;
};

inline std::uint64_t scramble(std::uint64_t value, std::uint64_t stream = 0) {
  return SeededRandom(value, stream).next();
}

inline std::uint64_t hash_name(const char* name) {
  std::uint64_t hash = 0;
  for (; *name != '\0'; ++name) hash = hash * 131 + static_cast<unsigned char>(*name);
  return scramble(hash);
}

// What the hooks that show or save state ask for counts too, as it can reach the digest.
inline void count_call(Source source) {
  std::uint64_t* counts = process.is_early ? usage.early_calls : usage.calls;
  if (process.report != nullptr) counts = process.report->calls;
  __atomic_fetch_add(&counts[static_cast<std::size_t>(source)], 1, __ATOMIC_RELAXED);
}

// Counts a call, notes where it came from if that is wanted, and says whether its answer is to be varied.
// A `caller` (a return address) saves walking the stack again for a call that was seen before.
bool note_call(Source source, const char* function, const void* caller = nullptr);

// Sets the environment variables from which the C library reads these two settings.
void apply_locale_and_zone();

// As getenv, past its hook.
char* find_variable(const char* name);

}  // namespace sametick::harness::shim
