// The JSON keys of the result model, listed once for both writing and reading.
//
// io(key, value) leaves out a value that is empty, zero or false. io.always never does, and a reader insists
// on it. io.extra holds what only the HTML page shows. Io::Ref<T> is const for a writer.
#pragma once

#include <cstdint>

#include "compare/result.hpp"

namespace sametick::harness {

// A 64-bit number, or an optional one, as a string: JavaScript would round it.
template <class T>
struct AsText {
  T& number;
  int base = 10;
};

template <class T>
AsText<T> as_text(T& number, int base = 10) {
  return {number, base};
}

template <class Io, class T>
using RefOf = typename Io::template Ref<T>;

template <class Io>
void list_keys(Io& io, RefOf<Io, FieldDifference> difference) {
  io("entity", as_text(difference.entity));
  io("entity_text", difference.entity_text);
  io("kind", difference.kind);
  io("component", difference.component);
  io("field", difference.field);
  io.always("a", difference.a.text);
  io.always("b", difference.b.text);
  io("a_bits", difference.a.bits);
  io("b_bits", difference.b.bits);
  io("a_name", difference.a.name);
  io("b_name", difference.b.name);
  io("offset", difference.offset);
  io("ulps", as_text(difference.ulps));
  io.cell("before", "before_bits", difference.before);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, FieldCount> count) {
  io("component", count.component);
  io("field", count.field);
  io.always("entities", count.entities);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, DrawDifference> draw) {
  io.always("stream", draw.stream);
  io("system", draw.system);
  io.always("a", draw.a);
  io.always("b", draw.b);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, SpreadSample> sample) {
  io.always("tick", sample.tick);
  io.always("components", sample.components);
  io("differences", sample.state.first);
  io("entities", sample.state.entities);
  io("fields", sample.state.counts);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, PositionFrame> frame) {
  io.always("tick", frame.tick);
  io.always("entities", frame.entities);
  io.always("points", frame.points);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, Divergence> divergence) {
  io.always("tick", divergence.tick);
  io.always("exact", divergence.exact);
  io("last_agreed_tick", divergence.last_agreed_tick);
  io("time", divergence.time);
  io("match", divergence.match);
  io("match_label", divergence.match_label);
  io("line_a", divergence.line_a);
  io("line_b", divergence.line_b);
  if (divergence.line_a > 0) io.always("has_tick", divergence.has_tick);
  io("text_a", divergence.text_a);
  io("text_b", divergence.text_b);
  io("system", divergence.system);
  io("hook", divergence.hook);
  io.first_of("differences", divergence.state.first);
  io("values_tick", divergence.values_tick);
  io("entities", divergence.state.entities);
  io("fields", divergence.state.counts);
  io("components", divergence.components);
  io("digest_a", divergence.digest_a);
  io("digest_b", divergence.digest_b);
  io("draws", divergence.draws);
  io("rejoined_tick", divergence.rejoined_tick);
  io("differing_ticks", divergence.differing_ticks);
  io.extra("spread", divergence.spread);
  io.extra("position_fields", divergence.position_fields);
  io.extra("frames", divergence.frames);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, BuildDifference> difference) {
  io.always("what", difference.what);
  io.always("a", difference.a);
  io.always("b", difference.b);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, SourceLocation> location) {
  io("function", location.function);
  io("file", location.file);
  io("line", location.line);
  io("module", location.module);
  io("offset", as_text(location.offset, 16));
}

template <class Io>
void list_keys(Io& io, RefOf<Io, Crash> crash) {
  io("tick", crash.tick);
  io("system", crash.system);
  io("stack", crash.stack);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, OriginPlace> place) {
  io.always("role", place.role);
  list_keys(io, place.location);
  io("tick", place.tick);
  io("hook", place.hook);
  io("run", place.run);
  io("pass", place.pass);
  io("frees", place.frees);
  io("source", place.source);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, Origin> origin) {
  io.always("proved", origin.proved);
  io.always("kind", origin.kind);
  io("variable", origin.variable);
  io("entity", origin.entity);
  io("a", origin.a);
  io("b", origin.b);
  io("reordered", origin.reordered);
  io("others", origin.others);
  io("together", origin.together);
  io.always("places", origin.places);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, Finding> finding) {
  io("message", finding.message);
  io("divergence", finding.divergence);
  io("crash", finding.crash);
  io("name_a", finding.name_a);
  io("name_b", finding.name_b);
  io("varied", finding.wording.varied);
  io("explanation", finding.wording.cause);
  io("why", finding.wording.why);
  io("help", finding.help);
  io("system_pair", finding.wording.systems);
  io("callers", finding.wording.callers);
  io("origins", finding.origins);
  io("unread", finding.unread);
  io("notes", finding.notes);
  io("builds", finding.builds);
  io("reproduce", finding.leads.reproduce);
  io("debug", finding.leads.debug);
  io("traces", finding.leads.traces);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, CheckResult> check) {
  io.always("name", check.id);
  io.status(check.status);
  io("reason", check.reason);
  io("waived", check.waived);
  io("covered", check.covered);
  io("runs", check.runs);
  io("failed_runs", check.failed_runs);
  io("explained_by", check.explained_by);
  list_keys(io, check.finding);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, Timing> timing) {
  io.always("p50_ns", timing.p50_ns);
  io.always("p99_ns", timing.p99_ns);
  io.always("max_ns", timing.max_ns);
  io.always("worst_tick", timing.worst_tick);
  io.always("noise_percent", timing.noise_percent);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, SystemCost> cost) {
  io.always("name", cost.name);
  list_keys(io, cost.timing);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, Phase> phase) {
  io.always("name", phase.name);
  io.kind(phase);
  io.always("group", phase.group);
  io("reads", phase.reads);
  io("writes", phase.writes);
  io("after", phase.after);
  io("per_frame", phase.per_frame);
  io("presentation", phase.presentation);
  io("rate", phase.rate);
  io("batch", phase.batch);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, ScenarioResult> result) {
  io.always("name", result.name);
  io("path", result.path);
  io.always("seed", as_text(result.seed));
  io.always("ticks", result.ticks);
  io("digest", as_text(result.digest, 16));
  io.status(result.status);
  io("error", result.error);
  io("error_tick", result.error_tick);
  list_keys(io, result.baseline_failure);
  io.always("causes", result.causes);
  io("verdict", result.verdict);
  io("change", result.change);
  io("action", result.action);
  io.always("checks", result.checks);
  io("warnings", result.warnings);
  io("left_out", result.left_out);
  io.always("seconds", result.seconds);
  io.extra("phases", result.phases);
  io.extra("costs", result.costs);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, Shard> shard) {
  io.always("index", shard.index);
  io.always("count", shard.count);
  io.always("selection", shard.selection);
  io.always("build", shard.build);
}

// The rest are whole documents, whose first keys are those of begin_document. A suite's scenarios are
// streamed.
template <class Io>
void list_keys(Io& io, RefOf<Io, SuiteResult> result) {
  io.lines("error", result.errors);
  io("shard", result.shard);
  io("notes", result.notes);
  io.always("orphans", result.orphans);
  io.always("seconds", result.seconds);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, ComparisonResult> result) {
  io("error", result.error);
  io("error_tick", result.error_tick);
  io.always("paths", result.paths);
  io("compared", result.compared);
  io("extent", result.extent);
  io.always("causes", result.causes);
  io("inputs_tick", result.inputs_tick);
  io("reproduced", result.reproduced);
  io("groups", result.groups);
  io("agrees_with", result.agrees_with);
  list_keys(io, result.finding);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, BuildCost> cost) {
  io("exec", cost.command);
  io.always("tick", cost.tick);
  io.always("digest", cost.digest);
  io.always("systems", cost.systems);
  io("save", cost.save);
  io("restore", cost.restore);
  io("rollback", cost.rollback);
  io("peak_memory_bytes", cost.peak_memory_bytes);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, CostChange> change) {
  io("system", change.name);
  io.always("percent", change.percent);
  io.always("noise_percent", change.noise_percent);
  io.always("regression", change.is_regression);
}

template <class Io>
void list_keys(Io& io, RefOf<Io, BenchResult> result) {
  io.always("name", result.name);
  io.always("seed", as_text(result.seed));
  io.always("ticks", result.ticks);
  io.always("repetitions", result.repetitions);
  io.always("frame_budget_ns", result.frame_budget_ns);
  list_keys(io, result.cost);
  io("against", result.against);
  io("changes", result.changes);
  io("max_regression_percent", result.max_regression_percent);
  list_keys(io, result.finding);
}

}  // namespace sametick::harness
