// Executes the child again with the shim preloaded, or says why that cannot work.
#include "shim/client/link.hpp"
#include "shim/client/parts.hpp"

#if SAMETICK_HAS_SHIM

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/personality.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <vector>

#include "process/library_folder.hpp"
#include "shim/environment.hpp"

namespace sametick::harness::shim {
namespace {

std::string link_target(const char* path) {
  std::error_code error;
  return std::filesystem::read_symlink(path, error).string();
}

std::string why_no_preload() {
  if (getauxval(AT_BASE) == 0)
    return "the program is linked statically or started through ld.so, so the shim cannot be loaded";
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

struct Module {
  std::uintptr_t code_begin = 0;
  std::uintptr_t code_end = 0;
};

int note_if_harness(dl_phdr_info* info, std::size_t, void* module) {
  const auto here = reinterpret_cast<std::uintptr_t>(&note_if_harness);
  for (int index = 0; index < info->dlpi_phnum; ++index) {
    const auto& segment = info->dlpi_phdr[index];
    const std::uintptr_t begin = info->dlpi_addr + segment.p_vaddr;
    if (segment.p_type != PT_LOAD || here - begin >= segment.p_memsz) continue;
    *static_cast<Module*>(module) = {begin, begin + segment.p_memsz};
    return 1;
  }
  return 0;
}

Module harness_module() {
  Module module;
  dl_iterate_phdr(note_if_harness, &module);
  return module;
}

std::string shim_path() { return library_folder() + "/libsametick-shim.so"; }

// The loader would map the missing part of such a library, and crash. Linkers put the section headers last.
bool is_cut_short(int file) {
  ElfW(Ehdr) header{};
  if (pread(file, &header, sizeof header, 0) != sizeof header) return false;
  const auto size = static_cast<std::uint64_t>(lseek(file, 0, SEEK_END));
  return std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_shoff > size;
}

// The stack starts below the arguments and the environment. Padding them to a round size puts it in the same
// place whatever they hold, so that a run can be repeated from another shell.
void pad_environment(std::vector<std::string>& variables, const std::string& program, char** argv,
                     Layout layout) {
  constexpr std::size_t kRoundBytes = 32 * 1024;
  constexpr std::size_t kMoveBytes = 0x5670;  // Changes every bit of an address that alignment leaves free.
  std::size_t pointers = variables.size() + 1;
  std::size_t bytes = program.size();
  for (char** word = argv; *word != nullptr; ++word, ++pointers) bytes += std::strlen(*word) + 1;
  if (pointers % 2 != 0) {
    variables.push_back(std::string(kVariables[2]) + "=");
    ++pointers;
  }
  variables.push_back(std::string(kVariables[1]) + "=");
  for (const std::string& variable : variables) bytes += variable.size() + 1;
  bytes += pointers * sizeof(char*);
  variables.back().append(kRoundBytes - bytes % kRoundBytes + (layout == Layout::kMoved ? kMoveBytes : 0),
                          '.');
}

bool is_replaced(std::string_view variable) {
  constexpr const char* kStarts[] = {"LD_PRELOAD=", "TZ=", "LANG=", "LANGUAGE=", "LC_"};
  return std::any_of(std::begin(kStarts), std::end(kStarts),
                     [&](auto* start) { return variable.starts_with(start); });
}

const char* pinned_locale() {
  const locale_t locale = newlocale(LC_CTYPE_MASK, kPinnedLocale, nullptr);
  if (locale == nullptr) return "C";
  freelocale(locale);
  return kPinnedLocale;
}

std::vector<std::string> environment_with(const std::string& shim, Layout layout, bool wants_other_home) {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!is_replaced(*variable)) variables.emplace_back(*variable);
  }
  const bool is_foreign = layout == Layout::kEarlyLocale;
  variables.push_back(std::string("TZ=") + kZones[layout == Layout::kEarlyZone ? 1 : 0].rule);
  variables.push_back(std::string("LANG=") +
                      (is_foreign && can_borrow_locale() ? kForeignLocale : pinned_locale()));
  if (is_foreign) variables.push_back(std::string("LC_NUMERIC=") + kForeignLocale);
  if (wants_other_home) make_other_home(variables);
  if (std::getenv(kBindNow) == nullptr) variables.push_back(std::string(kBindNow) + "=" + kOwnValue);
  const char* others = std::getenv("LD_PRELOAD");
  variables.push_back("LD_PRELOAD=" + shim + (others != nullptr ? std::string(":") + others : ""));
  variables.push_back(std::string(kVariables[0]) + "=" +
                      static_cast<char>(kFirstLayoutLetter + static_cast<int>(layout)));
  return variables;
}

Loaded broken_installation(const std::string& cause) {
  return {.unavailable = "the installation is broken: " + cause +
                         ". Put the libsametick-shim.so of the same build beside libsametick.so",
          .is_error = true};
}

// Returns only if it fails, with the reason.
Loaded execute_again(char** argv, Layout layout, bool wants_other_home) {
  std::string shim = shim_path();
  const int file = open(shim.c_str(), O_RDONLY);
  if (file < 0) return broken_installation("the shim cannot be read: " + shim + ": " + std::strerror(errno));
  if (is_cut_short(file)) {
    close(file);
    return broken_installation("the shim is cut short: " + shim);
  }
  // LD_PRELOAD has no way to quote its separators, or the loader's own variables.
  const bool needs_alias = shim.find_first_of(" :$") != std::string::npos;
  if (needs_alias) {
    shim = "/proc/" + link_target("/proc/self") + "/fd/" + std::to_string(file);
  } else {
    close(file);
  }

  const std::string program = link_target("/proc/self/exe");
  std::vector<std::string> variables = environment_with(shim, layout, wants_other_home);
  pad_environment(variables, program, argv, layout);
  std::vector<char*> pointers(variables.size() + 1);
  std::transform(variables.begin(), variables.end(), pointers.begin(),
                 [](auto& text) { return text.data(); });

  const int before = personality(kQueryPersonality);
  personality(layout == Layout::kRandom ? before & ~ADDR_NO_RANDOMIZE : before | ADDR_NO_RANDOMIZE);
  execve(program.c_str(), argv, pointers.data());
  const std::string cause = std::strerror(errno);
  personality(before);
  if (needs_alias) close(file);
  return {.unavailable = "the program could not execute itself to load the shim: " + cause, .is_error = true};
}

}  // namespace

bool is_preloaded() { return dlsym(RTLD_DEFAULT, kControlSymbol) != nullptr; }

Loaded preload(char** argv, Layout layout, bool wants_other_home) {
  const auto* control = static_cast<const Control*>(dlsym(RTLD_DEFAULT, kControlSymbol));
  if (control != nullptr && control->version != kControlVersion) {
    return broken_installation("the shim belongs to another version of sametick: " + shim_path());
  }
  if (control != nullptr) {
    const Module harness = harness_module();
    const bool is_fixed = control->attach(harness.code_begin, harness.code_end);
    return {control, "", !is_fixed};
  }
  if (std::getenv(kVariables[0]) != nullptr) {
    forget_preload();
    return broken_installation("the system's loader refused the shim: " + shim_path());
  }
  const std::string obstacle = why_no_preload();
  return obstacle.empty() ? execute_again(argv, layout, wants_other_home) : Loaded{.unavailable = obstacle};
}

}  // namespace sametick::harness::shim

#else

namespace sametick::harness::shim {

bool is_preloaded() { return false; }

Loaded preload(char**, Layout, bool) {
  return {.unavailable = "the shim needs 64-bit Linux with the GNU C library"};
}

}  // namespace sametick::harness::shim

#endif
