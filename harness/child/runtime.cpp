#include "child/runtime.hpp"

#include <sametick/runtime.h>

#include <map>
#include <mutex>
#include <span>

#include "base/growable.hpp"
#include "recorder/guard.hpp"
#include "shim/client/link.hpp"
#include "state/hash.hpp"

namespace sametick::harness::runtime {
namespace {

constexpr std::size_t kStepsMax = 1 << 20;

struct DeclaredPlace {
  SourceLocation location;
  sametick_place caller = 0;
};

struct Following {
  sametick_follow what = 0;
  const Progress* progress = nullptr;
  std::string system;  // If set, the steps of other phases are left out.
  sametick_place place = 0;
  std::uint64_t digest = 0;
  std::map<sametick_place, std::uint64_t> indices;  // In `found.places`.
  RuntimeAnswer found;
};

struct Registered {
  sametick_runtime hooks{};
  Runtime description;
  std::mutex places_mutex;
  std::map<sametick_place, DeclaredPlace> places;
  Following following;
  RuntimeAnswer answer;  // To the order that is being carried out.
};

// Never destroyed: the runtime's threads may outlive main.
Registered& registered() {
  static Registered& instance = *new Registered;
  return instance;
}

std::string text_or_empty(const char* text) { return text == nullptr ? "" : text; }

Topic checked_topic(const sametick_topic& given, const sametick_runtime& hooks) {
  Topic topic{required(given.name, "a topic's name"),
              text_or_empty(given.check),
              text_or_empty(given.varied),
              text_or_empty(given.cause),
              text_or_empty(given.why),
              text_or_empty(given.help)};
  const std::string_view checks[] = {"address", "host", "entropy"};
  if (!topic.check.empty() && (!contains(checks, topic.check) || hooks.vary == nullptr))
    throw Misuse("the factor `" + topic.name + "` needs a vary hook, and the check address, host or entropy");
  return topic;
}

void register_runtime(const sametick_runtime& hooks) {
  Runtime runtime{.name = text_or_empty(hooks.name),
                  .seeds_hashes = (hooks.flags & SAMETICK_RUNTIME_SEEDS_HASHES) != 0,
                  .has_hash_seed_variable = hooks.hash_seed_variable != nullptr,
                  .follows_lines = hooks.follow_lines != nullptr,
                  .has_variables = hooks.list_variables != nullptr,
                  .lists_suspects = hooks.list_suspects != nullptr,
                  .stops_debugger = hooks.stop_debugger != nullptr};
  if (runtime.name.empty()) throw Misuse("the runtime has no name");
  if (runtime.has_variables != (hooks.get_variable != nullptr) ||
      runtime.has_variables != (hooks.set_variable != nullptr))
    throw Misuse("a runtime needs all of list_variables, get_variable and set_variable, or none");
  if (hooks.topic_count > 0) required(hooks.topics, "the list of topics");
  for (const sametick_topic& topic : std::span(hooks.topics, hooks.topic_count))
    runtime.topics.push_back(checked_topic(topic, hooks));
  shim::runtime_environment() = {split(text_or_empty(hooks.environment), '\n'),
                                 text_or_empty(hooks.hash_seed_variable)};
  registered().hooks = hooks;
  registered().description = std::move(runtime);
}

// A handle is a hash, so that it is the same in runs that reach their lines in another order.
sametick_place declare_place(SourceLocation location, sametick_place caller) {
  const std::uint64_t hash =
      hash_bytes(location.function, hash_bytes(location.file, std::uint64_t{caller} << 32 | location.line));
  const sametick_place handle = static_cast<sametick_place>(hash) | 1;
  if (location.line == 0) location.module = std::exchange(location.file, {});
  const std::scoped_lock lock(registered().places_mutex);
  registered().places.try_emplace(handle, DeclaredPlace{std::move(location), caller});
  return handle;
}

DeclaredPlace place_of(sametick_place handle) {
  const std::scoped_lock lock(registered().places_mutex);
  const auto found = registered().places.find(handle);
  if (found == registered().places.end()) throw Misuse("a place was not declared");
  return found->second;
}

// The line at `following.place` has run, and has led to `next`.
void note_step(Following& following, sametick_place next, std::uint64_t digest) {
  RuntimeAnswer& found = following.found;
  char phase[Progress::kNameBytes];
  const std::string_view system(phase, following.progress->copy_phase(phase));
  if (following.place == 0 || found.steps.size() >= 2 * kStepsMax) return;
  if (!following.system.empty() && system != following.system) return;
  const auto [index, is_new] = following.indices.try_emplace(following.place, found.places.size());
  if (is_new) found.places.push_back(place_of(following.place).location);
  found.steps.insert(found.steps.end(), {index->second, chain(digest, next)});
}

// A change outside the user's code has no line, and makes an earlier write's irrelevant.
void note_write(Following& following) {
  following.found = {.write_tick = following.progress->tick,
                     .write_hook = static_cast<std::uint32_t>(following.progress->hook.load())};
  if (following.place != 0) following.found.places = {place_of(following.place).location};
}

void reach_place(sametick_place place, std::uint64_t digest) {
  Following& following = registered().following;
  if (following.what == SAMETICK_FOLLOW_PLACES) return shim::set_place(place);
  if (following.what == 0 || following.progress->hook == Hook::kShow) return;
  if (following.what == SAMETICK_FOLLOW_EFFECTS) note_step(following, place, digest);
  if (following.what == SAMETICK_FOLLOW_VARIABLE && digest != following.digest) note_write(following);
  following.place = place;
  following.digest = digest;
}

void follow(sametick_follow what, const std::string& key) {
  if (!description().follows_lines) return;
  registered().following.what = what;
  registered().hooks.follow_lines(what, key.c_str());
}

template <class Body>
sametick_status add_to_answer(Body&& body) {
  return static_cast<sametick_status>(guarded([&] { body(registered().answer); }));
}

}  // namespace

const Runtime& description() { return registered().description; }

void begin_run(const Plan& plan, const Progress& progress) {
  const Surroundings& surroundings = plan.variation.surroundings;
  if (!surroundings.runtime_factor.empty()) {
    const auto is_wanted = [&](const Topic& topic) {
      return topic.name == surroundings.runtime_factor && !topic.check.empty();
    };
    if (std::ranges::none_of(description().topics, is_wanted))
      throw RunError("this program's runtime cannot vary `" + surroundings.runtime_factor + "`");
    registered().hooks.vary(surroundings.runtime_factor.c_str(), surroundings.runtime_value);
  }
  registered().following.progress = &progress;
  if (plan.name_callers || !surroundings.only_sites.empty()) {
    follow(SAMETICK_FOLLOW_PLACES, {});
  } else if (plan.inspection && !plan.inspection->watched_variable.empty()) {
    follow(SAMETICK_FOLLOW_VARIABLE, plan.inspection->watched_variable);
  }
}

void name_places(ShimReport& report) {
  for (ShimReport::Site& site : report.sites) {
    if (site.runtime_place == 0) continue;
    const DeclaredPlace place = place_of(site.runtime_place);
    site.lines = {place.location};
    if (place.caller != 0) site.lines.push_back(place_of(place.caller).location);
  }
}

RuntimeAnswer carry_out(const RuntimeOrder& order) {
  const sametick_runtime& hooks = registered().hooks;
  RuntimeAnswer& answer = registered().answer;
  if (description().has_variables) {
    if (order.lists_variables) hooks.list_variables();
    for (const std::string& key : order.wanted_values) {
      answer.values.push_back({key, {}});
      hooks.get_variable(key.c_str());
      if (answer.values.back().bytes.empty()) answer.values.pop_back();
    }
  }
  if (description().lists_suspects && !order.topic.empty())
    hooks.list_suspects(order.simulation.c_str(), order.topic.c_str());
  return std::exchange(answer, {});
}

void begin_trial(const TickTrial& trial) {
  for (const RuntimeValue& value : trial.runtime.values) {
    if (description().has_variables)
      registered().hooks.set_variable(value.key.c_str(), value.bytes.data(), value.bytes.size());
  }
  registered().following.system = trial.system.substr(0, Progress::kNameBytes);
  if (trial.runtime.follows_lines) follow(SAMETICK_FOLLOW_EFFECTS, {});
}

RuntimeAnswer take_followed() { return std::exchange(registered().following.found, {}); }

bool stop_debugger() {
  if (description().stops_debugger) registered().hooks.stop_debugger();
  return description().stops_debugger;
}

}  // namespace sametick::harness::runtime

