// The messages of trace.proto, for `serialize` and `parse`. Parsing checks every index and limit.
#pragma once

#include "trace/codec.hpp"
#include "trace/trace.hpp"

namespace sametick::harness {

// In each of these, `previous` is the checksum of the record before.
struct ChunkMessage {
  std::uint64_t previous = 0;
  Tick first_tick = 0;
  bool keyframe = false;
  std::string digests;
  std::string short_digests;
  std::string details;
  std::uint64_t details_size = 0;  // Once decompressed; 0 if they are plain.
  std::string states;
  std::uint64_t states_size = 0;
};

struct IndexMessage {
  std::uint64_t previous = 0;
  std::vector<Tick> ticks;
  std::vector<std::uint64_t> offsets;
};

// Zeros are written too, so that a footer always has the same size.
struct FooterMessage {
  std::optional<std::uint64_t> previous;
  std::optional<std::uint64_t> ticks;
  std::optional<std::uint64_t> index_offset;
};

void fields(Codec& codec, ChunkMessage& chunk);
void fields(Codec& codec, IndexMessage& index);
void fields(Codec& codec, FooterMessage& footer);
void fields(Codec& codec, std::pair<std::string, std::string>& named_text);
void fields(Codec& codec, Literal& value);
void fields(Codec& codec, Schema& schema);
void fields(Codec& codec, Scenario& scenario);
void fields(Codec& codec, Checkpoint& checkpoint);
// Leaves out the scenario's path and lines.
void fields(Codec& codec, TraceHeader& header);

// A golden must not change when a comment is added to its scenario, or the file moves.
[[nodiscard]] Scenario without_places(Scenario scenario);

}  // namespace sametick::harness
