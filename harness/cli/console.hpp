// Where a command's words go. With --json, standard output holds one document and nothing else.
#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.hpp"
#include "base/signals.hpp"
#include "base/stream.hpp"
#include "cli/options.hpp"
#include "report/report.hpp"

namespace sametick::harness {

class Console final : public ByteSink {
 public:
  explicit Console(const Options& options);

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
    flush();  // Takes the bar away.
    Aside aside;
    write_text(result, style_, is_json_ ? static_cast<ByteSink&>(aside) : *this);
    flush();
    throw_if_interrupted();
    save_report("--junit", result, write_junit);
    save_report("--markdown", result, write_markdown);
    save_report("--html", result, write_html);
    has_saved_reports_ = true;
    if (is_json_) write_json(result, *this);
    return exit_code(result.status);
  }
  // For a command that ends without a result: an earlier run's reports must not speak for it.
  void save_error_reports(Status status, const std::string& error);

  // For a command that has thrown. Returns whether standard output is free of any part of a document.
  bool give_up();

 private:
  // Standard error, for the text of a result while the document has standard output.
  struct Aside final : ByteSink {
    void write(std::string_view bytes) override { static_cast<void>(Stream(2).write_raw(bytes)); }
  };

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
  bool has_begun_document_ = false;
  bool has_saved_reports_ = false;
  bool is_bar_shown_ = false;
  std::chrono::steady_clock::time_point last_news_ = std::chrono::steady_clock::now();
};

}  // namespace sametick::harness
