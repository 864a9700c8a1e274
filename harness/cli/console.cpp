#include "cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/self.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kBufferBytes = 1 << 16;
constexpr std::size_t kBarWidth = 24;
constexpr std::size_t kBarWordsMax = 50;  // A bar that wraps cannot be redrawn.
constexpr std::chrono::milliseconds kBarPeriod(100);
constexpr std::chrono::seconds kPlainLinePeriod(10);

bool takes_escapes(const Stream& stream) {
  return stream.is_terminal() && environment_variable("TERM") != "dumb";
}

bool wants_color(const Options& options, const Stream& stream) {
  const std::size_t choice = options.choice("--color", {"auto", "always", "never"});
  if (choice != 0) return choice == 1;
  return environment_variable("NO_COLOR").value_or("").empty() && takes_escapes(stream);
}

// A flag whose value was forgotten takes the first operand for it.
bool could_be_an_input(const std::string& path, bool is_json_expected) {
  std::string name = path;
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  for (const char* ending : {".toml", ".trace", ".csv", ".tsv", ".jsonl", ".log"}) {
    if (name.ends_with(ending)) return true;
  }
  if (name.ends_with(".json")) return !is_json_expected;
  if (!path_exists(path)) return false;
  std::string start(64, '\0');
  start.resize(InputFile(path).read(start.data(), start.size()));
  return !start.empty() && looks_like_trace(start);
}

// A sweep must not run for hours, only to find that its report cannot be written.
void check_report_paths(const Options& options) {
  std::vector<std::string> taken;
  for (const std::string& operand : options.operands()) taken.push_back(absolute_path(operand));
  for (const std::string flag : {"--junit", "--markdown", "--html", "--profile"}) {
    const std::optional<std::string> path = options.text(flag);
    if (!path) continue;
    if (is_folder(*path) || path->ends_with('/'))
      throw InputError(*path, fmt::format("{} needs the name of a file, not of a folder", flag));
    if (path_exists(*path) && !is_plain_file(*path)) continue;  // A device or a pipe.
    if (contains(taken, absolute_path(*path)))
      throw InputError(*path, fmt::format("{} would replace an input, or another report", flag));
    if (could_be_an_input(*path, flag == "--profile")) {
      throw InputError(*path,
                       fmt::format("{} takes the name of a file to write, and this looks like a scenario, "
                                   "trace, log or result",
                                   flag));
    }
    taken.push_back(absolute_path(*path));
    const AtomicFile never_committed(*path);
  }
}

}  // namespace

Console::Console(const Options& options)
    : options_(options),
      is_json_(options.has("--json")),
      style_{.color = wants_color(options, is_json_ ? errors_ : output_),
             .verbose = options.has("--verbose")} {
  check_report_paths(options);
}

void Console::save_error_reports(Status status, const std::string& error) {
  if (has_saved_reports_) return;
  const ComparisonResult result{
      .command = options_.command(), .status = status, .paths = options_.operands(), .error = error};
  const auto try_saving = [&](const char* flag, void (*view)(const ComparisonResult&, ByteSink&)) {
    try {
      save_report(flag, result, view);
    } catch (const IoError& failure) {
      if (failure.what() != error)
        static_cast<void>(errors_.write_raw("error: " + printable(failure.what()) + "\n"));
    }
  };
  try_saving("--junit", write_junit);
  try_saving("--markdown", write_markdown);
  try_saving("--html", write_html);
}

bool Console::give_up() {
  clear_bar();
  if (!is_json_) static_cast<void>(output_.write_raw(unwritten_));
  unwritten_.clear();
  return !has_begun_document_;
}

bool Console::can_ask() const { return !is_json_ && Stream(0).is_terminal() && output_.is_terminal(); }

void Console::clear_bar() {
  if (std::exchange(is_bar_shown_, false)) static_cast<void>(errors_.write_raw("\r\x1b[K"));
}

void Console::write(std::string_view bytes) {
  unwritten_ += bytes;
  if (unwritten_.size() >= kBufferBytes) flush();
}

void Console::flush() {
  if (!has_begun_document_) throw_if_interrupted();  // Half of a document is of no use to anyone.
  const std::scoped_lock lock(mutex_);
  clear_bar();
  has_begun_document_ |= is_json_ && !unwritten_.empty();
  output_.write(std::exchange(unwritten_, {}));
}

void Console::say(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  clear_bar();
  output_.write(std::exchange(unwritten_, {}));
  (is_json_ ? errors_ : output_).write(text);
  last_news_ = std::chrono::steady_clock::now();
}

void Console::show_progress(double share, const std::string& words) {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  const bool has_bar = takes_escapes(errors_);
  if (has_bar ? is_bar_shown_ && now - last_news_ < kBarPeriod : now - last_news_ < kPlainLinePeriod) return;
  last_news_ = now;
  is_bar_shown_ = has_bar;
  const auto filled = static_cast<std::size_t>(std::clamp(share, 0.0, 1.0) * kBarWidth);
  static_cast<void>(errors_.write_raw(has_bar
                                          ? fmt::format("\r[{:<{}}] {:.{}}\x1b[K", std::string(filled, '='),
                                                        kBarWidth, printable(words), kBarWordsMax)
                                          : printable(words) + "\n"));
}

std::optional<std::string> Console::ask(std::string_view question) {
  say(question);
  Stream input(0);
  std::string line;
  for (char letter = 0; input.read(&letter, 1) == 1; line += letter) {
    if (letter == '\n') return line;
  }
  throw_if_interrupted();
  return std::nullopt;
}

}  // namespace sametick::harness
