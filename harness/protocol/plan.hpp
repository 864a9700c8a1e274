// What a parent asks of a child, and what the child answers: the messages of plan.proto.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "protocol/description.hpp"
#include "protocol/inspection.hpp"
#include "shim/client/surroundings.hpp"
#include "trace/messages.hpp"

namespace sametick::harness {

// How the match that a process is set up for differs from the scenario's. By default it does not.
struct OtherMatch {
  std::optional<std::uint64_t> seed;
  std::map<std::string, Literal> params;

  [[nodiscard]] bool differs() const { return seed || !params.empty(); }
  void apply_to(Scenario& scenario) const;
  bool operator==(const OtherMatch&) const = default;
};

// How a run differs from a plain one. Traces store it, so that the run can be repeated.
struct Variation {
  bool pinned = false;  // The shim holds the clock, entropy, memory and the rest at `surroundings`.
  Surroundings surroundings;
  bool trust_stamps = false;  // Hash only what the engine marks as changed.
  std::uint32_t workers = 0;  // 0 means 1.
  std::uint64_t job_order_seed = 0;
  std::vector<std::uint32_t> order;  // Of the phases.
  std::uint32_t frame_rate = 0;      // 0: one tick a frame.
  std::uint64_t jitter_seed = 0;
  std::uint32_t presented_player = 0;  // One more than the player; 0: no presentation.
  std::vector<Tick> save_ticks;        // After each: save, and run on.
  std::vector<Tick> reload_ticks;      // After each: save, tear down, set up and load.
  std::vector<Tick> rollback_ticks;    // After each: save, run ahead on wrong inputs, and load.
  std::uint32_t rollback_depth = 0;
  Tick abandoned_ticks = 0;          // Another match runs for so long first,
  std::uint64_t abandoned_seed = 0;  // with this seed.
  // Before that one, a match of the same seed is abandoned at each of these ascending ticks. The run fails if
  // a later match does not have the digests that the plan expects.
  std::vector<Tick> abandoned_earlier;
  OtherMatch set_up_for;  // Before Plan::start is loaded. Only for a simulation whose saves are complete.

  bool operator==(const Variation&) const = default;
};

// What a run looks at, and puts into its trace. By default that is the digest of every tick.
struct Recording {
  Tick first_tick = 0;
  bool systems = false;            // Component and system digests too.
  std::vector<Tick> state_ranges;  // Pairs of first and last tick whose state is kept, ascending.
  std::vector<Tick> probe_ticks;   // Keep the state after every phase of these.
  std::vector<Tick> checkpoint_ticks;
  std::optional<Schema> restrict_to;  // Digest only what this schema has too.
  bool anonymous = false;             // Leave the build and the variation out, as a golden does.
  // Show the state only on every so many ticks, and on the last. The trace then holds only its last tick.
  Tick show_interval = 0;
  bool shows_twice = false;  // On each tick. The second time counts.
};

// What the child does with the simulation, and so what it sends.
enum class Work : std::uint8_t {
  kTrace,
  kTimeTicks,  // These three send Timings.
  kTimePhases,
  kTimeSaves,
  kLoadInOneInstance,  // These two set up once, then take LoadOrders and send LoadAnswers.
  kLoadInForksIfSafe,
  kInspect  // Pauses at Plan::inspection, then takes InspectOrders and sends InspectAnswers.
};
[[nodiscard]] constexpr bool takes_orders(Work work) { return work >= Work::kLoadInOneInstance; }

// Where to stop a debugger.
struct Breakpoint {
  Tick tick = 0;
  std::string system;  // With no system and no hook: before the tick's script and first system.
  // A hook that runs between two ticks counts to the later one. Only the load of Plan::start has its own
  // tick.
  Hook hook = Hook::kNone;
};

struct Plan {
  Work work = Work::kTrace;
  Scenario scenario;
  Variation variation;
  std::optional<Checkpoint> start;
  Tick last_tick = 0;
  Recording recording;
  // Digests from tick `expected_from` on. At the first mismatch the child records its state, and stops.
  std::vector<std::uint64_t> expected;
  Tick expected_from = 0;
  bool examine = false;  // Check the expectations, look for NaNs, and note the unusual ticks.
  // With `examine`: only note whether the state is empty. The rest takes copies of the state.
  bool examines_lightly = false;
  bool name_callers = false;  // Have the shim find the lines that called it.
  std::optional<Breakpoint> breakpoint;
  std::optional<Inspection> inspection;
};

struct Request {
  std::uint32_t protocol = 0;
  // One of these two. To describe is to list the simulations, and to set up the plan's own if it names one.
  std::optional<Plan> describe;
  std::optional<Plan> run;
  bool identify = false;       // Asks for the program's digest.
  std::string working_folder;  // Where the parent is, if it had to start the child elsewhere.

