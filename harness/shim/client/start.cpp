#include "shim/client/start.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "shim/client/parts.hpp"

namespace sametick::harness::shim {

Start start_of(std::uint32_t layout) {
  constexpr std::uint64_t kFifteenMonthsNs = 40'271'723 * kNsPerSecond + 577'215'665;
  constexpr auto kDescending = static_cast<std::uint32_t>(Order::kDescending);
  const std::uint32_t number = layout & ~kWithOtherHome;
  const bool is_runtimes = is_early_stream(number) || is_hash_seed(number);
  const Layout kind = is_runtimes ? Layout::kPlain : std::min(Layout{number}, kLastLayout);
  Start start{.moves_stack = kind == Layout::kMoved,
              .randomizes_addresses = kind == Layout::kRandom,
              .has_other_home = kind == Layout::kOtherHome || (layout & kWithOtherHome) != 0};
  StartSettings& early = start.settings;
  early.moves_heap = kind == Layout::kMoved;
  early.fills_stack_guard = kind == Layout::kEarlyFill || kind == Layout::kStackGuard;
  if (kind == Layout::kMoved) early.heap_order = kDescending;
  if (kind == Layout::kEarlyFill) early.fresh_fill = kEarlyFill;
  if (kind == Layout::kEarlyClock) early.clock_offset_ns = 0 - kFifteenMonthsNs;
  if (kind == Layout::kEarlyEntropy) early.entropy_seed = 1;
  if (kind == Layout::kEarlyLocale) early.foreign_locale = true;
  if (kind == Layout::kEarlyListing) early.listing_order = kDescending;
  if (kind == Layout::kEarlyCores) early.cores = kManyCores;
  if (kind == Layout::kEarlyOneCore) early.cores = 1;
  if (kind == Layout::kEarlyLibm) early.libm_ulps = kStrongUlps;
  if (kind == Layout::kEarlyZone) early.time_zone = 1;
  if (kind == Layout::kEarlyMachine) early.other_machine = true;
  if (is_early_stream(number)) early.entropy_seed = 1 + number % kEarlyStreams;
  if (is_runtimes || kind == Layout::kEarlyEntropy)
    start.hash_seed = 2 + (is_runtimes ? number % kEarlyStreams : 0);
  return start;
}

std::string broken_installation(const std::string& cause) {
  return "the installation is broken: " + cause +
         ". Put the libsametick-shim.so of the same build beside libsametick.so";
}

}  // namespace sametick::harness::shim

#if SAMETICK_HAS_SHIM

#include <fcntl.h>
#include <fmt/format.h>
#include <link.h>

#include <cerrno>
#include <clocale>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include "shim/environment.hpp"

namespace sametick::harness::shim {
namespace {

// The loader would map the missing part of such a library, and crash. Linkers put the section headers last.
bool is_cut_short(int file) {
  ElfW(Ehdr) header{};
  if (pread(file, &header, sizeof header, 0) != sizeof header) return false;
  const auto size = static_cast<std::uint64_t>(lseek(file, 0, SEEK_END));
  return std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_shoff > size;
}

// The stack starts below the arguments and the environment. Padding them to a round size puts it in the same
// place whatever they hold, so that a run can be repeated from another shell.
void pad_environment(ExactStart& exact, const std::vector<std::string>& arguments, bool moves_stack) {
  constexpr std::size_t kRoundBytes = 32 * 1024;
  constexpr std::size_t kMoveBytes = 0x5670;  // Changes every bit of an address that alignment leaves free.
  std::vector<std::string>& variables = exact.variables;
  if ((arguments.size() + variables.size()) % 2 == 0)
    variables.push_back(std::string(kAligningVariable) + "=");
  variables.push_back(std::string(kPaddingVariable) + "=");
  std::size_t bytes = exact.program.size();
  for (const std::string& argument : arguments) bytes += argument.size() + 1 + sizeof(char*);
  for (const std::string& variable : variables) bytes += variable.size() + 1 + sizeof(char*);
  variables.back().append(kRoundBytes - bytes % kRoundBytes + (moves_stack ? kMoveBytes : 0), '.');
}

bool is_replaced(std::string_view variable) {
  constexpr const char* kStarts[] = {"LD_PRELOAD=", "TZ=", "LANG=", "LANGUAGE=", "LC_", "SAMETICK_SHIM"};
  return std::any_of(std::begin(kStarts), std::end(kStarts),
                     [&](auto* start) { return variable.starts_with(start); });
}

const char* pinned_locale() {
  const locale_t locale = newlocale(LC_CTYPE_MASK, kPinnedLocale, nullptr);
  if (locale == nullptr) return "C";
  freelocale(locale);
  return kPinnedLocale;
}

std::string settings_as_text(StartSettings settings) {
  std::string text;
  for_each_start_setting(settings, [&text](const char* name, auto value) {
    if (value != decltype(value){}) text += fmt::format("{}{}={:d}", text.empty() ? "" : ",", name, value);
  });
  return text;
}

// The time zone and the locale are the C library's own settings, which it reads from the environment.
void add_shim_variables(std::vector<std::string>& variables, const std::string& shim,
                        const StartSettings& settings) {
  SAMETICK_ASSERT(settings.time_zone < std::size(kZones));
  std::erase_if(variables, is_replaced);
  const auto add = [&variables](const char* name, const std::string& value) {
    variables.push_back(fmt::format("{}={}", name, value));
  };
  add("TZ", kZones[settings.time_zone].rule);
  add("LANG", settings.foreign_locale && can_borrow_locale() ? kForeignLocale : pinned_locale());
  if (settings.foreign_locale) add("LC_NUMERIC", kForeignLocale);
  if (std::getenv(kBindNow) == nullptr) add(kBindNow, kOurBindNow);
  const char* others = std::getenv("LD_PRELOAD");
  add("LD_PRELOAD", others != nullptr ? shim + ":" + others : shim);
  add(kSettingsVariable, settings_as_text(settings));
}

void add_runtime_variables(std::vector<std::string>& variables, RuntimeEnvironment runtime,
                           const Start& start) {
  if (!runtime.hash_seed_variable.empty())
    runtime.variables.push_back(fmt::format("{}={}", runtime.hash_seed_variable, start.hash_seed));
  for (std::string& wanted : runtime.variables) {
    const std::string name = wanted.substr(0, wanted.find('=')) + "=";
    std::erase_if(variables, [&](const std::string& variable) { return variable.starts_with(name); });
    variables.push_back(std::move(wanted));
  }
}

}  // namespace

struct PreloadedStart::Resources {
  Resources() = default;
  Resources(const Resources&) = delete;
  Resources& operator=(const Resources&) = delete;
  ~Resources() {
    if (shim_file >= 0) close(shim_file);
  }

