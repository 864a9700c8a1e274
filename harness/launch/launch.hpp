// The parent's side: turns Plans into Traces by running a command.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "launch/calling_program.hpp"
#include "launch/known_builds.hpp"
#include "protocol/plan.hpp"
#include "trace/trace.hpp"

namespace sametick::harness {

class Program;

struct Launcher {
  std::vector<std::string> command;
  std::string start_folder;  // Where to run it, if not in the working folder.
  CallingProgram* caller =
      nullptr;  // If set, it describes simulations in its own process, and there is no command.
  std::chrono::duration<double> timeout{30};  // A run that ends no tick for so long has hung.
  bool echo_output = false;
  std::optional<std::chrono::steady_clock::time_point> deadline;          // No run is waited for beyond this.
  std::shared_ptr<KnownBuilds> builds = std::make_shared<KnownBuilds>();  // Copies share it.
  std::shared_ptr<Program> program;  // If set, the command is that of an unmodified program.

  [[nodiscard]] bool is_past_deadline() const {
    return deadline && std::chrono::steady_clock::now() > *deadline;
  }

  // The same settings, for another program.
  [[nodiscard]] Launcher running(std::vector<std::string> other) const {
    return {.command = std::move(other),
            .timeout = timeout,
            .echo_output = echo_output,
            .builds = builds,
            .program = program};
  }
};

// A run that started, and then crashed, hung or failed.
class RunFailure : public RunError {
 public:
  enum class Kind : std::uint8_t { kBroke, kHung, kUnplayable };

  RunFailure(const std::string& message, std::optional<Tick> at, std::string in = {}, Kind how = Kind::kBroke,
             std::vector<SourceLocation> frames = {})
      : RunError(message), tick(at), system(std::move(in)), kind(how), stack(std::move(frames)) {}
  std::optional<Tick> tick;
  std::string system;  // The phase that was open.
  Kind kind;
  std::vector<SourceLocation> stack;  // Of a crash or a call of exit: the user's frames, innermost first.
};

// A child at work, as the bytes of its trace. Reading throws a RunError if it fails. Destroying this ends it.
class ChildRun final : public ByteSource {
 public:
  ChildRun(const Launcher& launcher, const Plan& plan);
  ChildRun(const Launcher& launcher, Request request);
  ~ChildRun() override;
  std::size_t read(char* into, std::size_t size) override;
  // What has come since the last call, valid until the next; empty at the end.
  std::string_view take_piece();
  // For a plan that takes orders, once the child has answered the order before.
  void send(const LoadOrder& order);
  void send(const InspectOrder& order);
  // Reads to the end, and waits for the child.
  Reply finish();

 private:
  class Line;
  class ProgramLine;
  std::unique_ptr<Line> line_;
  std::unique_ptr<ProgramLine> program_line_;  // In place of `line_`.
};

// If the run fails, the file holds all that it had sent.
Reply run_to_file(const Launcher& launcher, const Plan& plan, const std::string& path);

// The pinned baseline of a resolved scenario, recording digests only.
[[nodiscard]] Plan baseline_plan(const Scenario& scenario);
void add_state_range(Plan& plan, Tick first, Tick last);
// Has the plan keep the state of each tick whose state this trace has.
void keep_states_as_in(const std::string& trace_path, Plan& plan);

// The tick digests of a run's own trace.
struct Digests {
  Tick first = 0;
  std::vector<std::uint64_t> values;
  [[nodiscard]] std::optional<std::uint64_t> at(Tick tick) const {
    return tick >= first && tick - first < values.size() ? std::optional(values[tick - first]) : std::nullopt;
  }
  [[nodiscard]] Tick last() const { return first + values.size() - 1; }
  [[nodiscard]] std::uint64_t chained() const;
};
// Throws a RunError unless a trace that a run sent ended well.
void require_whole(const Ending& ending);
// Throws a RunError unless the trace is whole, and has a tick.
[[nodiscard]] Digests read_digests(const std::string& path);
// A run that failed leaves such a file if it got as far as its teardown.
[[nodiscard]] bool holds_whole_trace(const std::string& path);

}  // namespace sametick::harness
