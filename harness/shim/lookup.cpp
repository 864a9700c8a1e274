// Finds the functions that the hooks hide. And a program that looks one of them up by name, as interpreters
// and plug-in loaders do, gets the hook.
#include <dlfcn.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "shim/state.hpp"

// The C library has dlvsym in two versions. The shim hooks the newer, and finds all else through the older.
#if defined(__x86_64__) || defined(__aarch64__)
#define SHIM_HOOKS_DLVSYM 1
__asm__(".symver dlvsym, dlvsym@" SHIM_FIRST_VERSION);
#endif

namespace sametick::harness::shim {
namespace {

using Dlsym = void* (*)(void*, const char*);

Dlsym real_dlsym() {
  static std::atomic<void*> found;
  if (found != nullptr) return reinterpret_cast<Dlsym>(found.load());
  const Unhooked unhooked;
  found = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
  if (found == nullptr) found = dlvsym(RTLD_NEXT, "dlsym", SHIM_FIRST_VERSION);
  return reinterpret_cast<Dlsym>(found.load());
}

bool is_in_shim(const void* address) { return address >= __ehdr_start && address < __etext; }

bool is_in_system_library(void* function) {
  constexpr const char* kLibraries[] = {"libc",       "libm",      "libmvec", "libpthread",
                                        "linux-vdso", "libstdc++", "libc++"};
  return std::any_of(std::begin(kLibraries), std::end(kLibraries),
                     [function](const char* library) { return is_in_library(function, library); });
}

void* hook_named(const char* name) {
  void* hook = real_dlsym()(RTLD_DEFAULT, name);
  if (is_in_shim(hook)) return hook;
  for (const char* version : {SHIM_FIRST_VERSION, "GLIBC_2.40", "GLIBC_2.41", "GLIBC_2.42"}) {
    if (hook = dlvsym(RTLD_DEFAULT, name, version); is_in_shim(hook)) return hook;
  }
  return nullptr;
}

// The hook to give out in place of the function that this lookup would find, or null. A library that wraps a
// function itself must get the real one, or it and the hook would call each other for ever.
[[gnu::noinline]] void* stand_in_for(void* library, const char* name, const char* version) {
  if (!is_acting()) return nullptr;
  const Unhooked unhooked;
  const int error = errno;
  const bool is_kernels = std::strncmp(name, "__vdso_", 7) == 0 || std::strncmp(name, "__kernel_", 9) == 0;
  const char* plain_name = is_kernels ? std::strchr(name + 2, '_') + 1 : name;
  void* hook = hook_named(plain_name);
  // The library's own functions for pools do nothing.
  if (hook != nullptr && std::strncmp(name, "sametick_pool_", 14) != 0) {
    void* hidden = find_next(plain_name);
    void* scope = library == RTLD_DEFAULT ? RTLD_NEXT : library;
    void* found = version != nullptr ? dlvsym(scope, name, version) : real_dlsym()(scope, name);
    if (!is_in_system_library(hidden) || !is_in_system_library(found)) hook = nullptr;
    if (is_kernels && std::strcmp(plain_name, "getrandom") == 0) hook = nullptr;  // It takes other arguments.
  }
  errno = error;
  return hook;
}

}  // namespace

void* find_next(const char* name) {
  const Unhooked unhooked;
  const int error = errno;
  // Before glibc 2.36, dlsym gives the functions that these versions replaced.
  constexpr const char* kVersions[][2] = {{"pthread_cond_timedwait", "GLIBC_2.3.2"},
                                          {"realpath", "GLIBC_2.3"},
                                          {"nftw", "GLIBC_2.3.3"},
                                          {"timer_create", "GLIBC_2.3.3"},
                                          {"posix_spawn", "GLIBC_2.15"},
                                          {"posix_spawnp", "GLIBC_2.15"},
                                          {"glob", "GLIBC_2.27"}};
  void* function = nullptr;
  for (const auto& [replaced, version] : kVersions) {
    if (std::strcmp(name, replaced) == 0) function = dlvsym(RTLD_NEXT, name, version);
  }
  if (function == nullptr) function = real_dlsym()(RTLD_NEXT, name);
  // What a plug-in brought along is not in the global scope.
  if (function == nullptr) function = find_in_harness(name);
  if (function == nullptr && std::strncmp(name, "_ZGV", 4) == 0)
    function = real_dlsym()(dlopen("libmvec.so.1", RTLD_LAZY), name);
  // The C library keeps some functions, such as __xstat, only for programs that were built long ago.
  if (function == nullptr) function = dlvsym(RTLD_NEXT, name, SHIM_FIRST_VERSION);
  errno = error;
  return function;
}

void* find_in_harness(const char* name) {
  const Unhooked unhooked;
  Dl_info library{};
  const bool is_known = dladdr(reinterpret_cast<void*>(process.harness_begin), &library) != 0;
  void* scope = is_known ? dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : RTLD_NEXT;
  void* function = real_dlsym()(scope, name);
  __asm__ volatile("");  // Without a tail call, RTLD_NEXT counts from the shim.
  return function;
}

bool is_in_library(void* function, const char* library) {
  Dl_info info{};
  if (function == nullptr || dladdr(function, &info) == 0) return false;
  const char* slash = std::strrchr(info.dli_fname, '/');
  const char* name = slash != nullptr ? slash + 1 : info.dli_fname;
  const std::size_t size = std::strlen(library);
  return std::strncmp(name, library, size) == 0 && std::strncmp(name + size, ".so", 3) == 0;
}

// These end in tail calls, as the C library searches from the library that its return address lies in.
SHIM_HOOK(void*, dlsym, void* library, const char* name) {
  void* hook = stand_in_for(library, name, nullptr);
  if (hook != nullptr) return hook;
  return real_dlsym()(library, name);
}

#ifdef SHIM_HOOKS_DLVSYM
SHIM_VERSIONED_HOOK("GLIBC_2.34", void*, dlvsym, void* library, const char* name, const char* version) {
  void* hook = stand_in_for(library, name, version);
  if (hook != nullptr) return hook;
  return dlvsym(library, name, version);
}
#endif

}  // namespace sametick::harness::shim
