#include "protocol/plan.hpp"

#include "protocol/protocol.hpp"

namespace sametick::harness {

void OtherMatch::apply_to(Scenario& scenario) const {
  scenario.seed = seed.value_or(scenario.seed);
  for (const auto& [name, value] : params) scenario.params[name] = {value};
}

static void fields(Codec& codec, std::pair<std::string, Literal>& param) {
  codec(1, param.first);
  codec(2, param.second);
}

void fields(Codec& codec, Variation& variation) {
  codec(1, variation.pinned);
  codec(2, variation.surroundings);
  codec(3, variation.trust_stamps);
  codec(4, variation.workers);
  codec(5, variation.job_order_seed);
  codec(6, variation.order);
  codec(7, variation.frame_rate);
  codec(8, variation.jitter_seed);
  codec(9, variation.presented_player);
  codec(10, variation.reload_ticks);
  codec(11, variation.rollback_ticks);
  codec(12, variation.rollback_depth);
  codec(13, variation.abandoned_ticks);
  codec(14, variation.abandoned_seed);
  codec(16, variation.save_ticks);
  codec(17, variation.abandoned_earlier);
  codec(60, variation.set_up_for.seed);
  codec(61, variation.set_up_for.params);
}

static void fields(Codec& codec, Breakpoint& breakpoint) {
  codec(1, breakpoint.tick);
  codec(2, breakpoint.system);
  codec(3, breakpoint.hook);
}

static void fields(Codec& codec, Plan& plan) {
  // A request that only lists the simulations has no scenario.
  std::optional<Scenario> scenario = plan.scenario;
  codec(1, scenario);
  if (scenario && codec.is_reading()) plan.scenario = std::move(*scenario);
  codec(2, plan.variation);
  codec(3, plan.start);
  codec(4, plan.last_tick);
  codec(5, plan.recording.first_tick);
  codec(6, plan.recording.systems);
  codec(7, plan.recording.state_ranges);
  codec(8, plan.recording.probe_ticks);
  codec(9, plan.recording.checkpoint_ticks);
  codec(10, plan.expected, Width::kFixed);
  codec(11, plan.expected_from);
  codec(12, plan.recording.restrict_to);
  codec(13, plan.examine);
  codec(14, plan.recording.anonymous);
  codec(15, plan.name_callers);
  codec(16, plan.breakpoint);
  codec(17, plan.recording.show_interval);
  codec(18, plan.recording.shows_twice);
  codec(30, plan.work);
  codec(31, plan.inspection);
  codec(80, plan.examines_lightly);
}

void fields(Codec& codec, Request& request) {
  codec(1, request.protocol);
  codec(2, request.describe);
  codec(3, request.run);
  codec(4, request.identify);
  codec(5, request.working_folder);
  if (!request.describe && !request.run) malformed("the request asks for nothing");
}

void fields(Codec& codec, LoadOrder& order) {
  codec(1, order.save);
  codec(2, order.last_tick);
  codec(3, order.chain);
  codec(4, order.run_on);
}

void fields(Codec& codec, LoadAnswer& answer) {
  codec(1, answer.forks);
  codec(2, answer.agreed);
  codec(3, answer.save);
  codec(4, answer.loads);
}

void fields(Codec& codec, Timings& timings) {
  codec(1, timings.spans);
  codec(2, timings.digests, Width::kFixed);
  codec(3, timings.is_last);
}

static void fields(Codec& codec, Param& param) {
  codec(1, param.name);
  codec(2, param.fallback);
}

static void fields(Codec& codec, LintFinding& finding) {
  codec(1, finding.is_error);
  codec(2, finding.message);
  codec(3, finding.fix);
}

static void fields(Codec& codec, Described& described) {
  Description all = described.description.value_or(Description());
  std::optional<TraceHeader> header;
  if (described.description) header = {.schema = all.schema, .phases = all.phases, .build = all.build};
  all.revision = kProtocolRevision;
  codec(1, described.simulations);
  codec(2, header);
  codec(3, all.params);
  codec(4, all.hooks);
  codec(5, all.skips);
  codec(6, all.lint);
  codec(7, all.has_own_lint);
  codec(8, described.refused_param);
  codec(9, all.revision);
  codec(60, all.has_complete_saves);
  codec(61, all.shared_params);
  codec(70, all.runtime);
  if (!codec.is_reading() || !header) return;
  if (header->phases.size() < static_cast<std::size_t>(OwnPhase::kCount))
    malformed("the description lacks the harness's own phases");
  all.schema = std::move(header->schema);
  all.phases = std::move(header->phases);
  all.build = std::move(header->build);
  described.description = std::move(all);
}

static void fields(Codec& codec, Reply::Unmet& unmet) {
  codec(1, unmet.expectation);
  codec(2, unmet.message);
}

void fields(Codec& codec, Reply& reply) {
  codec(1, reply.protocol);
  codec(2, reply.error);
  codec(3, reply.described);
  codec(4, reply.shim);
  codec(5, reply.unmet);
  codec(6, reply.first_nan);
  codec(7, reply.state_was_empty);
  codec(8, reply.ordered_batches);
  codec(9, reply.idle_frames);
  codec(10, reply.catch_up_frames);
  codec(11, reply.state_changed);
  codec(12, reply.program_digest, Width::kFixed);
  codec(13, reply.is_unplayable);
  codec(20, reply.eventful_ticks);
  codec(22, reply.modules);
  codec(23, reply.is_sanitized);
  codec(24, reply.hit_breakpoint);
  codec(30, reply.peak_memory_bytes);
  codec(31, reply.phase_sequence, Width::kFixed);
  codec(32, reply.preloadable);
  codec(60, reply.saves);
  codec(61, reply.postponed_saves);
}

}  // namespace sametick::harness
