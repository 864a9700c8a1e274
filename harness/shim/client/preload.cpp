// Finds the shim in this process, or executes the program again with it, or says why that cannot work.
#include "shim/client/link.hpp"
#include "shim/client/parts.hpp"

#if SAMETICK_HAS_SHIM

#include <dlfcn.h>
#include <sys/auxv.h>

#include <filesystem>

#include "base/error.hpp"
#include "process/library_folder.hpp"
#include "process/loaded_code.hpp"
#include "shim/environment.hpp"

namespace sametick::harness::shim {
namespace {

std::string link_target(const char* path) {
  std::error_code error;
  return std::filesystem::read_symlink(path, error).string();
}

std::string why_no_preload() {
  if (getauxval(AT_SECURE) != 0) return "the program runs with raised rights, so the shim cannot be loaded";
  for (const char* symbol : {"__asan_init", "__tsan_init", "__msan_init", "__lsan_init", "__hwasan_init"}) {
    if (dlsym(RTLD_DEFAULT, symbol) != nullptr) {
      return "the program is built with a sanitizer, which replaces the same functions as the shim";
    }
  }
  const std::string program = link_target("/proc/self/exe");
  if (program.empty()) return "/proc is not mounted, so the program cannot execute itself to load the shim";
  // Emulators disguise the first of these links, but not the second.
  const std::string running = link_target("/proc/thread-self/exe");
  if (!running.empty() && running != program) {
    return "the program runs under an emulator, where it cannot execute itself to load the shim";
  }
  return {};
}

Loaded must_not_run(const std::string& why) { return {.unavailable = why, .is_error = true}; }

// Returns only if it fails, with the reason.
Loaded execute_again(const Preloadable& files, char** argv, const Start& start) {
  std::vector<std::string> arguments;
  for (char** word = argv; *word != nullptr; ++word) arguments.emplace_back(*word);
  try {
    PreloadedStart(files, arguments, environment_plus({}), start).execute_in_place(argv);
  } catch (const RunError& error) {
    return must_not_run(error.what());
  }
}

}  // namespace

bool is_preloaded() { return dlsym(RTLD_DEFAULT, kControlSymbol) != nullptr; }

Loaded preload(char** argv, const Start& start) {
  const auto* control = static_cast<const Control*>(dlsym(RTLD_DEFAULT, kControlSymbol));
  Loaded loaded{.unavailable = ""};
  if (control != nullptr && control->version == kControlVersion) {
    // First of all: until then, what we allocate moves the simulation's heap.
    const LoadedCode harness = find_loaded_code(reinterpret_cast<std::uintptr_t>(&why_no_preload));
    loaded.statics_wander = !control->attach(harness.segment_begin, harness.segment_end);
    loaded.control = control;
  }
  loaded.files = {link_target("/proc/self/exe"), library_folder() + "/libsametick-shim.so", kControlVersion,
                  runtime_environment()};
  if (loaded.control != nullptr) return loaded;
  const std::string& shim = loaded.files.shim;
  if (control != nullptr)
    return must_not_run(broken_installation("the shim belongs to another version of sametick: " + shim));
  if (std::getenv(kSettingsVariable) != nullptr) {
    forget_preload();
    return must_not_run(broken_installation("the system's loader refused the shim: " + shim));
  }
  const std::string obstacle = why_no_preload();
  return obstacle.empty() ? execute_again(loaded.files, argv, start) : Loaded{.unavailable = obstacle};
}

}  // namespace sametick::harness::shim

#else

namespace sametick::harness::shim {

bool is_preloaded() { return false; }

Loaded preload(char**, const Start&) { return {.unavailable = kNoShimOnThisSystem}; }

}  // namespace sametick::harness::shim

#endif
