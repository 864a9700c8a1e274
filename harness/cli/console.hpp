// Where a command's words go. With --json, standard output holds one document and nothing else.
#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.hpp"
#include "base/stream.hpp"
#include "cli/options.hpp"
#include "report/report.hpp"

namespace sametick::harness {

class Console final : public ByteSink {
 public:
  explicit Console(const Options& options);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() override;

  [[nodiscard]] bool is_json() const { return is_json_; }
  [[nodiscard]] TextStyle style() const { return style_; }
  [[nodiscard]] bool can_ask() const;
  void omit_changes() { style_.omits_changes = true; }

  // Standard output, buffered.
  void write(std::string_view bytes) override;
  void flush();
  // Text for people, at once: on standard output, unless the document is there.
  void say(std::string_view text);
  // A bar on a terminal; elsewhere a plain line now and then. From any thread.
  void show_progress(double share, const std::string& words);
  // The line that the user types; nothing at the end of the input.
  std::optional<std::string> ask(std::string_view question);

  // Shows a result as text or JSON, and writes the report files that were asked for. Returns the exit code.
  template <class Result>
  int report(const Result& result) {
    if (!is_json_) write_text(result, style_, *this);
    flush();
    save_report("--junit", result, write_junit);
    save_report("--markdown", result, write_markdown);
    save_report("--html", result, write_html);
    if (is_json_) write_json(result, *this);
    return exit_code(result.status);
  }

 private:
  template <class Result>
  void save_report(const char* flag, const Result& result, void (*view)(const Result&, ByteSink&)) {
    if (!options_.has(flag)) return;
    AtomicFile file(*options_.text(flag));
    view(result, file);
    file.commit();
  }
  void clear_bar();

  const Options& options_;
  Stream output_{1};
  Stream errors_{2};
  bool is_json_;
  TextStyle style_;
  std::mutex mutex_;
  std::string unwritten_;
  bool is_bar_shown_ = false;
  std::chrono::steady_clock::time_point last_news_ = std::chrono::steady_clock::now();
};

}  // namespace sametick::harness
