// What a trace holds, as its readers and writers see it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scenario/expectation.hpp"
#include "scenario/scenario.hpp"
#include "state/snapshot.hpp"

namespace sametick::harness {

struct Phase {
  std::string name;
  std::int32_t group = -1;                         // An index of an earlier phase.
  std::optional<std::vector<std::string>> reads;   // None: everything.
  std::optional<std::vector<std::string>> writes;  // Likewise.
  std::vector<std::uint32_t> after;
  bool is_group = false;
  bool per_frame = false;
  bool presentation = false;
  bool playback = false;
  bool is_hook = false;  // Not the engine's: stands for code of a hook that lies outside every phase.
  std::string rate;
  std::uint32_t batch = 0;
};

// "compiler", "library", "architecture", "floats", "system", "game"... and what each was.
using Build = std::map<std::string, std::string>;

struct TraceHeader {
  Schema schema;
  Scenario scenario;  // Resolved. Its inputs are left out: the ticks hold them.
  std::vector<Phase> phases;
  Build build;            // Empty in a golden.
  std::string variation;  // A serialized Variation. Empty in a golden and a recorder's trace.

  // A golden has no build, and any other run has phases or a variation.
  [[nodiscard]] bool is_from_recorder() const {
    return !build.empty() && phases.empty() && variation.empty();
  }
};

// One run of one phase.
struct Step {
  std::uint32_t phase = 0;
  std::uint32_t digest = 0;  // Of the components that it declares it writes, and `queued`.
  std::uint32_t queued = 0;  // Of what it queued; 0 for nothing.
  std::map<std::string, std::uint64_t> draws;
  // Only in a probe: all the state after it, and that state's digest.
  std::optional<Snapshot> state;
  std::uint64_t state_digest = 0;
};

struct TickRecord {
  Tick tick = 0;
  std::optional<std::uint64_t> digest;  // None only in a state log.
  std::string digest_text;              // A hash log's own spelling.
  std::vector<InputValue> inputs;
  std::vector<std::uint32_t> component_digests;  // The low halves, as in the schema; or empty.
  std::vector<Step> steps;                       // Since the end of the tick before.
  std::optional<Snapshot> state;
  std::optional<Checkpoint> checkpoint;
};

struct Ending {
  enum Kind : std::uint8_t { kComplete, kTruncated, kCorrupt };
  Kind kind = kComplete;
  std::string message;  // The cause, the offset and the last good tick; without the file's name.
};

// A trace or a text log, read once from start to end in bounded memory. Ticks ascend, and may have gaps in a
// log.
class TickSource {
 public:
  enum class Form : std::uint8_t { kTrace, kHashLog, kStateLog };
  virtual ~TickSource() = default;
  [[nodiscard]] virtual Form form() const = 0;
  [[nodiscard]] virtual const std::string& name() const = 0;
  [[nodiscard]] virtual const TraceHeader& header() const = 0;  // A log has only a schema.
  // Valid until the next call. Null at the end or at damage, which ending() then tells apart.
  virtual const TickRecord* next() = 0;
  // A fast path. Returns the 64-bit digests of up to `most` of the next ticks, as long as those are
  // consecutive, have the same inputs as the last one, and hold nothing else. Valid until the next call.
  [[nodiscard]] virtual std::string_view bare_digests(std::size_t /*most*/) const { return {}; }
  // Skips ticks without decoding them. The count must be less than bare_digests has just returned.
  virtual void skip_bare(std::size_t /*ticks*/) {}
  [[nodiscard]] virtual const Ending& ending() const = 0;
  // Things that a report should mention: "3 ticks were logged again after a rollback".
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }
};

}  // namespace sametick::harness