using namespace sametick::harness;

sametick_status sametick_register_runtime(const sametick_runtime* given) {
  return static_cast<sametick_status>(
      guarded([&] { runtime::register_runtime(read_growable(given, "sametick_runtime")); }));
}

sametick_place sametick_declare_place(const char* file, uint32_t line, const char* function,
                                      sametick_place caller) {
  sametick_place place = 0;
  guarded([&] {
    place = runtime::declare_place(
        {required(file, "a place's file"), line, required(function, "a place's function")}, caller);
  });
  return place;
}

void sametick_at_place(sametick_place place, uint64_t digest) {
  guarded([&] { runtime::reach_place(place, digest); });
}

sametick_status sametick_report_variable(const sametick_variable* variable) {
  return runtime::add_to_answer([&](RuntimeAnswer& answer) {
    const sametick_variable given = read_growable(variable, "sametick_variable");
    answer.variables.push_back(
        {required(given.key, "a variable's key"), required(given.name, "a variable's name"),
         required(given.text, "a variable's text"), given.digest, given.unordered_digest});
  });
}

sametick_status sametick_report_unread(const char* what) {
  return runtime::add_to_answer(
      [&](RuntimeAnswer& answer) { answer.unread.emplace_back(required(what, "what")); });
}

sametick_status sametick_report_value(const void* data, size_t size) {
  return runtime::add_to_answer([&](RuntimeAnswer& answer) {
    if (answer.values.empty())
      throw Misuse("sametick_report_value can only be called in the get_variable hook");
    answer.values.back().bytes.assign(required(static_cast<const char*>(data), "the value"), size);
  });
}

sametick_status sametick_report_suspect(sametick_place place) {
  return runtime::add_to_answer(
      [&](RuntimeAnswer& answer) { answer.places.push_back(runtime::place_of(place).location); });
}
