// What is added to a process's environment to load the shim, and how that is undone. Linux only.
#pragma once

#include <sys/personality.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <initializer_list>

namespace sametick::harness::shim {

constexpr const char* kSettingsVariable = "SAMETICK_SHIM";  // Holds the StartSettings.
// These two only take up room, so that the stack begins at the same address in every run.
constexpr const char* kPaddingVariable = "SAMETICK_SHIM_ROOM";
constexpr const char* kAligningVariable = "SAMETICK_SHIM_EVEN";
// Binding a function at its first call would leave the harness's registers on the simulation's stack.
constexpr const char* kBindNow = "LD_BIND_NOW";
constexpr const char* kOurBindNow = "sametick";  // The value that tells our setting of it from the user's.
constexpr const char* kPinnedLocale = "C.UTF-8";
// The shim writes this locale's numbers, and borrows the rest. A game is unlikely to ask for it by name.
constexpr const char* kForeignLocale = "de_LU.UTF-8";
constexpr const char* kBorrowedLocaleFolder = "/usr/lib/locale/C.utf8";
// The variables that say where a user's files are.
constexpr const char* kHomeVariables[] = {"HOME",           "XDG_CONFIG_HOME", "XDG_DATA_HOME",
                                          "XDG_STATE_HOME", "XDG_CACHE_HOME",  "XDG_CONFIG_DIRS",
                                          "XDG_DATA_DIRS"};
// In a run with a home folder of its own: the one that getpwuid is to give.
constexpr const char* kAccountHomeVariable = "SAMETICK_ACCOUNT_HOME";
constexpr unsigned long kQueryPersonality = 0xFFFFFFFF;

inline bool can_borrow_locale() { return access(kBorrowedLocaleFolder, R_OK) == 0; }

// So that processes that the simulation starts are ordinary ones. The shim is first in LD_PRELOAD.
inline void forget_preload() {
  for (const char* name : {kSettingsVariable, kPaddingVariable, kAligningVariable}) unsetenv(name);
  const char* binding = std::getenv(kBindNow);
  if (binding != nullptr && std::strcmp(binding, kOurBindNow) == 0) unsetenv(kBindNow);
  const char* preloads = std::getenv("LD_PRELOAD");
  const char* others = preloads != nullptr ? std::strchr(preloads, ':') : nullptr;
  if (others != nullptr) {
    setenv("LD_PRELOAD", others + 1, 1);
  } else {
    unsetenv("LD_PRELOAD");
  }
  personality(personality(kQueryPersonality) & ~ADDR_NO_RANDOMIZE);
}

}  // namespace sametick::harness::shim
