#include "shim/client/link.hpp"

#include <algorithm>
#include <cfenv>
#include <vector>

#include "base/error.hpp"
#include "shim/client/parts.hpp"

namespace sametick::harness::shim {
namespace {

struct Link {
  Loaded loaded;
  Layout layout = Layout::kPlain;
  Surroundings surroundings;
  std::vector<std::uint32_t> only_sites;
  bool name_callers = false;
  bool wants_other_home = false;
  bool has_other_home = false;
  std::string ineffective;
  std::uint64_t disturbed_frames = 0;
};

// Never destroyed: the simulation's threads may outlive main.
Link& the_link() {
  static Link& link = *new Link;
  return link;
}

// What enter and leave need is kept apart, so that they stay cheap.
const Control* shim_control = nullptr;
bool disturbs_floats = false;

// Only the simulation's steps run in the disturbed modes: neither the harness nor the hooks that show state.
struct FloatSwitch {
  bool is_on = false;
  bool is_aside = false;
  bool is_spared = false;
  FloatModes outside;
  std::fenv_t inside{};  // All of it: an engine may set the vector unit's rounding, which fegetround misses.
};
thread_local FloatSwitch float_switch;

bool switches_floats() {
  return disturbs_floats && float_switch.is_on && !float_switch.is_aside && !float_switch.is_spared;
}

Order order_from(std::uint32_t number) {
  return static_cast<Order>(std::min(number, static_cast<std::uint32_t>(Order::kScrambled)));
}

// Surroundings also come from traces, so each value is held to what the shim can do.
Settings settings_from(const Surroundings& from) {
  constexpr std::uint64_t kCenturyNs = kNsPerSecond * 3600 * 24 * 365 * 100;
  constexpr std::uint64_t kMinuteNs = kNsPerSecond * 60;
  return {.fresh_fill = from.fresh_fill,
          .freed_fill = from.freed_fill,
          .stack_fill = from.stack_fill,
          .heap_order = order_from(from.heap_order),
          .heap_seed = from.heap_seed,
          .reuse_at_once = from.reuse_at_once,
          .clock_offset_ns = static_cast<std::int64_t>(std::min(from.clock_offset_ns, kCenturyNs)),
          .clock_rate = std::min(from.clock_rate, 1'000'000U),
          .tick_ns = static_cast<std::int64_t>(std::min(from.tick_ns, kMinuteNs)),
          .entropy_seed = from.entropy_seed,
          .foreign_locale = from.foreign_locale,
          .time_zone = from.time_zone < std::size(kZones) ? from.time_zone : 0,
          .listing_order = order_from(from.listing_order),
          .cores = std::min(from.cores, 256U),
          .other_machine = from.other_machine,
          .libm_ulps = std::clamp(from.libm_ulps, -65536, 65536),
          .libm_coarse = from.libm_coarse};
}

}  // namespace

void load(char** argv, unsigned layout) {
  const auto wanted =
      static_cast<Layout>(std::min(layout & ~kWithOtherHome, static_cast<unsigned>(kLastLayout)));
  the_link().wants_other_home = wanted == Layout::kOtherHome || (layout & kWithOtherHome) != 0;
  the_link().layout = wanted;
  if (shim_control != nullptr) return;
  the_link().loaded = preload(argv, wanted, the_link().wants_other_home);
  shim_control = the_link().loaded.control;
}

void configure(const Surroundings& surroundings, bool name_callers) {
  Link& link = the_link();
  if (link.loaded.is_error) throw RunError(link.loaded.unavailable);
  link.surroundings = surroundings;
  link.name_callers = name_callers;
  disturbs_floats =
      surroundings.rounding != Surroundings::Rounding::kUntouched || surroundings.flip_flush_to_zero;
  if (disturbs_floats) link.ineffective = test_float_modes(surroundings);
  if (shim_control == nullptr) return;

  if (link.wants_other_home) link.has_other_home = furnish_other_home(surroundings);
  Settings settings = settings_from(surroundings);
  shim_control->configure(settings);
  if (link.ineffective.empty()) link.ineffective = test_knobs(*shim_control, settings, link.layout);
  // std::locale("") throws if the environment names a locale that could not be made.
  if (!link.ineffective.empty()) settings.foreign_locale = false;

  link.only_sites.assign(surroundings.only_sites.begin(), surroundings.only_sites.end());
  std::sort(link.only_sites.begin(), link.only_sites.end());
  settings.record_sites = name_callers;
  settings.only_sites = link.only_sites.data();
  settings.only_site_count = link.only_sites.size();
  shim_control->configure(settings);
}

void enter() {
  if (switches_floats()) std::fesetenv(&float_switch.inside);
  if (shim_control != nullptr) shim_control->enter();
}

void leave() {
  if (shim_control != nullptr) shim_control->leave();
  if (switches_floats()) {
    std::fegetenv(&float_switch.inside);
    float_switch.outside.install();
  }
}

void enter_aside() {
  if (disturbs_floats) float_switch.is_aside = true;
  if (shim_control != nullptr) shim_control->enter_aside();
}

void leave_aside() {
  if (shim_control != nullptr) shim_control->leave();
  if (disturbs_floats) float_switch.is_aside = false;
}

void spare_floats(bool is_spared) {
  if (disturbs_floats) float_switch.is_spared = is_spared;
}

void call_hook(void (*body)(void*), void* context) {
  shim_control != nullptr ? shim_control->call_hook(body, context) : body(context);
}

void begin_frame() {
  if (disturbs_floats) {
    if (!float_switch.is_on) float_switch.outside = FloatModes::current();
    float_switch.is_on = true;
    float_switch.outside.disturbed(the_link().surroundings).install();
    std::fegetenv(&float_switch.inside);
    float_switch.outside.install();
    ++the_link().disturbed_frames;
  }
}

void begin_tick(std::uint64_t tick) {
  if (shim_control != nullptr) shim_control->begin_tick(tick);
}

void report(ShimReport& out) {
  const Link& link = the_link();
  out.unavailable = link.loaded.unavailable;
  out.ineffective = link.ineffective;
  out.statics_wander = link.loaded.statics_wander;
  out.disturbed_frames = link.disturbed_frames;
  if (shim_control == nullptr) return;
  const Usage& usage = shim_control->sum_up();
  out.threads_started = usage.threads_started;
  for (std::size_t source = 0; source < kSourceCount; ++source) {
    out.calls.push_back(usage.calls[source]);
    out.early_calls.push_back(usage.early_calls[source]);
  }
  for (const char* name : usage.variables) {
    if (*name != '\0') out.variables.push_back(name);
  }
  for (const HomeFile& file : usage.home_files) {
    if (file.path == nullptr) break;
    ShimReport::HomeFile& described = out.home_files.emplace_back();
    described.path = file.path;
    described.exists = file.exists;
  }
  out.has_other_home = link.has_other_home;
  if (link.name_callers) describe_sites(usage, out);
}

}  // namespace sametick::harness::shim
