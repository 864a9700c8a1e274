#include "launch/program.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/signals.hpp"
#include "launch/program_process.hpp"
#include "logs/limits.hpp"
#include "protocol/check_id.hpp"
#include "state/hash.hpp"
#include "state/state_view.hpp"
#include "trace/messages.hpp"
#include "trace/trace_writer.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kRunNameBytes = 12;
constexpr const char* kRunKey = "run";  // In the build of a trace: the name of its run's folder.

Schema output_schema() {
  return {.components = {{.name = "Output", .fields = {{"piece", Type::kBytes, 0}}, .global = true}}};
}

// Each run has another path for {log}, and a program may well print it.
class WithoutLogPath final : public OutputReader {
 public:
  WithoutLogPath(std::unique_ptr<OutputReader> reader, const std::string& folder)
      : reader_(std::move(reader)), path_(folder + "/log") {}
  MaskedLine next() override {
    MaskedLine piece = reader_->next();
    if (piece.text.find(path_) != std::string::npos) piece.text = replaced(piece.text, path_, "{log}");
    return piece;
  }
  [[nodiscard]] std::vector<std::string> notes() const override { return reader_->notes(); }

 private:
  std::unique_ptr<OutputReader> reader_;
  std::string path_;
};

std::uint64_t digest_of_rest(OutputReader& reader) {
  std::uint64_t digest = 0;
  for (MaskedLine piece = reader.next(); !piece.text.empty(); piece = reader.next())
    digest = chain(digest, hash_bytes(piece.text));
  return digest;
}

bool wants_state(const std::vector<Tick>& ranges, std::size_t& range, Tick tick) {
  while (range + 1 < ranges.size() && ranges[range + 1] < tick) range += 2;
  return range + 1 < ranges.size() && ranges[range] <= tick;
}

void remove_folder(const std::string& folder) {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

}  // namespace

Reply Program::describe(const Launcher& launcher) const {
  using enum CheckId;
  Description description{.schema = output_schema(), .skips = options_.skips};
  add_own_phases(description.phases);
  for (const CheckId check : {kExpect, kSchedule, kActivity, kShow, kOrder, kPacing, kThreads, kPresentation,
                              kRestore, kRollback, kReuse, kFpenv})
    description.skips[check_name(check)] = "an unmodified program has no hooks";
  return {.described = {.description = std::move(description)},
          .program_digest = hash_bytes(shell_line(launcher.command))};
}

// The names have one length, as that of a path may move the blocks of a program's heap.
std::string Program::new_folder(std::uint64_t seed) {
  const std::scoped_lock lock(mutex_);
  return folders_[seed].emplace_back(
      absolute_path(fmt::format("{}/{:0{}}", scratch_.path(), runs_++, kRunNameBytes)));
}

void Program::forget(std::uint64_t seed) {
  const std::scoped_lock lock(mutex_);
  for (const std::string& folder : folders_[seed]) remove_folder(folder);
  folders_.erase(seed);
  baselines_.erase(seed);
}

std::string Program::folder_of(const TraceHeader& trace) const {
  return absolute_path(scratch_.path() + "/" + trace.build.at(kRunKey));
}

std::string Program::piece_in(const TraceHeader& trace, const Snapshot& state) {
  const std::optional<Row> row =
      trace.schema == output_schema() ? find_row(trace.schema, state, 0, 0) : std::nullopt;
  return row ? std::string(row->fields.at(0)) : "";
}

std::string Program::without_path(const std::string& message, const std::string& folder) {
  const std::string path = folder + kOutputName;
  return replaced(replaced(message, path + ": ", "the output: "), path + ":", "the output, line ");
}

std::unique_ptr<OutputReader> Program::open(const std::string& folder, OutputForm form) const {
  const std::string path = folder + kOutputName;
  if (!path_exists(path)) throw InputError("the program wrote no log");
  return std::make_unique<WithoutLogPath>(open_output(path, form, options_.reading), folder);
}

Program::Baseline Program::baseline(std::uint64_t seed) const {
  const std::scoped_lock lock(mutex_);
  return baselines_.at(seed);
}

Tick Program::count_pieces(Baseline& baseline) const {
  const OutputOptions& reading = options_.reading;
  baseline.form = form_of_output(baseline.folder + kOutputName, reading);
  if (baseline.form != OutputForm::kRecords && !reading.ignore.empty())
    throw InputError("--ignore", "the output is in no known layout, so it has no columns; --mask hides text");
  const auto reader = open(baseline.folder, baseline.form);
  Tick pieces = 0;
  bool has_value = false;
  for (MaskedLine piece = reader->next(); !piece.text.empty(); piece = reader->next()) {
    if (++pieces > kOutputPiecesMax)
      throw InputError(fmt::format("the output has more than {} ticks", kOutputPiecesMax));
    has_value = has_value || baseline.form != OutputForm::kRecords ||
                OutputRecord::from_piece(piece.text).has_column();
  }
  if (!has_value) {
    throw InputError(
        "there is nothing to compare: the output is blank, or --pattern, --mask or --ignore leaves nothing "
        "of it");
  }
  baseline.notes = reader->notes();
  return pieces;
}

