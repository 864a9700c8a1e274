// Fills the unused stack, so that a local variable that is never written reads the fill.
#pragma once

#include <cstddef>
#include <cstdint>

#include "shim/state.hpp"

namespace sametick::harness::shim {

// Enough to cover the frames of a short call, and of one that went through the harness.
constexpr std::size_t kShortCallBytes = 384;
constexpr std::size_t kLongCallBytes = 2048;
constexpr std::size_t kHookStackBytes = 32 * 1024;
constexpr std::size_t kTickStackBytes = 128 * 1024;

// Notes the bounds of this thread's stack. fill_stack does nothing on a thread that has not called this.
void find_stack_bounds();

// Says that the hooks' thread has moved to this stack, and fills it. With 0 and 0, that it is back on its
// own.
void use_stack(std::uintptr_t low, std::uintptr_t high);

// Calls `body` on a freshly filled stack, with none of the harness's values in the registers that it will
// save.
void call_on_clean_stack(void (*body)(void*), void* context);

[[gnu::always_inline]] inline std::uintptr_t stack_pointer() {
  std::uintptr_t pointer = 0;
#if defined(__x86_64__)
  __asm__ volatile("mov %%rsp, %0" : "=r"(pointer));
#elif defined(__aarch64__)
  __asm__ volatile("mov %0, sp" : "=r"(pointer));
#endif
  return pointer;
}

// Counts a fill for the run's FillChoice, and says whether it is a chosen one.
[[gnu::noinline]] bool count_stack_fill();

// As fill_stack, and as frameless: clears `bytes`, and then fills only the chosen ones.
template <class Result>
[[gnu::noinline]] Result fill_chosen_stack(std::size_t bytes, Result result, bool is_chosen) {
  const std::uintptr_t top = stack_pointer();
  for (std::size_t depth = 8; depth <= bytes; depth += 8)
    *reinterpret_cast<volatile std::uint64_t*>(top - depth) = 0;
  if (!is_chosen) return result;
  usage.last_fill.address = top;
  const volatile FillChoice& choice = process.sites.fills;  // Read again, so that no register is spilled.
  for (std::size_t depth = choice.first_byte; depth < bytes && depth < choice.end_byte; ++depth) {
    *reinterpret_cast<volatile unsigned char*>(top - 1 - depth) =
        static_cast<unsigned char>(settings.stack_fill);
  }
  return result;
}

// Its own frame is gone before the tail call fills the stack.
template <class Result>
[[gnu::noinline]] Result fill_stack_by_choice(std::size_t bytes, Result result) {
  return fill_chosen_stack(bytes, result, count_stack_fill());
}

// Returns `result`. This has no frame, so as a tail call it also covers the frame of the function that called
// it.
template <class Result = int>
[[gnu::noinline]] Result fill_stack(std::size_t bytes, Result result = {}) {
  constexpr std::size_t kSpareBytes = 8192;
  const std::uintptr_t top = stack_pointer();
  const std::uintptr_t floor = this_thread.stack_low + kSpareBytes;
  // Outside these bounds is a fiber's stack, whose size is unknown.
  if (this_thread.side == Side::kHarness || top <= floor || top > this_thread.stack_high) return result;
  if (settings.is_hasty && settings.stack_fill == 0) return result;
  if (bytes > top - floor) bytes = top - floor;
  if (process.sites.fills.end != 0) return fill_stack_by_choice(bytes, result);
  const std::uint64_t word = settings.stack_fill == kVaryingFill
                                 ? 0x5B476D524E796443
                                 : (settings.stack_fill & 0xFFULL) * 0x0101010101010101;
  auto* words = reinterpret_cast<std::uint64_t*>(top - bytes);
  std::size_t count = bytes / sizeof word;
#if defined(__x86_64__)
  // The loop would take a third of all the time of a small simulation.
  if (bytes >= kLongCallBytes)
    __asm__ volatile("rep stosq" : "+D"(words), "+c"(count) : "a"(word) : "memory");
#endif
  for (std::size_t index = 0; index < count; ++index) words[index] = word;
  __asm__ volatile("" : "+g"(words) : : "memory");
  return result;
}

}  // namespace sametick::harness::shim
