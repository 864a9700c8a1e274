#include "logs/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <tuple>

#include "base/text.hpp"
#include "logs/limits.hpp"

namespace sametick::harness {
namespace {

// What a tick may have only once: an entity in a table, and elsewhere an entity's line that begins with a
// column.
struct RowKey {
  std::uint64_t id = 0;
  std::uint32_t part = 0;
  std::uint32_t lines_into_tick = 0;
  static constexpr std::uint32_t kGlobal = 1U << 31;
  static constexpr std::uint32_t kWholeRow = kGlobal - 1;
  bool operator==(const RowKey& other) const { return id == other.id && part == other.part; }
  bool operator<(const RowKey& other) const { return std::tie(id, part) < std::tie(other.id, other.part); }
};

// A tick that is simulated again may gain or lose entities, but keeps most. An id that is used twice does
// not.
bool are_records_of_one_tick(const std::vector<RowKey>& a, const std::vector<RowKey>& b) {
  std::vector<RowKey> shared;
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(shared));
  return shared.size() > 1 && 2 * shared.size() > std::max(a.size(), b.size());
}

// A hash of the whole state makes other columns mere remarks. That of some part, or one from a pattern, does
// not.
bool has_columns_of_a_hash_log(const RowReader& reader) {
  std::uint8_t hash = 0;
  bool has_state = false;
  for (const std::uint32_t number : reader.own_columns) {
    const LogColumn& column = reader.columns[number];
    if (column.is_ignored) continue;
    const bool is_hash = column.meaning.hash > (column.component.empty() ? 0 : 2);
    hash = std::max<std::uint8_t>(hash, is_hash ? column.meaning.hash : 0);
    has_state |= !is_hash && !column.meaning.is_match &&
                 (!column.meaning.is_time || reader.form == RowReader::Form::kPatterns);
  }
  return !reader.has_entities &&
         (has_state ? hash > 1 && reader.form != RowReader::Form::kPatterns : hash > 0);
}

class Surveyor {
 public:
  Surveyor(const LogFile& file, RowReader& reader)
      : file_(file),
        reader_(reader),
        columns_(reader.columns),
        log_{.is_hash_log = has_columns_of_a_hash_log(reader),
             .timeline = LogTimeline(columns_.options.restart)} {}

  // Nothing if a line has shown that the log is of the other kind.
  std::optional<LogSurvey> run() {
    try {
      for (RowReader::Line line{}; (line = reader_.next()) != RowReader::Line::kEnd;) {
        follows_header_ |= line == RowReader::Line::kHeader && log_.rows > 0;
        if (line == RowReader::Line::kOther && log_.rows > 0) count_other_line();
        if (line != RowReader::Line::kRows) continue;
        if (has_changed_kind()) return std::nullopt;
        if (reader_.lines.was_open()) check_open_row();
        add_line();
      }
      note_possible_cut();
      close_tick();
    } catch (const BadRow& error) {
      const bool is_last_line =
          reader_.lines.was_open() && reader_.lines.place().line <= reader_.place.line + 1;
      if (!is_last_line || tick_rows_ == 0) file_.refuse(reader_.place.line, error.what());
      end_truncated(error.what());
    }
    log_.uses.resize(columns_.size());
    log_.timeline.finish();
    check_whole_log();
    return std::move(log_);
  }

 private:
  void count_other_line() {
    ++log_.other_lines;
    log_.other_line.note(reader_.place.line, "");
  }

  bool has_changed_kind() {
    const std::size_t known = 2 * reader_.own_columns.size() + (reader_.has_entities ? 1 : 0);
    if (std::exchange(known_, known) == known) return false;
    log_.uses.resize(columns_.size());
    return log_.is_hash_log != has_columns_of_a_hash_log(reader_);
  }

  void add_line() {
    const LogRecord& line = reader_.rows;
    ++log_.rows;
    log_.timeline.has_times |= !line.time.empty();
    if (log_.is_hash_log && !has_hash(reader_)) return add_line_without_hash();
    label_.clear();
    for (std::size_t i = 0; i < line.values_of(0).second; ++i) {
      const LogColumn& column = columns_[line.value(i).column];
      if (column.meaning.is_match)
        label_ += (label_.empty() ? "" : ", ") + column.field + ' ' + std::string(line.value(i).text);
    }
    if (tick_rows_ == 0 || line.tick != tick_.tick || begins_again()) open_tick();
    follows_header_ = false;
    for (std::size_t row = 0; row < line.rows(); ++row) add_row(row);
    end_offset_ = reader_.lines.place().offset;
    if ((tick_values_ += line.values() + line.rows()) > kLogTickCellsMax)
      throw BadRow(fmt::format("one tick has more than {} values", kLogTickCellsMax));
    if (end_offset_ - tick_.begin.offset > kLogTickBytesMax)
      throw BadRow(fmt::format("one tick takes more than {} MiB", kLogTickBytesMax >> 20));
  }

