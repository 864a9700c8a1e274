// An unmodified program as a source of runs. It knows nothing of plans or traces: the shim varies it from
// outside, and the tool makes a trace of what it wrote. Tick 0 of that trace is empty, each later tick is one
// piece of the output (logs/output.hpp), and the last is empty again, so an output that ends sooner or later
// than the baseline's diverges from it.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "launch/launch.hpp"
#include "logs/output.hpp"

namespace sametick::harness {

struct ProgramOptions {
  std::string log;  // The value of --log.
  OutputOptions reading;
  std::map<std::string, std::string> skips;  // Checks that are not asked for, and why.
};

// What the runs of one command line share, whichever seed or build they are of. Thread-safe.
class Program {
 public:
  // Of the first run with one seed.
  struct Baseline {
    OutputForm form = OutputForm::kLines;
    std::string folder;
    std::vector<std::string> notes;
    std::string noisy_folder;    // Of a run that agreed, and yet wrote other bytes; if there was one.
    std::optional<Reply> reply;  // Until a plan has taken this run for its own.
  };

  explicit Program(ProgramOptions options) : options_(std::move(options)) {}

  // What a simulation with hooks would say of itself.
  [[nodiscard]] Reply describe(const Launcher& launcher) const;
  // Makes the pinned baseline, to learn how its output is read. Returns the last tick of its trace. An output
  // with nothing to compare is an InputError.
  Tick run_baseline(const Launcher& launcher, const Scenario& scenario);
  // Makes a run, and writes its trace to the sink. Throws as run_program does.
  Reply run(const Launcher& launcher, const Plan& plan, ByteSink& trace);

  // Removes the outputs of that seed's runs, once its checks are over.
  void forget(std::uint64_t seed);

  // These need the baseline of that seed.
  [[nodiscard]] Baseline baseline(std::uint64_t seed) const;
  // The output in a run's folder. Throws an InputError if it is not of that form.
  [[nodiscard]] std::unique_ptr<OutputReader> open(const std::string& folder, OutputForm form) const;
  // The folder of the run that gave this trace. Only a baseline, and a run that diverged, keep their output.
  [[nodiscard]] std::string folder_of(const TraceHeader& trace) const;
  // The piece that a tick of a trace holds, if it has state.
  [[nodiscard]] static std::string piece_in(const TraceHeader& trace, const Snapshot& state);
  // Makes a message speak of "the output", and not of the file that holds it.
  [[nodiscard]] static std::string without_path(const std::string& message, const std::string& folder);

 private:
  [[nodiscard]] std::string new_folder(std::uint64_t seed);
  [[nodiscard]] Tick count_pieces(Baseline& baseline) const;
  bool write_trace(const Plan& plan, const std::string& folder, OutputForm form, ByteSink& sink) const;
  bool keep_if_noisy(std::uint64_t seed, const std::string& folder);

  const ProgramOptions options_;
  TempFolder scratch_;
  mutable std::mutex mutex_;
  std::map<std::uint64_t, Baseline> baselines_;                // By seed.
  std::map<std::uint64_t, std::vector<std::string>> folders_;  // Likewise.
  std::uint64_t runs_ = 0;
};

}  // namespace sametick::harness
