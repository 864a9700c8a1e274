// How the shim stands in for a function of another library.
#pragma once

#include <atomic>

// Defines the symbol `name`. The C++ function has another name, so that it need not match the attributes with
// which this version of the C library declares it.
#define SHIM_HOOK(Result, name, ...)                                                        \
  extern "C" [[gnu::visibility("default")]] Result hook_##name(__VA_ARGS__) __asm__(#name); \
  Result hook_##name(__VA_ARGS__)

// A second symbol for a hook that is defined above, such as the name for large files.
#define SHIM_ALIAS(alias, name) __asm__(".globl " #alias "\n.set " #alias ", " #name)

// The function that the hook hides.
#define SHIM_NEXT(name) ::sametick::harness::shim::cached<hook_##name, find_next>(#name)

namespace sametick::harness::shim {

void* find_next(const char* name);
void* find_in_harness(const char* name);

template <auto Hook, void* (*Find)(const char*)>
[[gnu::visibility("hidden")]] auto cached(const char* name) {
  static std::atomic<void*> found;
  void* function = found.load(std::memory_order_relaxed);
  if (function == nullptr) found.store(function = Find(name), std::memory_order_relaxed);
  return reinterpret_cast<decltype(Hook)>(function);
}

}  // namespace sametick::harness::shim
