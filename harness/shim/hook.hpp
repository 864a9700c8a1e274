// How the shim stands in for a function of another library.
#pragma once

#include <atomic>

// Defines the symbol `name`. The C++ function has another name, so that it need not match the attributes with
// which this version of the C library declares it.
#define SHIM_HOOK(Result, name, ...)                                                        \
  extern "C" [[gnu::visibility("default")]] Result hook_##name(__VA_ARGS__) __asm__(#name); \
  Result hook_##name(__VA_ARGS__)

// The C library's oldest version on this kind of processor.
#if defined(__x86_64__)
#define SHIM_FIRST_VERSION "GLIBC_2.2.5"
#else
#define SHIM_FIRST_VERSION "GLIBC_2.17"
#endif

// A hook that only references to this version of `name` reach. With the version "", all references do.
#define SHIM_VERSIONED_HOOK(version, Result, name, ...)                                                    \
  extern "C" [[gnu::visibility("default")]] Result hook_##name(__VA_ARGS__);                               \
  __asm__(".ifb " version "\n.globl " #name "\n.set " #name ", hook_" #name "\n.else\n.symver hook_" #name \
          ", " #name "@" version "\n.endif");                                                              \
  Result hook_##name(__VA_ARGS__)

// A hook for any function whose arguments and result are integers or pointers. It passes on the six registers
// that can hold them, and so needs no list of their types.
#define SHIM_PASSING_HOOK(name) SHIM_HOOK(long, name, long a, long b, long c, long d, long e, long f)

// A second symbol for a hook that is defined above, such as the name for large files.
#define SHIM_ALIAS(alias, name) __asm__(".globl " #alias "\n.set " #alias ", " #name)

// The function that the hook hides.
#define SHIM_NEXT(name) ::sametick::harness::shim::cached<hook_##name, find_next>(#name)

// The linker's names for the start of this library and the end of its code.
// NOLINTNEXTLINE(bugprone-dynamic-static-initializers): the linker sets them.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], __etext[];

namespace sametick::harness::shim {

// The function of this name that the program would call without the shim; null if there is none.
void* find_next(const char* name);
// Likewise, in libsametick and the libraries that it needs.
void* find_in_harness(const char* name);
// `library` is a name such as "libm".
bool is_in_library(void* function, const char* library);

// Looks the name up once for each hook, and gives the result that hook's type.
template <auto Hook, void* (*Find)(const char*)>
[[gnu::visibility("hidden")]] auto cached(const char* name) {
  static std::atomic<void*> found;
  void* function = found.load(std::memory_order_relaxed);
  if (function == nullptr) found.store(function = Find(name), std::memory_order_relaxed);
  return reinterpret_cast<decltype(Hook)>(function);
}

}  // namespace sametick::harness::shim