  // Rows with an empty hash that go through the latest ticks again are a rollback too.
  void add_line_without_hash() {
    ++log_.rows_without_hash;
    const Moment tick = reader_.rows.tick;
    if (!reader_.has_empty_hash || tick_rows_ == 0) return;
    if (!replay_ && tick < tick_.tick) replay_ = {tick, false};
    if (replay_ && tick == tick_.tick) replay_->second = true;
  }

  [[nodiscard]] RowKey key_of(std::size_t row) const {
    const LogRecord& line = reader_.rows;
    const LogEntity entity = line.entity(row);
    const auto [first, end] = line.values_of(row);
    const bool is_global = entity.kind == LogEntity::kGlobal;
    const bool is_whole = first == end || (reader_.form == RowReader::Form::kTable && !is_global);
    return {entity.id,
            (is_global ? RowKey::kGlobal : 0) | (is_whole ? RowKey::kWholeRow : line.value(first).column),
            static_cast<std::uint32_t>(reader_.place.line - tick_.begin.line)};
  }

  // After a rollback of one tick, that tick's rows begin again with no other tick in between.
  [[nodiscard]] bool begins_again() const {
    const bool is_new_match = follows_header_ || (!label_.empty() && label_ != tick_.label);
    if (!log_.is_hash_log)
      return (keys_.size() > 1 || is_new_match) && !keys_.empty() && key_of(0) == keys_[0];
    for (std::size_t i = 0; i < reader_.rows.values(); ++i) {
      const std::uint32_t column = reader_.rows.value(i).column;
      if (log_.uses[column].latest_record == log_.records &&
          (columns_[column].meaning.hash > 0 || log_.uses[column].holds_hashes()))
        return true;
    }
    return false;
  }

  void open_tick() {
    const Moment tick = reader_.rows.tick;
    const Moment previous = tick_.tick;
    const bool is_same_match = !follows_header_ && label_ == tick_.label;
    const bool repeats = tick_rows_ > 0 && tick == previous && is_same_match;
    close_tick();
    tick_ = {tick, reader_.place, reader_.context(), follows_header_, label_};
    if (replay_ && (replay_->second || tick <= previous)) tick_.back_to = std::min(replay_->first, tick);
    replay_.reset();
    repeats_tick_ = repeats;
    ++log_.records;
  }

  void add_row(std::size_t row) {
    const LogRecord& line = reader_.rows;
    const auto [first, end] = line.values_of(row);
    const RowKey key = key_of(row);
    const bool is_global = key.part >= RowKey::kGlobal;
    ++tick_rows_;
    if (!is_global) tick_.entities |= 1ULL << key.id % 64;
    // A pattern may match any number of times. Those values are compared in their order.
    if (!log_.is_hash_log && reader_.form != RowReader::Form::kPatterns && (first < end || !is_global))
      keys_.push_back(key);
    ++row_number_;
    for (std::size_t i = first; i < end; ++i) {
      const LogValue value = line.value(i);
      ColumnUse& use = log_.uses[value.column];
      use.add(value, reader_.place.line);
      use.is_global = is_global;
      use.rows += std::exchange(use.latest_row, row_number_) == row_number_ ? 0 : 1;
      use.records += std::exchange(use.latest_record, log_.records) == log_.records ? 0 : 1;
      if (use.has_non_hex && columns_[value.column].meaning.hash > 0 && contains(value.text, '+') &&
          is_number(value.text)) {
        file_.refuse(
            reader_.place.line,
            fmt::format("the hash {} was rounded, as a spreadsheet does; use the log that the engine wrote",
                        excerpt_of(value.text)));
      }
    }
  }

  [[noreturn]] void refuse_duplicate(const RowKey& key, std::uint64_t earlier_line) const {
    const bool is_global = key.part >= RowKey::kGlobal;
    file_.refuse(tick_.begin.line + key.lines_into_tick,
                 fmt::format("duplicate id: tick {} has {} here and at line {}; {}compare such rows in their "
                             "order with --lines",
                             tick_.tick.text(), is_global ? "a row with no entity" : "the same entity",
                             earlier_line, is_global ? "name the column of ids with --id-column, or " : ""));
  }

  void close_tick() {
    if (tick_rows_ == 0) return;
    if (!keys_.empty()) {
      const RowKey opening = keys_[0];
      if (!std::is_sorted(keys_.begin(), keys_.end())) std::stable_sort(keys_.begin(), keys_.end());
      if (repeats_tick_ && !are_records_of_one_tick(keys_, previous_keys_))
        refuse_duplicate(opening, previous_line_);
      if (const auto twin = std::adjacent_find(keys_.begin(), keys_.end()); twin != keys_.end())
        refuse_duplicate(twin[1], tick_.begin.line + twin->lines_into_tick);
    }
    try {
      log_.timeline.add(tick_, end_offset_);
    } catch (const BadRow& error) {
      file_.refuse(tick_.begin.line, error.what());
    }
    previous_keys_.swap(keys_);
    keys_.clear();
    previous_line_ = tick_.begin.line;
    previous_rows_ = std::exchange(tick_rows_, 0);
    tick_values_ = 0;
  }

