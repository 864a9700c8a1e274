#include "launch/program_process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <mutex>

#include "base/files.hpp"
#include "launch/program_shim.hpp"
#include "launch/watchdog.hpp"
#include "logs/limits.hpp"

namespace sametick::harness {
namespace {

namespace fs = std::filesystem;

// A program that hangs may go on writing, so a whole run has a limit too.
constexpr int kTimeoutsPerRun = 20;

bool needs_shell(std::string_view line) {
  char quote = 0;
  bool is_first_word = true;
  for (std::size_t at = line.find_first_not_of(' '); at < line.size(); ++at) {
    const char c = line[at];
    if (c == '\\' && quote != '\'') {
      ++at;
    } else if (quote != 0 && c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '\'' || c == '"')) {
      quote = c;
    } else if (contains(std::string_view(quote == 0     ? "|&;<>()*?~$`\n"
                                         : quote == '"' ? "$`"
                                                        : ""),
                        c) ||
               (c == '=' && is_first_word)) {
      return true;
    }
    is_first_word = is_first_word && c != ' ';
  }
  return false;
}

std::vector<std::string> filled_in(std::vector<std::string> words, const std::string& log,
                                   std::uint64_t seed) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    const bool is_script = at > 0 && words[at - 1] == "-c" && words[0].ends_with("sh");
    words[at] = replaced(replaced(words[at], "{seed}", std::to_string(seed)), "{log}",
                         is_script ? shell_word(log) : log);
  }
  return words;
}

// While this lives, the run has a log's path to itself, and no file is there but one that it wrote. A file
// that was there before waits beside it, so that it outlives even a kill of the tool.
class BorrowedLog {
 public:
  explicit BorrowedLog(std::string path) : path_(std::move(path)), aside_(path_ + ".before-sametick") {
    if (is_there(aside_)) {
      throw InputError(aside_,
                       "a log is kept under this name while runs go on, so another is going on now, or "
                       "one was killed; move it back to " +
                           path_ + ", or remove it");
    }
    if (path_exists(path_) && (!is_plain_file(path_) || absolute_path(path_).starts_with("/dev/")))
      throw InputError(path_, "--log must name a plain file; without that flag, the standard output is read");
    std::error_code error;
    if (is_there(path_)) fs::rename(path_, aside_, error);
    if (error) throw IoError(path_, "cannot be moved aside: " + error.message());
  }
  BorrowedLog(const BorrowedLog&) = delete;
  BorrowedLog& operator=(const BorrowedLog&) = delete;
  ~BorrowedLog() {
    std::error_code ignored;
    fs::remove(path_, ignored);
    fs::rename(aside_, path_, ignored);
  }

 private:
  static bool is_there(const std::string& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
  }

  static inline std::mutex turns;
  std::unique_lock<std::mutex> turn_{turns};
  std::string path_;
  std::string aside_;
};

// A process at work. Its standard output goes to a file, unless it writes a log.
class ProgramProcess {
 public:
  ProgramProcess(const Launcher& launcher, const std::vector<std::string>& command, const ExactStart* exact,
                 const std::string& log, const std::string& output_path)
      : launcher_(launcher),
        log_(log),
        exact_(exact != nullptr ? *exact : ExactStart{command.front(), environment(), true}),
        process_(command, {.echo_errors = launcher.echo_output, .exact = &exact_}),
        printed_(launcher.echo_output && !log.empty()) {
    if (log.empty()) output_.emplace(output_path);
    process_.send({}, true);
  }

  // An inherited hash seed would hide the order of Python's sets, and the first run alone would compile
  // modules.
  static std::vector<std::string> environment() {
    std::vector<std::string> variables = environment_plus({{"PYTHONDONTWRITEBYTECODE", "1"}});
    std::erase_if(variables, [](const std::string& each) { return each.starts_with("PYTHONHASHSEED="); });
    return variables;
  }

  // Returns the id that the process had.
  int finish() {
    const int id = process_.group();
    Watchdog silence(launcher_.timeout, id);
    Watchdog whole(launcher_.timeout * kTimeoutsPerRun, id);
    std::optional<std::string> end;
    while (!end) {
      if (launcher_.is_past_deadline()) throw RunError("the time is up");
      const std::uint64_t before = printed_bytes_ + log_bytes_;
      end = serve();
      if (printed_bytes_ + log_bytes_ != before) silence.reset();
      if ((output_ ? printed_bytes_ : log_bytes_) > kOutputBytesMax)
        fail(fmt::format("wrote more than {} GiB", kOutputBytesMax >> 30));
      if (!end && silence.has_run_out()) hung("it wrote nothing for", launcher_.timeout);
      if (!end && whole.has_run_out()) hung("it had not ended after", launcher_.timeout * kTimeoutsPerRun);
    }
    if (!end->empty()) fail(*end);
    if (!process_.printed().sanitizer_report().empty())
      fail("came to its end, but a sanitizer found a fault");
    if (output_) output_->close();
    return id;
  }

