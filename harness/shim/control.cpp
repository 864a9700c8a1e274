// The shim's life: the early part of the process, the harness's commands, and new threads.
#include <threads.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "shim/clock.hpp"
#include "shim/environment.hpp"
#include "shim/heap.hpp"
#include "shim/process_id.hpp"
#include "shim/stack.hpp"

namespace sametick::harness::shim {
namespace {

bool wants_deep_fill = true;
bool is_simulations_child = false;

Settings early_settings(Layout layout) {
  Settings early;
  early.record_sites = true;
  if (layout == Layout::kMoved) early.heap_order = Order::kDescending;
  if (layout == Layout::kEarlyFill) early.fresh_fill = kEarlyFill;
  if (layout == Layout::kEarlyClock) early.clock_offset_ns = -(40'271'723 * kNsPerSecond + 577'215'665);
  if (layout == Layout::kEarlyEntropy) early.entropy_seed = 1;
  if (layout == Layout::kEarlyListing) early.listing_order = Order::kDescending;
  if (layout == Layout::kEarlyCores) early.cores = kManyCores;
  if (layout == Layout::kEarlyOneCore) early.cores = 1;
  if (layout == Layout::kEarlyLibm) early.libm_ulps = kStrongUlps;
  if (layout == Layout::kEarlyMachine) early.other_machine = true;
  return early;
}

// The system picks the stack protector's value at random, and functions leave it on the stack. It can be
// changed only here, where no function that checks it is running.
[[gnu::constructor]] void pin_stack_guard() {
#if defined(__x86_64__)
  if (!is_acting()) return;
  const bool is_filled = process.layout == Layout::kEarlyFill || process.layout == Layout::kStackGuard;
  const std::uint64_t guard = is_filled ? (kEarlyFill & 0xFF) * 0x0101010101010101ULL : 0;
  __asm__ volatile("mov %0, %%fs:0x28" : : "r"(guard));
#endif
}

void lock_for_fork() {
  pthread_mutex_lock(&notes_mutex);
  lock_heap();
}

void unlock_after_fork() {
  unlock_heap();
  pthread_mutex_unlock(&notes_mutex);
}

// A process that the simulation forks is an ordinary one. One that the harness forks is a copy of the run.
void begin_forked_child() {
  unlock_after_fork();
  is_simulations_child = is_simulations_child || this_thread.side != Side::kHarness;
  this_thread.side = Side::kHarness;
  note_fork(!is_simulations_child);
  forget_real_time();
}

bool attach(std::uintptr_t harness_begin, std::uintptr_t harness_end) {
  if (!process.has_layout) read_layout();
  this_thread.side = Side::kHarness;
  process.harness_begin = harness_begin;
  process.harness_end = harness_end;
  process.is_early = false;
  settings = {};
  find_stack_bounds();
  pthread_atfork(lock_for_fork, unlock_after_fork, begin_forked_child);
  const bool is_fixed = (personality(kQueryPersonality) & ADDR_NO_RANDOMIZE) != 0;
  forget_preload();
  return is_fixed;
}

void configure(const Settings& wanted) {
  const Unhooked unhooked;
  settings = wanted;
  apply_locale_and_zone();
}

void enter() {
  this_thread.side = Side::kSimulation;
  fill_stack(std::exchange(wants_deep_fill, false) ? kTickStackBytes : kHookStackBytes);
}

void enter_aside() {
  this_thread.side = Side::kAside;
  begin_clock_aside();
  fill_stack(kHookStackBytes);
}

void leave() { this_thread.side = Side::kHarness; }

void begin_tick(std::uint64_t tick) {
  process.tick = tick;
  ++process.ticks_begun;
  wants_deep_fill = true;
  begin_clock_tick();
}

const Usage& sum_up() {
  look_for_stale_writes();
  usage.threads_started = process.threads_started;
  return usage;
}

template <class Result>
struct ThreadStart {
  Result (*body)(void*);
  void* argument;
  ThreadState state;

  static Result run(void* record) {
    const ThreadStart start = *static_cast<ThreadStart*>(record);
    this_thread = start.state;
    __libc_free(record);
    find_stack_bounds();
    return start.body(fill_stack(kTickStackBytes, start.argument));
  }
};

// A thread is on the side of the one that starts it.
template <class Result, class Create>
int start_thread(Result (*body)(void*), void* argument, int out_of_memory, Create create) {
  auto* start = static_cast<ThreadStart<Result>*>(__libc_malloc(sizeof(ThreadStart<Result>)));
  if (start == nullptr) return out_of_memory;
  const Side side = this_thread.side;
  *start = {
      body, argument, {.side = side, .number = side == Side::kSimulation ? ++process.threads_started : 0}};
  const Unhooked unhooked;
  const int error = create(&ThreadStart<Result>::run, start);
  if (error != 0) __libc_free(start);
  return error;
}

}  // namespace

bool read_layout() {
  if (environ == nullptr) return false;
  const char* letter = find_variable(kVariables[0]);
  process.layout = static_cast<Layout>(letter != nullptr ? *letter - kFirstLayoutLetter : 0);
  settings = early_settings(process.layout);
  process.has_layout = true;
  return true;
}

SHIM_HOOK(int, pthread_create, pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
          void* argument) {
  return start_thread(body, argument, EAGAIN, [&](auto run, void* start) {
    return SHIM_NEXT(pthread_create)(thread, attributes, run, start);
  });
}

SHIM_HOOK(int, thrd_create, thrd_t* thread, int (*body)(void*), void* argument) {
  return start_thread(body, argument, thrd_nomem,
                      [&](auto run, void* start) { return SHIM_NEXT(thrd_create)(thread, run, start); });
}

extern "C" [[gnu::visibility("default")]] const Control sametick_shim_control = {
    .version = kControlVersion,
    .attach = attach,
    .configure = configure,
    .enter = enter,
    .enter_aside = enter_aside,
    .leave = leave,
    .call_hook = call_on_clean_stack,
    .begin_tick = begin_tick,
    .owns = heap_owns,
    .sum_up = sum_up,
};

}  // namespace sametick::harness::shim
