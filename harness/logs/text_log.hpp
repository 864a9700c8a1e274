#pragma once

#include "logs/record_source.hpp"
#include "logs/survey.hpp"

namespace sametick::harness {

// A text log. It is surveyed when it is opened, and can then be read any number of times, one tick at a time.
class TextLog final : public RecordSource {
 public:
  TextLog(LogFile log_file, LogColumns& columns);
  [[nodiscard]] const std::string& name() const override { return file_.name(); }
  [[nodiscard]] bool has_column(std::uint32_t column) const override;
  [[nodiscard]] std::vector<std::string> unused_components() const override {
    return reader_->unused_components;
  }
  [[nodiscard]] const Ending& ending() const override { return survey_.ending; }
  // `match` must outlive the reading.
  void begin(const LogMatch& match);
  bool next(LogRecord& record) override;

  [[nodiscard]] RowReader::Form form() const { return reader_->form; }
  [[nodiscard]] const std::vector<std::uint32_t>& own_columns() const { return reader_->own_columns; }
  [[nodiscard]] bool has_semicolons() const { return reader_->has_semicolons; }
  // What a report should mention, if the log is read as these matches.
  [[nodiscard]] std::vector<std::string> notes(const std::vector<LogMatch>& matches) const;

  [[nodiscard]] const LogFile& file() const { return file_; }
  [[nodiscard]] const LogSurvey& survey() const { return survey_; }

 private:
  bool read_row();

  LogFile file_;
  std::unique_ptr<RowReader> reader_;
  LogSurvey survey_;
  std::span<const LogMatch::Piece> pieces_;
  bool is_in_piece_ = false;
  bool has_row_ = false;
};

// Decides how each column's values are compared, once all the logs are open. A column that is ambiguous, or a
// flag that names no column, is an InputError.
void settle_columns(const std::vector<const TextLog*>& logs, LogColumns& columns);

}  // namespace sametick::harness
