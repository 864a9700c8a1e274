#include "shim/stack.hpp"

#include <sametick/sametick.h>

namespace sametick::harness::shim {

void find_stack_bounds() {
  const Unhooked unhooked;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  void* low = nullptr;
  std::size_t bytes = 0;
  pthread_attr_getstack(&attributes, &low, &bytes);
  pthread_attr_destroy(&attributes);
  this_thread.stack_low = reinterpret_cast<std::uintptr_t>(low);
  this_thread.stack_high = this_thread.stack_low + bytes;
}

bool count_stack_fill() {
  if (settings.stack_fill == 0 || this_thread.number != 0) return false;
  const std::uint64_t number = usage.fills++;
  const bool is_chosen = number >= process.sites.fills.first && number < process.sites.fills.end;
  if (is_chosen) usage.last_fill.tick = process.tick;
  return is_chosen;
}

void use_stack(std::uintptr_t low, std::uintptr_t high) {
  static const ThreadState own = this_thread;
  this_thread.stack_low = high != 0 ? low : own.stack_low;
  this_thread.stack_high = high != 0 ? high : own.stack_high;
  if (high != 0) fill_stack(kTickStackBytes);
}

void call_on_clean_stack(void (*body)(void*), void* context) {
  fill_stack(kLongCallBytes);
#if defined(__x86_64__)
  __asm__ volatile(
      "xor %%ebx, %%ebx; xor %%ebp, %%ebp; xor %%r12d, %%r12d\n"
      "xor %%r13d, %%r13d; xor %%r14d, %%r14d; xor %%r15d, %%r15d"
      : "+a"(body), "+D"(context)
      :
      : "rbx", "rbp", "r12", "r13", "r14", "r15", "cc");
#endif
  body(context);
  __asm__ volatile("");  // A tail call would put the registers back first.
}

// A call of the C API leaves the harness's frames just where the engine's next function puts its variables.
// This fails to compile if the API no longer has that function.
#define SHIM_API(name) (static_cast<void>(sizeof &::name), cached<hook_##name, find_in_harness>(#name))
#define SHIM_API_CALL(Result, name, bytes, arguments, ...) \
  SHIM_HOOK(Result, name, __VA_ARGS__) { return fill_stack(bytes, SHIM_API(name) arguments); }
#define SHIM_API_COMMAND(name, arguments, ...) \
  SHIM_HOOK(void, name, __VA_ARGS__) {         \
    SHIM_API(name) arguments;                  \
    fill_stack(kLongCallBytes);                \
  }

using Run = sametick_run*;
using Text = const char*;

SHIM_API_COMMAND(sametick_next_tick, (run), Run run)
SHIM_API_CALL(int64_t, sametick_next_frame, kLongCallBytes, (run), Run run)
SHIM_API_COMMAND(sametick_tick_end, (run), Run run)
SHIM_API_COMMAND(sametick_phase_begin, (run, phase), Run run, sametick_phase phase)
SHIM_API_COMMAND(sametick_phase_end, (run), Run run)
SHIM_API_COMMAND(sametick_phase_queued, (run, data, size), Run run, const void* data, size_t size)
SHIM_API_COMMAND(sametick_phase_drew, (run, stream, draws), Run run, Text stream, uint64_t draws)
SHIM_API_CALL(int, sametick_watching_phases, kLongCallBytes, (run), Run run)
SHIM_API_CALL(int, sametick_tick_begin, kLongCallBytes, (run), Run run)
SHIM_API_CALL(sametick_phase, sametick_declare_phase, kLongCallBytes, (run, info), Run run,
              const sametick_phase_info* info)
SHIM_API_CALL(int, sametick_param_bool, kLongCallBytes, (run, name, fallback), Run run, Text name,
              int fallback)
SHIM_API_CALL(int64_t, sametick_param_int, kLongCallBytes, (run, name, fallback), Run run, Text name,
              int64_t fallback)
SHIM_API_CALL(double, sametick_param_f64, kLongCallBytes, (run, name, fallback), Run run, Text name,
              double fallback)
SHIM_API_CALL(Text, sametick_param_text, kLongCallBytes, (run, name, fallback), Run run, Text name,
              Text fallback)
SHIM_API_CALL(uint64_t, sametick_seed, kShortCallBytes, (run), Run run)
SHIM_API_CALL(int64_t, sametick_step, kShortCallBytes, (run), Run run)
SHIM_API_CALL(int64_t, sametick_input_int, kShortCallBytes, (run, input, player), Run run,
              sametick_input input, uint32_t player)
SHIM_API_CALL(double, sametick_input_f64, kShortCallBytes, (run, input, player), Run run,
              sametick_input input, uint32_t player)

}  // namespace sametick::harness::shim
