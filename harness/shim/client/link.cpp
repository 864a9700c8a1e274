#include "shim/client/link.hpp"

#include <algorithm>
#include <cfenv>
#include <span>
#include <vector>

#include "base/error.hpp"
#include "process/modules.hpp"
#include "shim/client/parts.hpp"

namespace sametick::harness::shim {
namespace {

struct Link {
  Loaded loaded;
  Start start;
  RuntimeEnvironment runtime;
  Surroundings surroundings;
  std::vector<std::uint32_t> only_sites;
  bool name_callers = false;
  bool has_other_home = false;
  std::string ineffective;
  std::uint64_t disturbed_frames = 0;
};

// Never destroyed: the simulation's threads may outlive main.
Link& the_link() {
  static Link& link = *new Link;
  return link;
}

// Outside Link, because enter and leave read these on every call of a hook.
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

// Surroundings also come from traces, so each value is held to what the shim can do.
Settings within_limits(Settings settings) {
  if (settings.time_zone >= std::size(kZones)) settings.time_zone = 0;
  for_each_setting(settings, []<class Number>(int, const char*, Number& value, auto limit) {
    value = std::min(value, static_cast<Number>(limit));
    if constexpr (std::is_signed_v<Number>) value = std::max(value, -static_cast<Number>(limit));
  });
  return settings;
}

void report_sites(const Usage& usage, ShimReport& out) {
  const std::string program = program_module_path();
  for (const Site& site : std::span(usage.sites, usage.site_count)) {
    if (site.function == nullptr) continue;  // A thread of the game is noting it just now.
    ShimReport::Site& reported = out.sites.emplace_back(ShimReport::Site{.id = site.id,
                                                                         .source = site.source,
                                                                         .is_early = site.is_early,
                                                                         .function = site.function,
                                                                         .runtime_place = site.place});
    for (const Frame& frame : std::span(site.frames, site.frame_count)) {
      reported.frames.push_back({.module = frame.module == nullptr ? ""
                                           : *frame.module == '\0' ? program
                                                                   : frame.module,
                                 .build_id = {frame.build_id, frame.build_id_bytes},
                                 .offset = frame.offset});
    }
  }
}

}  // namespace

void load(char** argv, unsigned layout) {
  the_link().start = start_of(layout);
  if (shim_control != nullptr) return;
  the_link().loaded = preload(argv, the_link().start);
  shim_control = the_link().loaded.control;
}

RuntimeEnvironment& runtime_environment() { return the_link().runtime; }

void set_place(std::uint32_t place) {
  if (shim_control != nullptr) shim_control->set_place(place);
}

void require_sound_installation() {
  if (the_link().loaded.is_error) throw RunError(the_link().loaded.unavailable);
}

std::optional<Preloadable> preloadable() {
  return shim_control != nullptr ? std::optional(the_link().loaded.files) : std::nullopt;
}

void configure(const Surroundings& surroundings, bool name_callers) {
  Link& link = the_link();
  require_sound_installation();
  link.surroundings = surroundings;
  link.name_callers = name_callers;
  disturbs_floats =
      surroundings.rounding != Surroundings::Rounding::kUntouched || surroundings.flip_flush_to_zero;
  if (disturbs_floats) link.ineffective = test_float_modes(surroundings);
  if (shim_control == nullptr) return;

  if (link.start.has_other_home) link.has_other_home = furnish_other_home(surroundings);
  Settings settings = within_limits(surroundings);
  shim_control->configure(settings);
  if (link.ineffective.empty()) link.ineffective = test_settings(*shim_control, settings, link.start);
  // std::locale("") throws if the environment names a locale that could not be made.
  if (!link.ineffective.empty()) settings.foreign_locale = false;

  link.only_sites.assign(surroundings.only_sites.begin(), surroundings.only_sites.end());
  std::sort(link.only_sites.begin(), link.only_sites.end());
  shim_control->configure(settings);
  shim_control->choose_sites(
      {name_callers, link.only_sites.data(), link.only_sites.size(), surroundings.only_fills});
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

void enter_stack(std::span<char> stack) {
  const auto low = reinterpret_cast<std::uintptr_t>(stack.data());
  if (shim_control != nullptr) shim_control->use_stack(low, low + stack.size());
}

void leave_stack() { enter_stack({}); }

void keep_pool_blocks() {
  if (shim_control != nullptr) shim_control->keep_pool_blocks();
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

std::vector<std::uint64_t> live_blocks(std::size_t most) {
  std::vector<std::uint64_t> pairs;
  for (std::size_t room = 0; shim_control != nullptr && pairs.size() == 2 * room && room < most;) {
    room = std::min(most, std::max<std::size_t>(room * 16, 4096));
    pairs.resize(2 * room);
    pairs.resize(2 * shim_control->list_blocks(pairs.data(), room));
  }
  return pairs;
}

bool has_placed(std::uint64_t address) {
  return shim_control != nullptr && shim_control->has_placed(address);
}

std::uint64_t fills_made() {
  return shim_control != nullptr ? *static_cast<const volatile std::uint64_t*>(shim_control->fills) : 0;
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
  out.fills = usage.fills;
  out.last_fill = usage.last_fill;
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
  if (link.name_callers) report_sites(usage, out);
}

}  // namespace sametick::harness::shim
