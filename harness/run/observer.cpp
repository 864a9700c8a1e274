#include "run/observer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "state/hash.hpp"
#include "trace/messages.hpp"

namespace sametick::harness {
namespace {

constexpr Tick kTicksBetweenNanSearches = 64;

Schema digested_schema(const pb::Plan& plan, const Schema& schema) {
  return plan.has_restrict_to() ? restricted_to(schema, decode(plan.restrict_to())) : schema;
}

TraceHeader header_for(const pb::Plan& plan, const Scenario& scenario, const Subject& subject,
                       const Schema& schema) {
  TraceHeader header{.schema = schema, .scenario = scenario, .phases = subject.description().phases};
  header.scenario.inputs.clear();
  if (plan.anonymous()) {
    header.scenario.expectations.clear();
    header.scenario.skips.clear();
  } else {
    header.build = subject.description().build;
    header.variation = plan.variation().SerializeAsString();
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

Observer::Observer(const pb::Plan& plan, const Scenario& scenario, const Subject& subject, ByteSink& sink)
    : plan_(plan),
      scenario_(scenario),
      view_(digested_schema(plan, subject.description().schema), subject.fields()),
      writer_(sink, header_for(plan, scenario, subject, view_.schema())) {
  for (const Phase& phase : subject.description().phases)
    writes_.push_back(synced_writes(phase, view_.schema()));
  for (std::uint32_t index = 0; plan.examine() && index < scenario.expectations.size(); ++index) {
    expectations_.emplace(scenario.expectations[index].tick, index);
  }
  findings_.set_state_was_empty(plan.examine());
}

bool Observer::probes(Tick tick) const { return contains(plan_.probe_ticks(), tick); }

bool Observer::shows(Tick tick) const {
  if (tick < plan_.first_recorded_tick()) return false;
  return plan_.show_interval() == 0 || tick == plan_.last_tick() ||
         (tick > 0 && tick % plan_.show_interval() == 0);
}

bool Observer::wants_steps(Tick tick) const {
  return tick >= plan_.first_recorded_tick() && (plan_.systems() || probes(tick));
}

bool Observer::stores_state(Tick tick) {
  const auto& ranges = plan_.state_ranges();
  while (state_range_ + 1 < ranges.size() && ranges[state_range_ + 1] < tick) state_range_ += 2;
  return state_range_ + 1 < ranges.size() && ranges[state_range_] <= tick;
}

void Observer::look(Subject& subject, ShowOptions options) {
  options.trust_stamps = plan_.variation().trust_stamps();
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
      pb::Reply::Unmet& entry = *findings_.add_unmet();
      entry.set_expectation(each->second);
      entry.set_message(message);
    }
  }
  std::uint64_t content = 0;
  std::vector<std::uint64_t> digests;
  for (std::uint32_t component = 0; component < schema.components.size(); ++component) {
    if (!schema.components[component].bookkeeping)
      content += digests.emplace_back(view_.component_digest(component));
  }
  eventful_.add(tick, std::move(digests), inputs);
  if (content != 0) findings_.set_state_was_empty(false);
  if (!first_content_) first_content_ = content;
  if (content != *first_content_) findings_.set_state_changed(true);
}

bool Observer::end_tick(Subject& subject, Tick tick, const std::vector<InputValue>& inputs,
                        const Labels& labels) {
  write_held_record();
  if (!shows(tick)) return true;
  if (plan_.shows_twice()) look(subject, {});
  bool has_state = stores_state(tick);
  // For a warning, looking now and then is enough. In a portable scenario one tick with a NaN is a failure.
  const bool find_nan =
      plan_.examine() && findings_.first_nan().empty() &&
      (scenario_.portable == true || tick % kTicksBetweenNanSearches == 0 || tick == plan_.last_tick());
  look(subject, {.keep = has_state || expectations_.contains(tick), .find_nan = find_nan});
  if (find_nan && view_.first_nan())
    findings_.set_first_nan(fmt::format("{} at tick {}", *view_.first_nan(), tick));
  if (plan_.examine()) examine(tick, inputs, labels);

  held_.tick = tick;
  held_.digest = last_digest_ = view_.digest();
  const Tick index = tick - plan_.expected_from();
  const bool is_expected = tick < plan_.expected_from() ||
                           index >= static_cast<Tick>(plan_.expected_size()) ||
                           plan_.expected(static_cast<int>(index)) == last_digest_;
  if (plan_.loads() != pb::Plan::NONE) return is_expected;
  if (plan_.show_interval() > 0 && is_expected && tick < plan_.last_tick()) return true;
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

void Observer::finish(pb::Reply& reply) {
  write_held_record();
  writer_.finish();
  for (const Tick tick : eventful_.rarest()) findings_.add_eventful_ticks(tick);
  reply.MergeFrom(findings_);
}

}  // namespace sametick::harness