  int shim_file = -1;  // Open for as long as the shim goes by the name of this descriptor.
  std::optional<OtherHome> home;
};

PreloadedStart::PreloadedStart(const Preloadable& files, const std::vector<std::string>& arguments,
                               std::vector<std::string> variables, const Start& start)
    : resources_(std::make_unique<Resources>()),
      exact_{files.program, std::move(variables), start.randomizes_addresses} {
  int& file = resources_->shim_file;
  std::string shim = files.shim;
  file = open(shim.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) {
    const std::string cause = std::generic_category().message(errno);
    throw RunError(broken_installation("the shim cannot be read: " + shim + ": " + cause));
  }
  if (is_cut_short(file)) throw RunError(broken_installation("the shim is cut short: " + shim));
  // LD_PRELOAD has no way to quote its separators, or the loader's own variables.
  if (shim.find_first_of(" :$") != std::string::npos) {
    std::error_code error;
    shim = fmt::format("/proc/{}/fd/{}", std::filesystem::read_symlink("/proc/self", error).string(), file);
  } else {
    close(std::exchange(file, -1));
  }
  if (start.has_other_home) resources_->home.emplace(exact_.variables);
  add_runtime_variables(exact_.variables, files.runtime, start);
  StartSettings settings = start.settings;
  settings.parts_early_heap = !files.runtime.variables.empty();
  add_shim_variables(exact_.variables, shim, settings);
  pad_environment(exact_, arguments, start.moves_stack);
}

PreloadedStart::~PreloadedStart() = default;

bool PreloadedStart::furnish_home(const Surroundings& surroundings) const {
  return resources_->home && resources_->home->furnish(exact_.variables, surroundings);
}

void PreloadedStart::execute_in_place(char** argv) {
  if (resources_->shim_file >= 0) fcntl(resources_->shim_file, F_SETFD, 0);
  if (resources_->home) resources_->home->keep_through_exec();
  std::vector<char*> pointers;
  pointers.reserve(exact_.variables.size() + 1);
  for (std::string& variable : exact_.variables) pointers.push_back(variable.data());
  pointers.push_back(nullptr);
  const AddressRandomization choice(exact_.randomizes_addresses);
  execve(exact_.program.c_str(), argv, pointers.data());
  throw RunError("the program could not execute itself to load the shim: " +
                 std::generic_category().message(errno));
}

}  // namespace sametick::harness::shim

#else

namespace sametick::harness::shim {

struct PreloadedStart::Resources {};

PreloadedStart::PreloadedStart(const Preloadable&, const std::vector<std::string>&, std::vector<std::string>,
                               const Start&) {
  throw RunError(kNoShimOnThisSystem);
}
PreloadedStart::~PreloadedStart() = default;
bool PreloadedStart::furnish_home(const Surroundings&) const { return false; }
void PreloadedStart::execute_in_place(char**) { throw RunError(kNoShimOnThisSystem); }

}  // namespace sametick::harness::shim

#endif
