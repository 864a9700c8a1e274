#include "trace/messages.hpp"

#include <fmt/format.h>

#include "state/digest.hpp"
#include "state/schema_rules.hpp"
#include "trace/container.hpp"
#include "trace/limits.hpp"

namespace sametick::harness {
namespace {

void check_version(const char* what, std::uint32_t found, std::uint32_t known) {
  if (found == known) return;
  throw InputError(fmt::format("the trace has {} version {}, and this sametick reads version {}{}", what,
                               found, known, found > known ? "; use a newer sametick" : ""));
}

void type_field(Codec& codec, Type& type, const std::string& owner) {
  auto number = static_cast<std::uint32_t>(type);
  codec(2, number);
  if (codec.is_reading()) type = checked_type(number, owner);
}

void check_phases(const std::vector<Phase>& phases) {
  check_limit(phases.size(), kPhasesMax, "phases");
  for (std::size_t index = 0; index < phases.size(); ++index) {
    if (static_cast<std::uint32_t>(phases[index].group) + 1 > index)
      malformed("a phase is in a group that does not come before it");
    for (const std::uint32_t earlier : phases[index].after) {
      if (earlier >= phases.size()) malformed("a phase runs after one that does not exist");
    }
  }
}

}  // namespace

void fields(Codec& codec, ChunkMessage& chunk) {
  codec(1, chunk.previous, Width::kFixed);
  codec(2, chunk.first_tick);
  codec(3, chunk.keyframe);
  codec(4, chunk.digests);
  codec(5, chunk.short_digests);
  codec(6, chunk.details);
  codec(7, chunk.details_size);
  codec(8, chunk.states);
  codec(9, chunk.states_size);
}

void fields(Codec& codec, IndexMessage& index) {
  codec(1, index.previous, Width::kFixed);
  codec(2, index.ticks, Width::kFixed);
  codec(3, index.offsets, Width::kFixed);
}

void fields(Codec& codec, FooterMessage& footer) {
  codec(1, footer.previous, Width::kFixed);
  codec(2, footer.ticks, Width::kFixed);
  codec(3, footer.index_offset, Width::kFixed);
}

void fields(Codec& codec, std::pair<std::string, std::string>& named_text) {
  codec(1, named_text.first);
  codec(2, named_text.second);
}

static void fields(Codec& codec, FieldNotes& notes) {
  codec(1, notes.named_values);
  codec(2, notes.list);
  codec(3, notes.extents);
  codec(4, notes.items_max);
  codec(5, notes.is_optional);
  codec(6, notes.holds_characters);
  codec(7, notes.has_range);
  codec(8, notes.min);
  codec(9, notes.max);
  codec(10, notes.fallback);
}

static void fields(Codec& codec, Field& field) {
  codec(1, field.name);
  type_field(codec, field.type, field.name);
  codec(3, field.count);
  codec(4, field.local);
  codec(60, field.kind);
  codec(61, field.value_names);
  FieldNotes notes = *field.notes;
  codec(80, notes);
  if (codec.is_reading()) field.notes = SharedNotes(std::move(notes));
}

static void fields(Codec& codec, Component& component) {
  std::uint32_t flags = component_flags(component);
  codec(1, component.name);
  codec(2, flags);
  if (codec.is_reading()) component = flagged_component(component.name, flags);
  codec(3, component.fields);
  codec(80, component.width);
  codec(81, component.height);
}

static void fields(Codec& codec, Input& input) {
  codec(1, input.name);
  type_field(codec, input.type, input.name);
  codec(3, input.min);
  codec(4, input.max);
  codec(80, input.is_command);
  codec(81, input.fields);
}

void fields(Codec& codec, Schema& schema) {
  try {
    codec(1, schema.components);
    codec(2, schema.inputs);
    codec(3, schema.players);
    codec(4, schema.dense_ids);
    codec(80, schema.prefabs);
    if (!codec.is_reading()) return;
    check_count(schema.components.size(), kComponentsMax, "components");
    check_schema(schema);
  } catch (const Misuse& fault) {
    throw InputError("its schema is not valid", fault.what());
  }
}

static void fields(Codec& codec, std::pair<std::string, std::vector<std::uint64_t>>& label) {
  codec(1, label.first);
  codec(3, label.second, Width::kFixed);
}

void fields(Codec& codec, Checkpoint& checkpoint) {
  codec(1, checkpoint.tick);
  codec(2, checkpoint.save);
  codec(3, checkpoint.labels);
}

static void fields(Codec& codec, Phase& phase) {
  bool reads_everything = !phase.reads;
  bool writes_everything = !phase.writes;
  bool* const bits[] = {&phase.is_group, &phase.per_frame,  &phase.presentation, &phase.playback,
                        &phase.is_hook,  &reads_everything, &writes_everything};
  std::uint32_t flags = 0;
  for (std::size_t bit = 0; bit < std::size(bits); ++bit) flags |= *bits[bit] ? 1U << bit : 0;
  std::uint32_t group = static_cast<std::uint32_t>(phase.group) + 1;
  std::vector<std::string> reads = phase.reads.value_or(std::vector<std::string>());
  std::vector<std::string> writes = phase.writes.value_or(std::vector<std::string>());
  codec(1, phase.name);
  codec(2, flags);
  codec(3, group);
  codec(4, reads);
  codec(5, writes);
  codec(6, phase.after);
  codec(7, phase.rate);
  codec(8, phase.batch);
  if (!codec.is_reading()) return;
  for (std::size_t bit = 0; bit < std::size(bits); ++bit) *bits[bit] = (flags >> bit & 1) != 0;
  phase.group = static_cast<std::int32_t>(group - 1);
  if (!reads_everything) phase.reads = std::move(reads);
  if (!writes_everything) phase.writes = std::move(writes);
}

void fields(Codec& codec, TraceHeader& header) {
  std::uint32_t container_version = kContainerVersion;
  std::uint32_t digest_version = kDigestVersion;
  std::vector<std::string> required_features;
  codec(1, container_version);
  codec(2, digest_version);
  codec(3, required_features);
  check_version("container", container_version, kContainerVersion);
  check_version("digest", digest_version, kDigestVersion);
  if (!required_features.empty()) {
    throw InputError(fmt::format("the trace needs the feature `{}`; use a newer sametick",
                                 required_features.front().substr(0, kNameBytesMax)));
  }
  Scenario scenario = without_places(header.scenario);
  codec(4, header.schema);
  codec(5, scenario);
  codec(6, header.phases);
  codec(7, header.build);
  codec(8, header.variation);
  if (!codec.is_reading()) return;
  check_phases(header.phases);
  header.scenario = std::move(scenario);
  header.scenario.path.clear();
}

}  // namespace sametick::harness
