#include "child/observer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "state/hash.hpp"
#include "trace/messages.hpp"

namespace sametick::harness {
namespace {

constexpr Tick kTicksBetweenNanSearches = 64;

Schema digested_schema(const Plan& plan, const Schema& schema) {
  return plan.recording.restrict_to.has_value() ? restricted_to(schema, *plan.recording.restrict_to) : schema;
}

TraceHeader header_for(const Plan& plan, const Scenario& scenario, const Subject& subject,
                       const Schema& schema) {
  TraceHeader header{.schema = schema, .scenario = scenario, .phases = subject.description().phases};
  header.scenario.inputs.clear();
  if (plan.recording.anonymous) {
    header.scenario.expectations.clear();
    header.scenario.skips.clear();
    header.scenario.start.reset();
  } else {
    header.build = subject.description().build;
    header.variation = serialize(plan.variation);
  }
  return header;
}

std::optional<std::vector<std::uint32_t>> synced_writes(const Phase& phase, const Schema& schema) {
  if (!phase.writes) return std::nullopt;
  std::vector<std::string> names = *phase.writes;
  std::sort(names.begin(), names.end());
  std::vector<std::uint32_t> components;
  for (const std::string& name : names) {
    const auto component = schema.find_component(name);
    if (component && !schema.components[*component].local) components.push_back(*component);
  }
  return components;
}

}  // namespace

Observer::Observer(const Plan& plan, const Scenario& scenario, const Subject& subject, ByteSink& sink,
                   Reply& reply)
    : plan_(plan),
      reply_(reply),
      scenario_(scenario),
      view_(digested_schema(plan, subject.description().schema), subject.fields(), subject.layouts()),
      writer_(sink, header_for(plan, scenario, subject, view_.schema())) {
  for (const Phase& phase : subject.description().phases)
    writes_.push_back(synced_writes(phase, view_.schema()));
  const bool expects = plan.examine && !plan.examines_lightly;
  for (std::uint32_t index = 0; expects && index < scenario.expectations.size(); ++index) {
    expectations_.emplace(scenario.expectations[index].tick, index);
  }
  reply_.state_was_empty = plan.examine;
}

bool Observer::probes(Tick tick) const { return contains(plan_.recording.probe_ticks, tick); }

bool Observer::shows(Tick tick) const {
  if (tick < plan_.recording.first_tick) return false;
  return plan_.recording.show_interval == 0 || tick == plan_.last_tick ||
         (tick > 0 && tick % plan_.recording.show_interval == 0);
}

bool Observer::wants_steps(Tick tick) const {
  return tick >= plan_.recording.first_tick && (plan_.recording.systems || probes(tick));
}

bool Observer::stores_state(Tick tick) {
  const auto& ranges = plan_.recording.state_ranges;
  while (state_range_ + 1 < ranges.size() && ranges[state_range_ + 1] < tick) state_range_ += 2;
  return state_range_ + 1 < ranges.size() && ranges[state_range_] <= tick;
}

void Observer::look(Subject& subject, ShowOptions options) {
  options.trust_stamps = plan_.variation.trust_stamps;
  subject.show(view_, options);
}

void Observer::add_step(Subject& subject, Tick tick, Step step) {
  if (!wants_steps(tick)) return;
  const auto& writes = writes_[step.phase];
  if (probes(tick)) {
    look(subject, {.keep = true});
    step.state = view_.snapshot();
    step.state_digest = last_digest_ = view_.digest();
  } else if (!writes || !writes->empty()) {
    look(subject, {.only = writes ? &*writes : nullptr});
  }
  std::uint64_t digest = step.queued;
  if (writes) {
    for (const std::uint32_t component : *writes) digest += view_.component_digest(component);
  } else {
    digest += view_.digest();
  }
  step.digest = static_cast<std::uint32_t>(digest);
  steps_.push_back(std::move(step));
}

void Observer::add_gap(Subject& subject, Tick tick, OwnPhase hook) {
  if (!probes(tick)) return;
  const std::uint64_t before = last_digest_;
  add_step(subject, tick, {.phase = subject.description().index_of(hook)});
  if (last_digest_ == before && !steps_.empty()) steps_.pop_back();
}

void Observer::examine(Tick tick, const std::vector<InputValue>& inputs, const Labels& labels) {
  const Schema& schema = view_.schema();
  for (auto [each, end] = expectations_.equal_range(tick); each != end; ++each) {
    for (const std::string& message :
         unmet(scenario_.expectations[each->second], schema, view_.snapshot(), labels)) {
      reply_.unmet.push_back({each->second, message});
    }
  }
  std::uint64_t content = 0;
  std::vector<std::uint64_t> digests;
  for (std::uint32_t component = 0; component < schema.components.size(); ++component) {
    if (!schema.components[component].bookkeeping)
      content += digests.emplace_back(view_.component_digest(component));
  }
  eventful_.add(tick, std::move(digests), inputs);
  if (content != 0) reply_.state_was_empty = false;
  if (!first_content_) first_content_ = content;
  if (content != *first_content_) reply_.state_changed = true;
}

bool Observer::end_tick(Subject& subject, Tick tick, const std::vector<InputValue>& inputs,
                        const Labels& labels) {
  write_held_record();
  if (!shows(tick)) return true;
  if (plan_.recording.shows_twice) look(subject, {});
  bool has_state = stores_state(tick);
  // For a warning, looking now and then is enough. In a portable scenario one tick with a NaN is a failure.
  const bool find_nan =
      plan_.examine && !plan_.examines_lightly && reply_.first_nan.empty() &&
      (scenario_.portable == true || tick % kTicksBetweenNanSearches == 0 || tick == plan_.last_tick);
  look(subject, {.keep = has_state || expectations_.contains(tick), .find_nan = find_nan});
  if (find_nan && view_.first_nan())
    reply_.first_nan = fmt::format("{} at tick {}", *view_.first_nan(), tick);
  if (plan_.examine && (!plan_.examines_lightly || reply_.state_was_empty)) examine(tick, inputs, labels);

  held_.tick = tick;
  held_.digest = last_digest_ = view_.digest();
  const Tick index = tick - plan_.expected_from;
  const bool is_expected =
      tick < plan_.expected_from || index >= plan_.expected.size() || plan_.expected[index] == last_digest_;
  if (takes_orders(plan_.work)) return is_expected;
  if (plan_.recording.show_interval > 0 && is_expected && tick < plan_.last_tick) return true;
  held_.inputs = inputs;
  held_.component_digests.clear();
  if (wants_steps(tick)) {
    for (std::uint32_t component = 0; component < view_.schema().components.size(); ++component) {
      held_.component_digests.push_back(static_cast<std::uint32_t>(view_.component_digest(component)));
    }
  }
  held_.steps.swap(steps_);
  steps_.clear();
  if (!is_expected && !has_state) {
    look(subject, {.keep = true});
    has_state = view_.digest() == held_.digest;
  }
  if (has_state) held_.state = view_.snapshot();
  is_holding_ = true;
  return is_expected;
}

void Observer::add_checkpoint(Checkpoint checkpoint) {
  if (is_holding_) held_.checkpoint = std::move(checkpoint);
}

void Observer::write_held_record() {
  if (!std::exchange(is_holding_, false)) return;
  writer_.add(held_);
  held_.state.reset();
  held_.checkpoint.reset();
}

void Observer::finish() {
  write_held_record();
  writer_.finish();
  reply_.eventful_ticks = eventful_.rarest();
}

}  // namespace sametick::harness
