#include "logs/inspect.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "logs/log_states.hpp"
#include "state/hash.hpp"

namespace sametick::harness {
namespace {

class LogTicks final : public TickSource {
 public:
  LogTicks(LogFile file, const LogOptions& options)
      : columns_(options, IgnoreFilter({})),
        log_(std::move(file), columns_),
        matches_(log_.survey().timeline.arrange(true, false)) {
    settle_columns({&log_}, columns_);
    header_.schema = states_.emplace(log_, columns_).schema();
  }
  [[nodiscard]] Form form() const override {
    return log_.survey().is_hash_log ? Form::kHashLog : Form::kStateLog;
  }
  [[nodiscard]] const std::string& name() const override { return log_.name(); }
  [[nodiscard]] const TraceHeader& header() const override { return header_; }
  [[nodiscard]] const Ending& ending() const override { return log_.ending(); }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes = log_.notes(matches_);
    if (matches_.size() > 1)
      notes.push_back("its ticks begin again, as if it held " + counted(matches_.size(), "match", "matches"));
    return notes;
  }

  const TickRecord* next() override {
    while (!log_.next(record_)) {
      if (next_match_ == matches_.size()) return nullptr;
      log_.begin(matches_[next_match_++]);
    }
    tick_ = {.tick = record_.tick.whole};
    if (form() == Form::kStateLog) {
      tick_.state = states_->state_of(record_);
      return &tick_;
    }
    for (std::size_t i = 0; i < record_.values(); ++i) {
      const LogValue value = record_.value(i);
      if (columns_[value.column].rules.is_hash)
        (tick_.digest_text += tick_.digest_text.empty() ? "" : " ") += value.text;
    }
    tick_.digest = hash_bytes(tick_.digest_text);
    return &tick_;
  }

 private:
  LogColumns columns_;
  TextLog log_;
  std::vector<LogMatch> matches_;
  std::size_t next_match_ = 0;
  std::optional<LogStates> states_;
  TraceHeader header_;
  LogRecord record_;
  TickRecord tick_;
};

}  // namespace

std::unique_ptr<TickSource> open_source(const std::string& path, const LogOptions& options) {
  LogFile file(path);
  return file.is_trace() ? open_trace_file(std::move(file))
                         : std::make_unique<LogTicks>(std::move(file), options);
}

}  // namespace sametick::harness