  [[nodiscard]] const Plan& plan() const { return run ? *run : describe.value(); }
};

// For one instance, the first two. For forks, the last two.
struct LoadOrder {
  std::optional<Checkpoint> save;
  Tick last_tick = 0;  // Run until a frame has reached this.
  // Ascending. A fork starts the match, and saves at the first. The next fork loads that and saves at the
  // second, and so on.
  std::vector<Tick> chain;
  std::vector<Tick> run_on;  // A fork that has loaded one of these goes on to the end, once it has saved.
};

// The first answer comes unasked, after set-up, and has only `forks`.
struct LoadAnswer {
  bool forks = false;              // The loads go into forked copies of the process that was set up.
  bool agreed = false;             // Every tick had the digest that the plan expects.
  std::optional<Checkpoint> save;  // Of a chain that went wrong: the last that was loaded.
  std::uint64_t loads = 0;         // Of a chain that agreed.
};

// Phase N is the work kFirstPhase + N.
enum TimedWork : std::uint8_t { kTickWork, kDigestWork, kSaveWork, kRestoreWork, kRollbackWork, kFirstPhase };

constexpr Tick kRollbackTicks = 8;  // In a timed rollback.

struct Timings {
  std::vector<std::uint64_t> spans;    // Fours of work, tick, beginning and length, in nanoseconds.
  std::vector<std::uint64_t> digests;  // Of the next ticks.
  bool is_last = false;
};

// The answer to Request::describe.
struct Described {
  std::map<std::string, std::string> simulations;  // With their summaries.
  std::optional<Description> description;          // If the plan's simulation is known, and was set up.
  std::optional<std::pair<std::string, std::string>> refused_param;  // Its name, and the error.
};

// The child's last word.
struct Reply {
  struct Unmet {
    std::uint32_t expectation = 0;
    std::string message;
  };

  std::uint32_t protocol = 0;
  std::string error;
  bool is_unplayable =
      false;  // The error is that of an abandoned match which the scenario does not describe.
  Described described;
  ShimReport shim;

  // Of the process.
  std::uint64_t program_digest = 0;  // Of its executable file.
  std::map<std::string, std::string>
      modules;  // The build id of each library's path, and of "" for the program.
  bool is_sanitized = false;
  std::optional<Preloadable> preloadable;  // If the run had the shim.
  std::uint64_t peak_memory_bytes = 0;
  bool hit_breakpoint = false;

  // From a run that was examined.
  std::vector<Unmet> unmet;
  std::string first_nan;
  bool state_was_empty = false;
  bool state_changed = false;
  std::vector<Tick> eventful_ticks;  // The most unusual first. They steer where the checks save.

  // Proof that a variation took effect.
  std::uint64_t phase_sequence = 0;   // A digest of the order in which phases began.
  std::uint64_t ordered_batches = 0;  // Of several jobs, run in an order that we gave.
  std::uint64_t idle_frames = 0;
  std::uint64_t catch_up_frames = 0;
  std::uint64_t saves = 0;
  std::uint64_t postponed_saves = 0;  // How often the save hook said "not now".
};

void fields(Codec& codec, Variation& variation);
void fields(Codec& codec, Request& request);
void fields(Codec& codec, LoadOrder& order);
void fields(Codec& codec, LoadAnswer& answer);
void fields(Codec& codec, Timings& timings);
void fields(Codec& codec, Reply& reply);

}  // namespace sametick::harness
