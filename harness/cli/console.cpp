#include "cli/console.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/self.hpp"
#include "base/signals.hpp"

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

// A sweep must not run for hours, only to find that its report cannot be written.
void check_report_paths(const Options& options) {
  std::vector<std::string> taken;
  for (const std::string& operand : options.operands()) taken.push_back(absolute_path(operand));
  for (const char* flag : {"--junit", "--markdown", "--html"}) {
    const std::optional<std::string> path = options.text(flag);
    if (!path) continue;
    if (is_folder(*path) || path->ends_with('/'))
      throw InputError(*path, fmt::format("{} needs the name of a file, not of a folder", flag));
    if (path_exists(*path) && !is_plain_file(*path)) continue;  // A device or a pipe.
    if (contains(taken, absolute_path(*path)))
      throw InputError(*path, fmt::format("{} would replace an input, or another report", flag));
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

Console::~Console() {
  clear_bar();
  static_cast<void>(output_.write_raw(unwritten_));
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
  throw_if_interrupted();
  const std::scoped_lock lock(mutex_);
  clear_bar();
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