Tick Program::run_baseline(const Launcher& launcher, const Scenario& scenario) {
  Baseline first{.folder = new_folder(scenario.seed)};
  first.reply = run_program(launcher, baseline_plan(scenario), options_.log, first.folder);
  const std::string output = first.folder + kOutputName;
  if (!path_exists(output) || size_of_file(output) == 0) {
    const bool has_log = !options_.log.empty() || has_placeholder(launcher.command, "{log}");
    throw InputError(
        has_log
            ? fmt::format("the program wrote nothing to {}, so there is nothing to compare",
                          options_.log.empty() ? "{log}" : options_.log)
            : "the program wrote nothing to its standard output; if it writes a file, name that with --log "
              "FILE, or with {log} in the command. For its standard error, add 2>&1");
  }
  Tick pieces = 0;
  try {
    pieces = count_pieces(first);
  } catch (const InputError& error) {
    throw InputError(without_path(error.what(), first.folder));
  }
  const std::scoped_lock lock(mutex_);
  baselines_[scenario.seed] = std::move(first);
  return pieces + 1;
}

// Returns whether a tick did not have the digest that the plan expects.
bool Program::write_trace(const Plan& plan, const std::string& folder, OutputForm form,
                          ByteSink& sink) const {
  TraceHeader header{.schema = output_schema(), .scenario = plan.scenario};
  add_own_phases(header.phases);
  if (!plan.recording.anonymous) {
    header.build[kRunKey] = folder.substr(folder.size() - kRunNameBytes);
    header.variation = serialize(plan.variation);
  }
  TraceWriter writer(sink, header);
  StateView view(header.schema, {{0, 0}});
  std::unique_ptr<OutputReader> reader;
  const auto piece_of = [&](Tick tick) -> std::string {
    try {
      if (!reader) reader = open(folder, form);
      if (tick < plan.scenario.ticks) return reader->next().text;
      const std::uint64_t rest = digest_of_rest(*reader);
      return rest == 0 ? "" : "more follows: " + hex64(rest);
    } catch (const InputError&) {
      return "unreadable";  // The baseline's output was readable, so this is a divergence.
    }
  };
  bool has_diverged = false;
  std::size_t range = 0;
  for (Tick tick = 0; tick <= plan.last_tick && !has_diverged; ++tick) {
    if (tick % 4096 == 0) throw_if_interrupted();
    const std::string piece = tick == 0 ? "" : piece_of(tick);
    const bool keeps = wants_state(plan.recording.state_ranges, range, tick);
    view.begin({.keep = keeps});
    view.put_items(0, 0, piece.data(), piece.size());
    view.end();
    writer.add({.tick = tick,
                .digest = view.digest(),
                .state = keeps ? std::optional(view.snapshot()) : std::nullopt});
    const Tick index = tick - plan.expected_from;
    has_diverged = index < plan.expected.size() && plan.expected[index] != view.digest();
  }
  writer.finish();
  return has_diverged;
}

bool Program::keep_if_noisy(std::uint64_t seed, const std::string& folder) {
  const Baseline first = baseline(seed);
  if (first.form != OutputForm::kRecords || !first.noisy_folder.empty() || !options_.reading.ignore.empty() ||
      !options_.reading.logs.patterns.empty() ||
      digest_of_rest(*open(folder, OutputForm::kLines)) ==
          digest_of_rest(*open(first.folder, OutputForm::kLines)))
    return false;
  const std::scoped_lock lock(mutex_);
  baselines_.at(seed).noisy_folder = folder;
  return true;
}

Reply Program::run(const Launcher& launcher, const Plan& plan, ByteSink& trace) {
  SAMETICK_ASSERT(plan.work == Work::kTrace && !plan.start && plan.recording.first_tick == 0);
  std::unique_lock lock(mutex_);
  Baseline& first = baselines_.at(plan.scenario.seed);
  const OutputForm form = first.form;
  // Were the first run not compared, a program that differs only then, as with an empty cache, would pass.
  std::optional<Reply> reply = plan.examine ? std::exchange(first.reply, {}) : std::nullopt;
  lock.unlock();
  const std::string folder = reply ? first.folder : new_folder(plan.scenario.seed);
  if (!reply) reply = run_program(launcher, plan, options_.log, folder);
  const bool has_diverged = write_trace(plan, folder, form, trace);
  const bool has_agreed_with_first = plan.last_tick == plan.scenario.ticks && !plan.expected.empty() &&
                                     !plan.variation.surroundings.still_clock;
  if (!has_diverged && !plan.examine && !(has_agreed_with_first && keep_if_noisy(plan.scenario.seed, folder)))
    remove_folder(folder);
  reply->state_changed = true;
  return std::move(*reply);
}

}  // namespace sametick::harness
