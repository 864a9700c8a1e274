#include "child/subject.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/text.hpp"
#include "scenario/literal.hpp"
#include "trace/build.hpp"

namespace sametick::harness {
namespace {

std::vector<std::string> optional_hooks(const sametick_simulation& hooks, bool runs_frames) {
  const std::pair<const char*, bool> all[] = {{"teardown", hooks.teardown != nullptr},
                                              {"frame", runs_frames},
                                              {"present", hooks.present != nullptr},
                                              {"edit", hooks.edit != nullptr},
                                              {"save", hooks.save != nullptr},
                                              {"load", hooks.load != nullptr},
                                              {"set_workers", hooks.set_workers != nullptr},
                                              {"reorder", hooks.reorder != nullptr}};
  std::vector<std::string> names;
  for (const auto& [name, is_given] : all) {
    if (is_given) names.emplace_back(name);
  }
  return names;
}

std::optional<std::vector<std::string>> access_list(const char* names) {
  return names == nullptr ? std::nullopt : std::optional(split(names, ','));
}

std::optional<std::uint32_t> find_phase(const std::vector<Phase>& phases, std::string_view name) {
  for (std::uint32_t index = 0; index < phases.size(); ++index) {
    if (phases[index].name == name) return index;
  }
  return std::nullopt;
}

}  // namespace

Subject::RealmScope::RealmScope(Subject& subject, Realm realm) {
  if (subject.thread_ != std::this_thread::get_id() || subject.realm_ == realm) return;
  subject_ = &subject;
  before_ = std::exchange(subject.realm_, realm);
  subject.driver_.cross(before_, realm);
}

Subject::RealmScope::~RealmScope() {
  if (subject_ != nullptr) subject_->driver_.cross(std::exchange(subject_->realm_, before_), before_);
}

Subject::Subject(const Simulation& simulation, const Scenario& scenario, Driver& driver)
    : simulation_(simulation), scenario_(scenario), driver_(driver) {}

template <class Function, class... Arguments>
void Subject::call(Hook hook, Realm realm, Function function, Arguments... arguments) {
  if (function == nullptr) throw RunError(fmt::format("the simulation has no {} hook", hook_name(hook)));
  const Hook outer = driver_.exchange_hook(hook);
  const bool was_in_loop = std::exchange(is_in_loop_, false);
  try {
    const RealmScope inside(*this, realm);
    auto bound = [&] { function(arguments...); };
    driver_.call_hook([](void* context) { (*static_cast<decltype(bound)*>(context))(); }, &bound);
  } catch (const std::exception& error) {
    fail(fmt::format("an exception left the {} hook: {}", hook_name(hook), error.what()));
  }
  is_in_loop_ = was_in_loop;
  throw_if_failed();
  driver_.exchange_hook(outer);
}

void Subject::throw_if_failed() {
  if (!failed_) return;
  const std::scoped_lock lock(failing_);
  if (refused_param_) throw RefusedParam(failure_, *refused_param_);
  throw RunError(failure_);
}

void Subject::fail(const std::string& message) {
  const std::scoped_lock lock(failing_);
  if (!failed_) failure_ = message;
  failed_ = true;
}

void Subject::refuse_param(const std::string& name, const std::string& reason) {
  static_cast<void>(declarations("sametick_refuse_param"));
  if (!failed_) refused_param_ = name;
  fail(fmt::format("the parameter `{}` {}", name, reason));
}

void Subject::resume_loop(Hook hook, std::int64_t elapsed) {
  void (*const function)(Subject*, std::int64_t) = [](Subject* self, std::int64_t time) {
    self->is_in_loop_ = true;
    try {
      self->loop_->resume(self->self_, time);
    } catch (const RunError& error) {
      self->fail(error.what());
    }
  };
  call(hook, Realm::kEngine, function, this, elapsed);
}

std::int64_t Subject::wait_in_loop(EngineLoop::Pace pace) {
  const bool is_own_thread = thread_ == std::this_thread::get_id();
  if (loop_ && !is_own_thread) {
    // The loop may spin for ever, so a failure that waits for the hook to return would never be seen.
    std::fputs("sametick_next_tick and sametick_next_frame must be called on the loop hook's own thread\n",
               stderr);
    std::abort();
  }
  if (!is_in_loop_) throw Misuse("sametick_next_tick and sametick_next_frame belong in the loop hook");
  try {
    return loop_->wait(pace);
  } catch (const Misuse& error) {
    fail(error.what());
    return loop_->wait(loop_->waits_for_frames() ? EngineLoop::Pace::kFrames : EngineLoop::Pace::kTicks);
  }
}

void Subject::setup() {
  const sametick_simulation& hooks = simulation_.hooks;
  if (hooks.loop != nullptr) loop_.emplace(hooks, handle());
  void (*const function)(Subject*) = [](Subject* self) {
    self->self_ = self->simulation_.hooks.setup(self->handle(), self->simulation_.hooks.context);
  };
  self_ = hooks.context;
  if (hooks.setup != nullptr) call(Hook::kSetup, Realm::kEngine, function, this);
  if (loop_) resume_loop(Hook::kSetup, 0);
  is_set_up_ = true;
  schema_.freeze();
  finish_description();
}

void Subject::finish_description() {
  description_.schema = schema_.schema();
  description_.hooks = optional_hooks(simulation_.hooks, runs_frames());
  description_.build = parse_build(simulation_.build);
  add_own_phases(description_.phases);
  if (loop_ && simulation_.hooks.teardown == nullptr)
    description_.skips.emplace("reuse",
                               "the loop hook starts only once in a process, as there is no teardown hook");
  std::vector<std::string> params;
  params.reserve(description_.params.size());
  for (const Param& param : description_.params) params.push_back(param.name);
  for (const std::string& name : description_.shared_params) {
    if (!contains(params, name))
      throw Misuse("`" + name + "` is declared as shared, but is no parameter" + suggest_name(name, params));
  }
}

void Subject::teardown() {
  if (simulation_.hooks.teardown == nullptr) return;
  call(Hook::kTeardown, Realm::kEngine, simulation_.hooks.teardown, self_);
  if (loop_) loop_->discard();
}

void Subject::tick() {
  if (loop_) return resume_loop(Hook::kTick, 0);
  call(Hook::kTick, Realm::kEngine, simulation_.hooks.tick, handle(), self_);
}

void Subject::frame(std::int64_t elapsed) {
  if (loop_) return resume_loop(Hook::kFrame, elapsed);
  call(Hook::kFrame, Realm::kEngine, simulation_.hooks.frame, handle(), self_, elapsed);
}

void Subject::present(std::uint32_t player) {
  call(Hook::kPresent, Realm::kEngine, simulation_.hooks.present, handle(), self_, player);
}

void Subject::edit(sametick_edit& edit) {
  call(Hook::kEdit, Realm::kEngine, simulation_.hooks.edit, handle(), self_, &edit);
}

void Subject::show(StateView& view, const ShowOptions& options) {
  view.begin(options);
  call(Hook::kShow, Realm::kAside, simulation_.hooks.show, view.handle(), self_);
  schema_.freeze();  // Reports a declaration that came too late.
  view.end();
}

std::optional<std::string> Subject::save(SaveSlot slot) {
  save_slot_ = slot;
  std::string bytes;
  save_ = &bytes;
  call(Hook::kSave, Realm::kAside, simulation_.hooks.save, handle(), self_);
  save_ = nullptr;
  if (std::exchange(is_save_postponed_, false)) return std::nullopt;
  return bytes;
}

void Subject::load(std::string_view bytes) {
  call(Hook::kLoad, Realm::kEngine, simulation_.hooks.load, handle(), self_, bytes.data(), bytes.size());
}

void Subject::set_workers(std::uint32_t workers) {
  call(Hook::kSetWorkers, Realm::kEngine, simulation_.hooks.set_workers, handle(), self_, workers);
}

void Subject::reorder(const std::vector<sametick_phase>& order) {
  call(Hook::kReorder, Realm::kEngine, simulation_.hooks.reorder, handle(), self_, order.data(),
       order.size());
}

std::int64_t Subject::step() const {
  const std::int64_t rate = scenario_.tick_rate;
  return (SAMETICK_TIME_PER_SECOND + rate / 2) / rate;
}

Description& Subject::declarations(const char* what) {
  if (is_set_up_) throw Misuse(fmt::format("{} can only be called in the setup hook", what));
  return description_;
}

const Literal& Subject::param(const std::string& name, const Literal& fallback) {
  for (std::size_t index = 0; index < description_.params.size(); ++index) {
    if (description_.params[index].name != name) continue;
    if (description_.params[index].fallback.index() != fallback.index()) {
      throw Misuse(fmt::format("the parameter `{}` is asked for with two types", name));
    }
    return param_values_[index];
  }
  if (is_set_up_)
    throw Misuse(fmt::format("the parameter `{}` must first be asked for in the setup hook", name));
  description_.params.push_back({name, fallback});
  // A value of the wrong type is the parent's to report, as it knows the line.
  const auto given = scenario_.params.find(name);
  const bool is_given = given != scenario_.params.end();
  return param_values_.emplace_back(is_given ? param_as(given->second, fallback).value_or(fallback)
                                             : fallback);
}

const Literal* Subject::input(std::int32_t input, std::uint32_t player, bool (*fits)(Type)) const {
  const Schema& schema = schema_.schema();
  const auto index = static_cast<std::uint32_t>(input);
  if (index >= schema.inputs.size()) throw Misuse(fmt::format("{} is not the handle of an input", input));
  const Input& declared = schema.inputs[index];
  if (!fits(declared.type)) {
    throw Misuse(fmt::format("the input `{}` is read as another type than {}", declared.name,
                             type_name(declared.type)));
  }
  if (player >= schema.players) {
    throw Misuse(fmt::format("the input `{}` is read for player {}, of {}", declared.name, player,
                             counted(schema.players, "declared player")));
  }
  const auto found = std::find_if(inputs_.begin(), inputs_.end(), [&](const InputValue& each) {
    return each.input == index && each.player == player;
  });
  return found == inputs_.end() ? nullptr : &found->value;
}

std::int32_t Subject::declare_phase(const sametick_phase_info& info) {
  std::vector<Phase>& phases = declarations("sametick_declare_phase").phases;
  Phase phase{.name = info.name == nullptr ? "" : info.name,
              .reads = access_list(info.reads),
              .writes = access_list(info.writes),
              .is_group = (info.flags & SAMETICK_PHASE_GROUP) != 0,
              .per_frame = (info.flags & SAMETICK_PHASE_PER_FRAME) != 0,
              .presentation = (info.flags & SAMETICK_PHASE_PRESENTATION) != 0,
              .playback = (info.flags & SAMETICK_PHASE_PLAYBACK) != 0,
              .rate = info.rate == nullptr ? "" : info.rate,
              .batch = info.batch};
  const auto require = [&](bool holds, const std::string& complaint) {
    if (!holds) throw Misuse(fmt::format("the phase `{}` {}", phase.name, complaint));
  };
  require(!phase.name.empty() && phase.name != "script", "needs another name");
  require(!find_phase(phases, phase.name), "is declared twice");
  require(info.flags < 2 * SAMETICK_PHASE_PLAYBACK, "has unknown flags");
  if (info.group != nullptr) {
    const auto group = find_phase(phases, info.group);
    require(group && phases[*group].is_group,
            fmt::format("is in `{}`, which is not a group declared before it", info.group));
    phase.group = static_cast<std::int32_t>(*group);
  }
  for (const std::string& name : split(info.after == nullptr ? "" : info.after, ',')) {
    const auto earlier = find_phase(phases, name);
    require(earlier && phases[*earlier].group == phase.group,
            fmt::format("runs after `{}`, which is not a phase of its group declared before it", name));
    phase.after.push_back(*earlier);
  }
  phases.push_back(std::move(phase));
  return static_cast<std::int32_t>(phases.size() - 1);
}

SaveSlot Subject::save_slot() const {
  if (save_ == nullptr) throw Misuse("sametick_save_slot can only be called in the save hook");
  return save_slot_;
}

void Subject::postpone_save() {
  if (save_ == nullptr) throw Misuse("sametick_postpone_save can only be called in the save hook");
  is_save_postponed_ = true;
}

void Subject::write_save(std::string_view bytes) {
  if (save_ == nullptr) throw Misuse("sametick_write_save can only be called in the save hook");
  *save_ += bytes;
}

}  // namespace sametick::harness
