// Reads the start settings, carries out the harness's calls of Control, and follows forks and new threads.
#include <threads.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "shim/clock.hpp"
#include "shim/environment.hpp"
#include "shim/heap.hpp"
#include "shim/pools.hpp"
#include "shim/process_id.hpp"
#include "shim/stack.hpp"

namespace sametick::harness::shim {
namespace {

bool is_first_hook_of_tick = true;  // It gets more of the stack filled.
bool is_forked_by_simulation = false;

// Returns the number after "name=" in a list of them; 0 if it is not there. A negative one wraps round.
std::uint64_t number_named(const char* list, const char* name) {
  const std::size_t size = std::strlen(name);
  while (std::strncmp(list, name, size) != 0 || list[size] != '=') {
    list = std::strchr(list, ',');
    if (list++ == nullptr) return 0;
  }
  const char* digit = list + size + 1;
  const bool is_negative = *digit == '-';
  std::uint64_t number = 0;  // strtoull needs the locale, which may not be set up yet.
  for (digit += is_negative ? 1 : 0; *digit >= '0' && *digit <= '9'; ++digit)
    number = number * 10 + (*digit - '0');
  return is_negative ? -number : number;
}

// The system picks the stack protector's value at random, and functions leave it on the stack. It can be
// changed only here, where no function that checks it is running.
[[gnu::constructor]] void pin_stack_guard() {
#if defined(__x86_64__)
  if (!is_acting()) return;
  const std::uint64_t guard = settings.fills_stack_guard ? (kEarlyFill & 0xFF) * 0x0101010101010101ULL : 0;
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
// But an unmodified program may do its work in any of its processes.
void begin_forked_child() {
  unlock_after_fork();
  process.is_programs_fork = process.report != nullptr;
  if (process.is_programs_fork) return;
  is_forked_by_simulation = is_forked_by_simulation || this_thread.side != Side::kHarness;
  this_thread.side = Side::kHarness;
  note_fork(!is_forked_by_simulation);
  forget_real_time();
}

bool attach(std::uintptr_t harness_begin, std::uintptr_t harness_end) {
  if (!process.has_settings) read_start_settings();
  SHIM_ASSERT(process.is_early || process.report != nullptr);
  process.report = nullptr;  // An unmodified program may itself run a simulation that has hooks.
  this_thread.side = Side::kHarness;
  process.harness_begin = harness_begin;
  process.harness_end = harness_end;
  process.is_early = false;
  static_cast<Settings&>(settings) = {};
  process.sites = {};
  find_stack_bounds();
  follow_forks();
  const bool is_fixed = (personality(kQueryPersonality) & ADDR_NO_RANDOMIZE) != 0;
  forget_preload();
  return is_fixed;
}

void configure(const Settings& wanted) {
  const Unhooked unhooked;
  SHIM_ASSERT(!process.is_early && wanted.time_zone < std::size(kZones));
  static_cast<Settings&>(settings) = wanted;
  apply_locale_and_zone();
}

void choose_sites(const SiteChoice& choice) {
  SHIM_ASSERT(std::is_sorted(choice.only, choice.only + choice.only_count));
  process.sites = choice;
}

void enter() {
  SHIM_ASSERT(!process.is_early);
  this_thread.side = Side::kSimulation;
  fill_stack(std::exchange(is_first_hook_of_tick, false) ? kTickStackBytes : kHookStackBytes);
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
  is_first_hook_of_tick = true;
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
    const Result result = start.body(fill_stack(kTickStackBytes, start.argument));
    __asm__ volatile("");  // A tail call would put the body's variables in this frame, which is not filled.
    return result;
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
  if (process.report != nullptr) __atomic_fetch_add(&process.report->threads_started, 1, __ATOMIC_RELAXED);
  const Unhooked unhooked;
  const int error = create(&ThreadStart<Result>::run, start);
  if (error != 0) __libc_free(start);
  return error;
}

}  // namespace

bool read_start_settings() {
  if (environ == nullptr) return false;
  if (const char* list = find_variable(kSettingsVariable)) {
    for_each_start_setting(settings, [list]<class Number>(const char* name, Number& value) {
      value = static_cast<Number>(number_named(list, name));
    });
  }
  process.has_settings = true;
  open_program_report();
  return true;
}

void follow_forks() {
  static bool follows = false;
  if (!std::exchange(follows, true)) pthread_atfork(lock_for_fork, unlock_after_fork, begin_forked_child);
}

void abort_with(const char* line) {
  const Unhooked unhooked;
  std::fputs(line, stderr);
  std::abort();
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
    .choose_sites = choose_sites,
    .enter = enter,
    .enter_aside = enter_aside,
    .leave = leave,
    .call_hook = call_on_clean_stack,
    .begin_tick = begin_tick,
    .owns = heap_owns,
    .sum_up = sum_up,
    .list_blocks = list_live_blocks,
    .has_placed = is_place_for_mappings,
    .fills = &usage.fills,
    .set_place = [](std::uint32_t place) { this_thread.place = place; },
    .keep_pool_blocks = keep_pool_blocks,
    .use_stack = use_stack,
};

}  // namespace sametick::harness::shim
