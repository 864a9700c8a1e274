// Between our own types and their Protocol Buffers messages. Decoding checks every index and limit, and
// throws an InputError that gives the cause only.
#pragma once

#include "trace/trace.hpp"
#include "trace/trace.pb.h"

namespace sametick::harness {

void encode(const Literal& value, pb::Literal& out);
void encode(const Schema& schema, pb::Schema& out);
void encode(const Scenario& scenario, pb::Scenario& out);
void encode(const Checkpoint& checkpoint, pb::Checkpoint& out);
// Leaves out the scenario's path and lines.
void encode(const TraceHeader& header, pb::Header& out);
// A golden must not change when a comment is added to its scenario, or the file moves.
void remove_places(pb::Scenario& scenario);

[[nodiscard]] Literal decode(const pb::Literal& message);
[[nodiscard]] Schema decode(const pb::Schema& message);
[[nodiscard]] Scenario decode(const pb::Scenario& message);
[[nodiscard]] Checkpoint decode(const pb::Checkpoint& message);
[[nodiscard]] TraceHeader decode(const pb::Header& message);

}  // namespace sametick::harness
