#include "trace/messages.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "state/digest.hpp"
#include "state/schema_rules.hpp"
#include "trace/container.hpp"
#include "trace/limits.hpp"
#include "trace/wire.hpp"

namespace sametick::harness {
namespace {

enum PhaseFlag : std::uint32_t {
  kIsGroup = 1,
  kIsPerFrame = 2,
  kIsPresentation = 4,
  kIsPlayback = 8,
  kIsHook = 16,
  kReadsEverything = 32,
  kWritesEverything = 64
};

void encode_phase(const Phase& phase, pb::Header::Phase& out) {
  const auto flag = [](bool set, std::uint32_t bit) { return set ? bit : 0; };
  out.set_name(phase.name);
  out.set_flags(flag(phase.is_group, kIsGroup) | flag(phase.per_frame, kIsPerFrame) |
                flag(phase.presentation, kIsPresentation) | flag(phase.playback, kIsPlayback) |
                flag(phase.is_hook, kIsHook) | flag(!phase.reads, kReadsEverything) |
                flag(!phase.writes, kWritesEverything));
  out.set_group(static_cast<std::uint32_t>(phase.group + 1));
  if (phase.reads) out.mutable_reads()->Add(phase.reads->begin(), phase.reads->end());
  if (phase.writes) out.mutable_writes()->Add(phase.writes->begin(), phase.writes->end());
  out.mutable_after()->Add(phase.after.begin(), phase.after.end());
  out.set_rate(phase.rate);
  out.set_batch(phase.batch);
}

Phase decode_phase(const pb::Header::Phase& message, std::size_t index, std::size_t phases) {
  const auto has = [&](PhaseFlag bit) { return (message.flags() & bit) != 0; };
  if (message.group() > index) malformed("a phase is in a group that does not come before it");
  Phase phase{.name = message.name(),
              .group = static_cast<std::int32_t>(message.group()) - 1,
              .after = {message.after().begin(), message.after().end()},
              .is_group = has(kIsGroup),
              .per_frame = has(kIsPerFrame),
              .presentation = has(kIsPresentation),
              .playback = has(kIsPlayback),
              .is_hook = has(kIsHook),
              .rate = message.rate(),
              .batch = message.batch()};
  if (!has(kReadsEverything)) phase.reads.emplace(message.reads().begin(), message.reads().end());
  if (!has(kWritesEverything)) phase.writes.emplace(message.writes().begin(), message.writes().end());
  for (const std::uint32_t earlier : phase.after) {
    if (earlier >= phases) malformed("a phase runs after one that does not exist");
  }
  return phase;
}

void check_version(const char* what, std::uint32_t found, std::uint32_t known) {
  if (found == known) return;
  throw InputError(fmt::format("the trace has {} version {}, and this sametick reads version {}{}", what,
                               found, known, found > known ? "; use a newer sametick" : ""));
}

Schema decode_schema(const pb::Schema& message) {
  Schema schema{.players = message.players(), .dense_ids = message.dense_ids()};
  check_count(static_cast<std::size_t>(message.components_size()), kComponentsMax, "components");
  for (const auto& each : message.components()) {
    Component& component = schema.components.emplace_back(flagged_component(each.name(), each.flags()));
    for (const auto& field : each.fields()) {
      component.fields.push_back(
          {field.name(), checked_type(field.type(), field.name()), field.count(), field.local()});
    }
  }
  for (const auto& input : message.inputs()) {
    schema.inputs.push_back(
        {input.name(), checked_type(input.type(), input.name()), input.min(), input.max()});
  }
  check_schema(schema);
  return schema;
}

}  // namespace

void remove_places(pb::Scenario& scenario) {
  scenario.clear_path();
  scenario.clear_simulation_line();
  for (auto& param : *scenario.mutable_params()) param.clear_line();
  for (auto& span : *scenario.mutable_inputs()) span.clear_line();
  for (auto& edit : *scenario.mutable_edits()) {
    edit.clear_line();
    for (auto& component : *edit.mutable_components()) {
      component.clear_line();
      for (auto& field : *component.mutable_fields()) field.clear_line();
    }
  }
  for (auto& expectation : *scenario.mutable_expectations()) {
    expectation.clear_line();
    for (auto& bound : *expectation.mutable_bounds()) bound.clear_line();
  }
}

void encode(const Schema& schema, pb::Schema& out) {
  out.Clear();
  for (const Component& component : schema.components) {
    auto& message = *out.add_components();
    message.set_name(component.name);
    message.set_flags(component_flags(component));
    for (const Field& field : component.fields) {
      auto& field_message = *message.add_fields();
      field_message.set_name(field.name);
      field_message.set_type(static_cast<std::uint32_t>(field.type));
      field_message.set_count(field.count);
      field_message.set_local(field.local);
    }
  }
  for (const Input& input : schema.inputs) {
    auto& message = *out.add_inputs();
    message.set_name(input.name);
    message.set_type(static_cast<std::uint32_t>(input.type));
    message.set_min(input.min);
    message.set_max(input.max);
  }
  out.set_players(schema.players);
  out.set_dense_ids(schema.dense_ids);
}

Schema decode(const pb::Schema& message) {
  try {
    return decode_schema(message);
  } catch (const Misuse& fault) {
    throw InputError("its schema is not valid", fault.what());
  }
}

void encode(const Checkpoint& checkpoint, pb::Checkpoint& out) {
  out.Clear();
  out.set_tick(checkpoint.tick);
  out.set_save(checkpoint.save);
  for (const auto& [label, ids] : checkpoint.labels) {
    pb::Entry& entry = *out.add_labels();
    entry.set_name(label);
    entry.mutable_ids()->Add(ids.begin(), ids.end());
  }
}

Checkpoint decode(const pb::Checkpoint& message) {
  Checkpoint checkpoint{message.tick(), message.save()};
  for (const pb::Entry& entry : message.labels()) {
    checkpoint.labels[entry.name()].assign(entry.ids().begin(), entry.ids().end());
  }
  return checkpoint;
}

void encode(const TraceHeader& header, pb::Header& out) {
  out.Clear();
  out.set_container_version(kContainerVersion);
  out.set_digest_version(kDigestVersion);
  encode(header.schema, *out.mutable_schema());
  encode(header.scenario, *out.mutable_scenario());
  remove_places(*out.mutable_scenario());
  for (const Phase& phase : header.phases) encode_phase(phase, *out.add_phases());
  for (const auto& [name, text] : header.build) {
    pb::Entry& entry = *out.add_build();
    entry.set_name(name);
    entry.set_text(text);
  }
  out.set_variation(header.variation);
}

TraceHeader decode(const pb::Header& message) {
  check_version("container", message.container_version(), kContainerVersion);
  check_version("digest", message.digest_version(), kDigestVersion);
  if (message.required_features_size() != 0) {
    throw InputError(fmt::format("the trace needs the feature `{}`; use a newer sametick",
                                 message.required_features(0).substr(0, kNameBytesMax)));
  }
  const auto phases = static_cast<std::size_t>(message.phases_size());
  check_limit(phases, kPhasesMax, "phases");
  TraceHeader header{.schema = decode(message.schema()),
                     .scenario = decode(message.scenario()),
                     .variation = message.variation()};
  header.scenario.path.clear();
  for (const auto& phase : message.phases()) {
    header.phases.push_back(decode_phase(phase, header.phases.size(), phases));
  }
  for (const pb::Entry& entry : message.build()) header.build[entry.name()] = entry.text();
  return header;
}

}  // namespace sametick::harness