 private:
  // Waits for a moment. Returns how the process ended, if it has.
  std::optional<std::string> serve() {
    const auto next_look = std::chrono::steady_clock::now() + Watchdog::kPeriod;
    std::optional<std::string> end;
    char block[1 << 16];
    if (has_closed_output_) {
      end = process_.wait(next_look);
    } else if (const auto count = process_.read(block, sizeof block, next_look)) {
      has_closed_output_ = *count == 0;
      printed_bytes_ += *count;
      printed_.add({block, *count});
      if (output_) output_->write({block, *count});
    }
    std::error_code missing;
    if (const std::uintmax_t size = fs::file_size(log_, missing); !missing) log_bytes_ = size;
    return end;
  }

  [[noreturn]] void hung(const char* how, std::chrono::duration<double> time) {
    fail(fmt::format("hung: {} {:g} s (see --timeout)", how, time.count()), RunFailure::Kind::kHung);
  }

  [[noreturn]] void fail(const std::string& what, RunFailure::Kind kind = RunFailure::Kind::kBroke) {
    const Printed& errors = process_.printed();
    std::string lines = errors.sanitizer_report();
    if (lines.empty()) lines = errors.last_lines();
    if (lines.empty()) lines = printed_.last_lines();
    throw RunFailure("the program " + what + (lines.empty() ? "" : "\nIt last printed:\n" + lines), {}, {},
                     kind);
  }

  const Launcher& launcher_;
  const std::string& log_;
  ExactStart exact_;
  ChildProcess process_;
  Printed printed_;  // On its standard output.
  std::optional<OutputFile> output_;
  bool has_closed_output_ = false;
  std::uint64_t printed_bytes_ = 0;
  std::uint64_t log_bytes_ = 0;
};

Reply run_once(const Launcher& launcher, const Plan& plan, const std::string& given_log,
               const std::string& folder, const std::string& why_no_shim) {
  const std::string new_log = folder + "/log";
  const std::vector<std::string> command = filled_in(launcher.command, new_log, plan.scenario.seed);
  const bool has_new_log = has_placeholder(launcher.command, "{log}");
  const std::string log = !given_log.empty() ? filled_in({given_log}, new_log, plan.scenario.seed).front()
                          : has_new_log      ? new_log
                                             : "";
  std::optional<BorrowedLog> borrowed;
  if (!log.empty() && !log.starts_with(folder)) borrowed.emplace(log);
  std::optional<ProgramShim> shim;
  if (why_no_shim.empty()) shim.emplace(plan, command, ProgramProcess::environment(), folder);
  const std::string output = folder + kOutputName;
  const int id = ProgramProcess(launcher, command, shim ? &shim->exact() : nullptr, log, output).finish();
  if (!log.empty() && is_plain_file(log)) {
    std::error_code error;
    if (!borrowed) fs::rename(log, output, error);
    if (borrowed || error) fs::copy_file(log, output);
  }
  return {.shim = shim ? shim->report(id) : ShimReport{.unavailable = why_no_shim}};
}

}  // namespace

std::vector<std::string> program_command(const std::string& line) {
  std::vector<std::string> words = split_command(line);
  if (!needs_shell(line)) return words;
  // Otherwise a program that fails early in a pipeline would pass.
  if (path_exists("/bin/bash")) return {"/bin/bash", "-o", "pipefail", "-c", line};
  return {"/bin/sh", "-c", line};
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

bool has_placeholder(const std::vector<std::string>& words, std::string_view placeholder) {
  return std::ranges::any_of(
      words, [&](const std::string& word) { return word.find(placeholder) != std::string::npos; });
}

Reply run_program(const Launcher& launcher, const Plan& plan, const std::string& log,
                  const std::string& folder) {
  make_folders(folder);
  const std::string why =
      plan.variation.pinned ? why_no_shim_for(launcher.command) : "this run is not pinned";
  try {
    return run_once(launcher, plan, log, folder, why);
  } catch (const RunFailure& failure) {
    // Behind a script, this is how a sanitizer shows itself.
    if (!why.empty() ||
        std::string_view(failure.what()).find("ASan runtime does not come first") == std::string::npos)
      throw;
  }
  return run_once(launcher, plan, log, folder, kSanitizedProgram);
}

}  // namespace sametick::harness
