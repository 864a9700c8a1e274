#include "cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/self.hpp"
#include "cli/outputs.hpp"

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

}  // namespace

Console::Console(const Options& options)
    : options_(options),
      is_json_(options.has("--json")),
      style_{.color = wants_color(options, is_json_ ? errors_ : output_),
             .verbose = options.has("--verbose")} {
  check_outputs(options);
}

void Console::save_error_reports(Status status, const std::string& error) {
  if (has_saved_reports_) return;
  const ComparisonResult result{
      .command = options_.command(), .status = status, .paths = options_.operands(), .error = error};
  for (const char* flag : {"--junit", "--markdown", "--html"}) {
    if (options_.has(flag)) save_error_report(flag, *options_.text(flag), result);
  }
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
