// The one way to make a run: a source and a plan give a trace, which is checked to be whole.
#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/files.hpp"
#include "launch/launch.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {

// Whatever gives runs, and what it can do.
struct Source {
  Launcher launcher;
  bool can_run = true;
  bool can_load = false;   // It can start a run from a checkpoint.
  bool can_pause = false;  // It takes a plan with an inspection.
  Runtime runtime;

  [[nodiscard]] static Source program(Launcher launcher, const Description& description) {
    const bool can_pause = description.revision >= 2 && !launcher.program;
    return {.launcher = std::move(launcher),
            .can_load = description.has_hook(Hook::kLoad),
            .can_pause = can_pause,
            .runtime = description.runtime};
  }
  // A trace that no program at hand gives again, such as a golden.
  [[nodiscard]] static Source file() { return {.can_run = false}; }
};

struct RecordedRun {
  Source source;
  Plan plan;
  std::string trace_path;
  bool is_given = false;  // The user supplied the trace, so `source` may not be what made it.
  Reply reply;
  std::optional<RunFailure> failure;
  bool is_whole = false;         // The trace has every tick. A run can still fail after that, in teardown.
  std::optional<Tick> diverged;  // The first tick that did not have the digest which the plan expects.

  [[nodiscard]] bool agrees() const { return !diverged && !failure; }
  [[nodiscard]] bool has_hung() const { return failure && failure->kind == RunFailure::Kind::kHung; }
  void throw_if_failed() const {
    if (failure) throw RunFailure(*failure);
  }
};

// The tick of the checkpoint that the plan starts from, if it has one.
[[nodiscard]] inline std::optional<Tick> loaded_tick(const Plan& plan) {
  return plan.start ? std::optional(plan.start->tick) : std::nullopt;
}
[[nodiscard]] inline Tick start_tick(const Plan& plan) { return loaded_tick(plan).value_or(0); }

// The first tick for which the plan may expect a digest. A run must not stop at the tick that it was loaded
// at, since only the next one tells whether the load was wrong (CompareOptions::loaded_tick).
[[nodiscard]] inline Tick first_expected_tick(const Plan& plan) {
  return plan.start ? plan.start->tick + 1 : 0;
}

// A run in progress, read tick by tick. Destroying it ends the run.
class Execution final : public TickSource, private ByteSource {
 public:
  // The plan must outlive this. The trace's bytes also go to `copy`, unless that is null.
  Execution(const Source& source, const Plan& plan, ByteSink* copy = nullptr,
            ReadOptions options = {.state = false});

  [[nodiscard]] Form form() const override { return Form::kTrace; }
  [[nodiscard]] const std::string& name() const override { return trace_->name(); }
  [[nodiscard]] const TraceHeader& header() const override { return trace_->header(); }
  [[nodiscard]] const Ending& ending() const override { return trace_->ending(); }
  // Returns null only after the last tick of a whole trace. Otherwise it throws, as the constructor does: a
  // RunFailure if the simulation failed, and a RunError if the trace is damaged or lacks ticks.
  const TickRecord* next() override;
  // Reads the rest, and waits for the program. Throws a RunFailure if it fails even now.
  Reply finish();
  [[nodiscard]] std::optional<Tick> diverged() const { return diverged_; }

 private:
  std::size_t read(char* into, std::size_t size) override;
  [[noreturn]] void refuse_trace(const std::string& damage) const;
  void require_every_tick() const;

  const Plan& plan_;
  ByteSink* copy_;
  ChildRun child_;
  std::string_view unread_;
  std::optional<RunFailure> failure_;
  std::exception_ptr copy_error_;
  std::unique_ptr<TickSource> trace_;
  std::optional<Tick> first_;
  std::optional<Tick> last_;
  std::optional<Tick> diverged_;
  bool has_ended_ = false;
};

// Makes a run, and writes its trace to `path`. A failure of the simulation is part of the result.
[[nodiscard]] RecordedRun execute(const Source& source, Plan plan, const std::string& path,
                                  const std::function<void(const TickRecord&)>& on_tick = {});

// A temporary folder of traces. Thread-safe.
class ScratchTraces {
 public:
  [[nodiscard]] std::string new_path() { return folder_.path() + "/" + std::to_string(count_++) + ".trace"; }

 private:
  TempFolder folder_;
  std::atomic<unsigned> count_ = 0;
};

}  // namespace sametick::harness
