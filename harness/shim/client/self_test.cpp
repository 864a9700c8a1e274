// One function that the shim does not reach would make a faulty simulation look clean. So each setting that
// a run varies is first tried here, through the same symbols that the simulation uses.
#include "shim/client/parts.hpp"

#if SAMETICK_HAS_SHIM

#include <dirent.h>
#include <sys/random.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <functional>
#include <random>
#include <thread>
#include <vector>

namespace sametick::harness::shim {
namespace {

// Hides a value from the optimiser, which would otherwise answer these questions itself.
template <class T>
T opaque(T value) {
  const volatile T copy = value;
  return copy;
}

bool shows_fill(const void* memory, std::uint32_t fill) {
  const unsigned char byte = *static_cast<const volatile unsigned char*>(memory);
  return fill == kVaryingFill ? byte > 0x40 : byte == (fill & 0xFF);
}

const char* test_heap(const Control& control, const Settings& settings) {
  void* object = opaque(::operator new(24));
  const bool has_new = control.owns(object);
  ::operator delete(object);
  void* blocks[16];
  for (void*& block : blocks) block = opaque(&std::malloc)(40);
  const bool has_malloc = control.owns(blocks[0]);
  const bool was_filled = has_malloc && shows_fill(blocks[0], settings.fresh_fill);
  for (void* block : blocks) opaque (&std::free)(block);

  if (!has_malloc)
    return "the program has its own malloc, such as jemalloc's, or the shim found no room for its heap";
  if (!has_new) return "the program's operator new does not use malloc, so the shim cannot reach it";
  if (!was_filled || (settings.freed_fill != 0 && !shows_fill(blocks[0], settings.freed_fill))) {
    return "the shim could not fill the heap";
  }
  const bool ascends = std::is_sorted(std::begin(blocks), std::end(blocks), std::less<>());
  return ascends == (Order{settings.heap_order} == Order::kAscending) ? nullptr
                                                                      : "the shim could not order the heap";
}

const char* test_stack(const Control& control, const Settings& settings) {
  control.enter_aside();
  const auto frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  return shows_fill(reinterpret_cast<const void*>(frame - 8192), settings.stack_fill)
             ? nullptr
             : "the shim could not fill the stack";
}

const char* test_clock(const Settings& settings) {
  const std::int64_t wanted =
      kPinnedDateSeconds + static_cast<std::int64_t>(settings.clock_offset_ns) / kNsPerSecond;
  timeval day{};
  gettimeofday(&day, nullptr);
  const std::int64_t chrono = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
  for (const std::int64_t seconds : {std::int64_t{std::time(nullptr)}, std::int64_t{day.tv_sec}, chrono}) {
    if (std::abs(seconds - wanted) > 3600)
      return "the program reads the clock in a way that the shim cannot reach";
  }
  const auto before = std::chrono::steady_clock::now();
  const std::chrono::nanoseconds step = std::chrono::steady_clock::now() - before;
  return step.count() >= kReadingNs * settings.clock_rate ? nullptr : "the shim could not speed the clock up";
}

const char* test_entropy(const Control& control) {
  const auto draw = [&control] {
    control.begin_tick(0);
    std::uint64_t numbers[3] = {std::random_device()()};
    if (getrandom(&numbers[1], sizeof numbers[1], 0) < 0) numbers[1] = 0;
    std::ifstream("/dev/urandom").read(reinterpret_cast<char*>(&numbers[2]), sizeof numbers[2]);
    return numbers[0] ^ numbers[1] ^ numbers[2];
  };
  const std::uint64_t first = draw();
  return first == draw() ? nullptr : "the program draws entropy in a way that the shim cannot reach";
}

const char* test_locale() {
  const locale_t locale = newlocale(LC_ALL_MASK, "", nullptr);
  const bool has_comma = locale != nullptr && strtod_l("0,5", nullptr, locale) == 0.5;
  if (locale != nullptr) freelocale(locale);
  return has_comma ? nullptr : "a locale with a decimal comma could not be written to the temporary folder";
}

const char* test_time_zone(const Zone& zone) {
  const std::time_t date = kPinnedDateSeconds;
  std::tm local{};
  localtime_r(&date, &local);
  return local.tm_gmtoff == zone.minutes_east * 60L ? nullptr : "the time zone could not be changed";
}

const char* test_listing(Order order) {
  std::vector<std::string> names;
  if (DIR* folder = opendir("/proc/self")) {
    while (const dirent* entry = readdir(folder)) names.emplace_back(entry->d_name);
    closedir(folder);
  }
  const bool descends = std::is_sorted(names.rbegin(), names.rend());
  const bool took = !std::is_sorted(names.begin(), names.end()) && descends == (order == Order::kDescending);
  return took ? nullptr : "the shim could not reorder directory listings";
}

const char* test_cores(std::uint32_t cores) {
  const bool took = std::thread::hardware_concurrency() == cores && sysconf(_SC_NPROCESSORS_ONLN) == cores;
  return took ? nullptr : "the shim could not change the core count";
}

const char* test_machine() {
  const char* user = std::getenv("USER");
  return user != nullptr && user == std::getenv("HOSTNAME") ? nullptr
                                                            : "the shim could not rename the machine";
}

// Whether a result has moved is judged against the same function under the baseline's settings.
const char* test_libm(const Control& control, const Settings& settings) {
  const double moved = opaque(std::sin(opaque(0.7)));
  const float moved_float = opaque(std::exp(opaque(0.7F)));
  control.configure({});
  const bool took = moved != opaque(std::sin(opaque(0.7))) && moved_float != opaque(std::exp(opaque(0.7F)));
  control.configure(settings);
  return took ? nullptr : "the program has its own copy of the maths library, which the shim cannot reach";
}

const char* test_randomisation() {
  return std::ifstream("/proc/sys/kernel/randomize_va_space").get() == '0'
             ? "address randomisation is turned off on this machine"
             : nullptr;
}

const char* first_failure(const Control& control, const Settings& settings, const Start& start) {
  const char* why = nullptr;
  const auto wanted = [&why](bool is_varied) { return why == nullptr && is_varied; };
  if (wanted(settings.fresh_fill != 0 || settings.freed_fill != 0 || settings.reuse_at_once ||
             Order{settings.heap_order} != Order::kAscending)) {
    why = test_heap(control, settings);
  }
  if (wanted(settings.stack_fill != 0)) why = test_stack(control, settings);
  if (wanted(start.randomizes_addresses)) why = test_randomisation();
  if (wanted(settings.clock_offset_ns != 0 || settings.clock_rate > 1 ||
             start.settings.clock_offset_ns != 0)) {
    why = test_clock(settings);
  }
  if (wanted(settings.entropy_seed != 0 || start.settings.entropy_seed != 0)) why = test_entropy(control);
  if (wanted(settings.foreign_locale)) why = test_locale();
  if (wanted(settings.time_zone != 0)) why = test_time_zone(kZones[settings.time_zone]);
  if (wanted(settings.other_machine)) why = test_machine();
  if (wanted(Order{settings.listing_order} != Order::kAscending))
    why = test_listing(Order{settings.listing_order});
  if (wanted(settings.cores != 0)) why = test_cores(settings.cores);
  if (wanted(settings.libm_ulps != 0)) why = test_libm(control, settings);
  return why;
}

}  // namespace

std::string test_settings(const Control& control, const Settings& settings, const Start& start) {
  control.enter_aside();
  const char* why = first_failure(control, settings, start);
  control.leave();
  return why != nullptr ? why : "";
}

}  // namespace sametick::harness::shim

#else

namespace sametick::harness::shim {

std::string test_settings(const Control&, const Settings&, const Start&) { return kNoShimOnThisSystem; }

}  // namespace sametick::harness::shim

#endif