  // A last line with no line end may still be whole. It is not if it stops short of what all others have.
  void check_open_row() const {
    if (reader_.form == RowReader::Form::kJson || reader_.own_columns.empty() || log_.rows < 2) return;
    const LogRecord& line = reader_.rows;
    const std::uint32_t last = reader_.own_columns.back();
    const ColumnUse& use = log_.uses[last];
    if (use.rows < log_.rows) return;
    if (line.values() == 0 || use.values == 0) throw BadRow("its last cell is empty");
    const LogValue value = line.value(line.values() - 1);
    if (value.column != last && reader_.form == RowReader::Form::kTable)
      throw BadRow("its last cell is empty");
    if (value.column != last) return;
    if (columns_[last].meaning.hash > 0 || use.holds_hashes()) {
      if (value.text.size() < use.shortest && use.shortest == use.longest)
        throw BadRow("its hash is shorter than the others");
    } else if (!use.text && !use.has_strings && !is_number(value.text)) {
      throw BadRow("its last cell is not a number");
    }
  }

  void note_possible_cut() {
    if (tick_rows_ < previous_rows_) {
      log_.possible_cut = {tick_.tick, "it ends the log, and has fewer rows than the one before"};
    } else if (reader_.lines.was_open() && reader_.form != RowReader::Form::kJson) {
      log_.possible_cut = {tick_.tick, "it ends the log, with no line end"};
    }
  }

  void end_truncated(const std::string& reason) {
    // In a state log, the line that was cut may belong to the tick before it.
    if (!log_.is_hash_log) end_offset_ = tick_.begin.offset;
    const std::deque<Stretch>& stretches = log_.timeline.stretches;
    const bool has_whole_tick = log_.is_hash_log || !stretches.empty();
    const std::string last_good =
        !has_whole_tick
            ? "no tick is whole"
            : "the last good tick is " + (log_.is_hash_log ? tick_.tick : stretches.back().last).text();
    keys_.clear();
    close_tick();
    log_.ending = {Ending::kTruncated, printable(fmt::format("truncated: line {} is cut off ({}); {}",
                                                             reader_.place.line, reason, last_good))};
  }

  void check_whole_log() const {
    if (log_.records == 0) {
      file_.refuse(0, log_.rows > 0 ? "the log is empty: no row has a hash"
                      : reader_.form == RowReader::Form::kPatterns
                          ? "no line matches a --pattern that has the group `tick`"
                          : "the log is empty: it has a header, and no rows");
    }
    if (!log_.is_hash_log || !log_.timeline.most_ticks_repeat() ||
        columns_.options.restart != Restart::kUnknown)
      return;
    for (const std::uint32_t number : reader_.own_columns) {
      const LogColumn& column = columns_[number];
      if (column.meaning.hash > 0 || column.meaning.is_time || column.is_ignored ||
          log_.uses[number].holds_hashes())
        continue;
      file_.refuse(
          log_.timeline.first_with(Stretch::kRepeat)->begin.line,
          fmt::format(
              "most ticks have several hashes, perhaps one for each `{}`; if so, add --id-column {}, and if "
              "these are rollbacks, --restart rollback",
              column.name(), shell_word(column.name())));
    }
  }

  const LogFile& file_;
  RowReader& reader_;
  const LogColumns& columns_;
  LogSurvey log_;
  std::size_t known_ = SIZE_MAX;
  TickEntry tick_;  // The record that is being read.
  std::vector<RowKey> keys_;
  std::vector<RowKey> previous_keys_;
  std::uint64_t tick_rows_ = 0, tick_values_ = 0, end_offset_ = 0;
  std::uint64_t previous_rows_ = 0, previous_line_ = 0, row_number_ = 0;
  std::string label_;
  bool follows_header_ = false;
  bool repeats_tick_ = false;
  std::optional<std::pair<Moment, bool>>
      replay_;  // Where rows with no hash went back to, and whether they caught up.
};

}  // namespace

LogSurvey survey_log(const LogFile& file, RowReader& reader) {
  for (;;) {
    if (auto survey = Surveyor(file, reader).run()) return std::move(*survey);
    reader.rewind();
  }
}

bool has_hash(const RowReader& reader) {
  for (std::size_t i = 0; i < reader.rows.values(); ++i) {
    const LogValue value = reader.rows.value(i);
    const NameMeaning& meaning = reader.columns[value.column].meaning;
    if (!value.text.empty() && (meaning.hash > 0 || (!meaning.is_time && ColumnUse().add(value, 1))))
      return true;
  }
  return false;
}

}  // namespace sametick::harness
