#include "trace/logs/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <tuple>

#include "base/signals.hpp"
#include "base/text.hpp"

namespace sametick::harness {
namespace {

constexpr std::uint64_t kRowsPerInterruptCheck = 256;

// What a tick may have only once: an entity in CSV, an entity's component in JSON Lines.
struct RowKey {
  std::uint64_t entity = 0;
  std::uint32_t part = 0;
  std::uint32_t lines_into_run = 0;
  static constexpr std::uint32_t kGlobal = 1U << 31;
  static constexpr std::uint32_t kWholeRow = kGlobal - 1;
  bool operator==(const RowKey& other) const { return entity == other.entity && part == other.part; }
  bool operator<(const RowKey& other) const {
    return std::tie(entity, part) < std::tie(other.entity, other.part);
  }
};

// The rows of one tick that follow each other.
struct RowRun {
  Tick tick = 0;
  LogPlace begin;
  std::uint64_t end_offset = 0;
  std::uint64_t rows = 0;
  std::uint64_t cells = 0;
  bool repeats_tick = false;  // The run before it has the same tick.
  std::vector<RowKey> keys;
};

// The keys are sorted.
std::vector<std::uint64_t> entities_of(const std::vector<RowKey>& keys) {
  std::vector<std::uint64_t> entities;
  for (const RowKey& key : keys) {
    if (key.part < RowKey::kGlobal && (entities.empty() || entities.back() != key.entity))
      entities.push_back(key.entity);
  }
  return entities;
}

// A tick that is simulated again may gain or lose entities, but keeps most. An id that is used twice does
// not.
bool are_records_of_one_tick(const std::vector<RowKey>& one, const std::vector<RowKey>& other) {
  if (one == other) return true;
  const std::vector<std::uint64_t> a = entities_of(one);
  const std::vector<std::uint64_t> b = entities_of(other);
  std::vector<std::uint64_t> shared;
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(shared));
  return shared.size() > 1 && 2 * shared.size() > std::max(a.size(), b.size());
}

class Surveyor {
 public:
  explicit Surveyor(LogSurvey& log)
      : log_(log), reader_(open_rows(log.file, log.layout)), rereader_(open_rows(log.file, log.layout)) {}

  void survey() {
    LogRow row;
    try {
      while (reader_->next(row)) {
        if (rows_ % kRowsPerInterruptCheck == 0) throw_if_interrupted();
        if (reader_->lines.was_open()) check_open_row(row);
        add_row(row);
      }
      note_doubts();
      close_run();
    } catch (const BadRow& error) {
      const bool is_last_line =
          reader_->lines.was_open() && reader_->lines.place().line <= row.place.line + 1;
      if (!is_last_line || run_.rows == 0) log_.file.refuse(row.place.line, error.what());
      end_truncated(row.place.line, error.what());
    }
    log_.fit_to_layout();
    if (log_.ending.kind == Ending::kComplete &&
        (log_.layout.is_hash_log ? log_.hashes : log_.records) == 0) {
      log_.file.refuse(0, log_.hashes_missing > 0 ? "the log is empty: no row has a hash"
                                                  : "the log is empty: it has a header, and no rows");
    }
    if (log_.layout.is_hash_log && !log_.layout.ignored_columns.empty() && most_ticks_repeat()) {
      log_.file.refuse(first_repeat_line_,
                       fmt::format("most ticks have several hashes, perhaps one for each `{}`; give each its "
                                   "own log, or if these are rollbacks, log only the tick and the hash",
                                   log_.layout.ignored_columns[0]));
    }
  }

 private:
  // One repeat is a rollback, unless it is all that the log has.
  [[nodiscard]] bool most_ticks_repeat() const {
    return repeats_ > lone_ticks_ && repeated_ticks_ >= lone_ticks_ && (repeats_ > 1 || log_.records == 2);
  }

  void note_doubts() {
    if (run_.rows == 0) return;
    if (run_.rows < previous_.rows) {
      log_.possible_cut = {run_.tick, "it ends the log, and has fewer rows than the one before"};
    } else if (reader_->lines.was_open() && log_.layout.separator != 0) {
      log_.possible_cut = {run_.tick, "it ends the log, with no line end"};
    }
    const auto* same = log_.index.from(run_.tick);
    if (same != nullptr && same->first <= run_.tick && run_.tick < highest_tick_) {
      log_.doubts.push_back(
          fmt::format("it ends during a rollback, so the ticks after {} may be stale", run_.tick));
    }
  }

  // A last line with no line end may still be whole. It is not if it stops short of what all others have.
  void check_open_row(const LogRow& row) const {
    if (log_.layout.separator == 0 || rows_ < 2) return;
    if (log_.layout.is_hash_log) {
      const bool is_short = row.hash.empty()
                                ? log_.hashes_missing == 0
                                : row.hash.size() < shortest_hash_ && shortest_hash_ == longest_hash_;
      if (is_short) throw BadRow("its hash is shorter than the others");
      return;
    }
    const std::size_t last = log_.layout.columns.size() - 1;
    const ColumnValues& values = log_.columns[last];
    if (row.cells.empty() || row.cells.back().column != last) {
      if (values.cells == rows_) throw BadRow("its last cell is empty");
      return;
    }
    ColumnValues cell;
    cell.add(row.cells.back(), row.tokens_of(row.cells.back()), row.place.line);
    if (cell.first[ColumnValues::kText] && values.cells > 0 && !values.first[ColumnValues::kText])
      throw BadRow("its last cell is not a number");
  }

  void end_truncated(std::uint64_t line, const std::string& reason) {
    // In a state log, the line that was cut may belong to the tick before it.
    if (log_.layout.is_hash_log) close_run();
    if (log_.ticks_replaced > 0 || run_.tick <= previous_.tick) {
      log_.last_tick = log_.layout.is_hash_log || run_.tick == 0 ? previous_.tick : run_.tick - 1;
    }
    const std::string last_good =
        log_.records == 0 ? "no tick is whole"
                          : fmt::format("the last good tick is {}", std::min(previous_.tick, log_.last_tick));
    log_.ending = {Ending::kTruncated,
                   printable(fmt::format("truncated: line {} is cut off ({}); {}", line, reason, last_good))};
  }

  void add_keys(const LogRow& row, std::vector<RowKey>& keys) const {
    const std::uint32_t scope = row.entity ? 0 : RowKey::kGlobal;
    const auto lines = static_cast<std::uint32_t>(row.place.line - run_.begin.line);
    if (log_.layout.separator != 0 && row.entity) {
      keys.push_back({*row.entity, RowKey::kWholeRow, lines});
      return;
    }
    for (const LogPart& part : row.parts)
      keys.push_back({row.entity.value_or(0), scope | part.component, lines});
  }

  // After a rollback of one tick, that tick's rows begin again with no other tick in between.
  [[nodiscard]] bool begins_again(const LogRow& row) {
    if (log_.layout.is_hash_log) return true;
    if (run_.rows < 2 || run_.keys.empty()) return false;
    scratch_keys_.clear();
    add_keys(row, scratch_keys_);
    return !scratch_keys_.empty() && scratch_keys_[0] == run_.keys[0];
  }

  void add_row(const LogRow& row) {
    ++rows_;
    if (reader_->lacks_hash(row)) {
      ++log_.hashes_missing;
      return;
    }
    if (log_.layout.is_hash_log) add_hash(row);
    if (run_.rows == 0 || row.tick != run_.tick || begins_again(row)) {
      const bool repeats_tick = run_.rows > 0 && row.tick == run_.tick;
      close_run();
      run_ = {.tick = row.tick, .begin = row.place, .repeats_tick = repeats_tick};
    }
    ++run_.rows;
    highest_tick_ = std::max(highest_tick_, row.tick);
    check_tick_cells(run_.cells += std::max({row.tokens.size(), row.parts.size(), std::size_t{1}}));
    run_.end_offset = reader_->lines.place().offset;
    if (run_.end_offset - run_.begin.offset > kLogTickBytesMax)
      throw BadRow(fmt::format("one tick takes more than {} MiB", kLogTickBytesMax >> 20));
    add_keys(row, run_.keys);
    log_.fit_to_layout();
    for (const LogPart& part : row.parts) {
      ComponentUse& use = log_.components[part.component];
      ++use.rows;
      if (std::exchange(use.latest_record, log_.records) != log_.records) ++use.records;
      (row.entity ? use.with_entity : use.without_entity).note(row.place.line, "");
    }
    for (const LogCell& cell : row.cells)
      log_.columns[cell.column].add(cell, row.tokens_of(cell), row.place.line);
  }

  void add_hash(const LogRow& row) {
    const std::string& hash = row.hash;
    if (hash.find('+') != std::string::npos &&
        hash.find_first_not_of("0123456789.,eE+-") == std::string::npos) {
      log_.file.refuse(
          row.place.line,
          fmt::format("the hash {} was rounded, as a spreadsheet does; use the log that the engine wrote",
                      excerpt_of(hash)));
    }
    ++log_.hashes;
    shortest_hash_ = std::min(shortest_hash_, hash.size());
    longest_hash_ = std::max(longest_hash_, hash.size());
    if (hash.find_first_not_of("-0123456789") != std::string::npos) {
      ++log_.hashes_with_letters;
    } else if (hash.size() > 16 && hash.size() <= 20) {
      ++log_.hashes_in_long_decimal;
    }
  }

  [[noreturn]] void refuse_duplicate(const RowKey& key, std::uint64_t earlier_line) const {
    const std::uint32_t part = key.part & ~RowKey::kGlobal;
    std::string what = part == key.part ? fmt::format("entity {}", key.entity) : "";
    if (part != RowKey::kWholeRow && !log_.layout.components[part].empty()) {
      what = fmt::format("`{}`{}{}", log_.layout.components[part], what.empty() ? "" : " of ", what);
    }
    log_.file.refuse(run_.begin.line + key.lines_into_run,
                     fmt::format("duplicate id: tick {} has {} here and at line {}", run_.tick,
                                 what.empty() ? "a row with no entity" : what, earlier_line));
  }

  void check_duplicates() {
    if (run_.keys.empty()) return;
    const RowKey opening = run_.keys[0];
    std::sort(run_.keys.begin(), run_.keys.end(), [](const RowKey& a, const RowKey& b) {
      return a == b ? a.lines_into_run < b.lines_into_run : a < b;
    });
    if (run_.repeats_tick && !are_records_of_one_tick(run_.keys, previous_.keys))
      refuse_duplicate(opening, previous_.begin.line);
    if (const auto twin = std::adjacent_find(run_.keys.begin(), run_.keys.end()); twin != run_.keys.end()) {
      refuse_duplicate(twin[1], run_.begin.line + twin->lines_into_run);
    }
  }

  // Rows that are sorted by entity also go back in time, and replacing would silently lose most of them.
  void check_replacement(IndexedRows& earlier) {
    std::uint64_t line = 0;
    bool shares_entity = run_.keys.empty();
    scratch_keys_.clear();
    while (const LogRow* row = earlier.next(run_.tick, run_.tick)) {
      if (line == 0) line = row->place.line;
      add_keys(*row, scratch_keys_);
    }
    if (line == 0) return;
    for (const RowKey& key : scratch_keys_)
      shares_entity = shares_entity || std::binary_search(run_.keys.begin(), run_.keys.end(), key);
    if (!shares_entity && !scratch_keys_.empty()) {
      log_.file.refuse(
          run_.begin.line,
          fmt::format("tick {} was also logged at line {}, with none of these entities, so this is no "
                      "rollback; keep the rows of each tick together, by sorting them by tick",
                      run_.tick, line));
    }
    ++log_.ticks_replaced;
  }

  void close_run() {
    if (run_.rows == 0) return;
    check_duplicates();
    log_.entities += entities_of(run_.keys).size();
    IndexedRows earlier(log_.index, *rereader_);
    check_replacement(earlier);
    log_.index.add(run_.tick, run_.begin, run_.end_offset, earlier.later_row());
    if (log_.index.size() > kLogExtentsMax) {
      log_.file.refuse(run_.begin.line,
                       fmt::format("the log has more than {} rollbacks and blocks of 4 KiB", kLogExtentsMax));
    }
    if (run_.repeats_tick && repeats_++ == 0) first_repeat_line_ = run_.begin.line;
    if (run_.repeats_tick && !previous_.repeats_tick) ++repeated_ticks_;
    if (log_.records++ > 0 && !run_.repeats_tick && !previous_.repeats_tick) ++lone_ticks_;
    previous_ = std::move(run_);
    run_ = {};
  }

  LogSurvey& log_;
  std::unique_ptr<RowReader> reader_;
  std::unique_ptr<RowReader> rereader_;
  RowRun run_;
  RowRun previous_;
  std::vector<RowKey> scratch_keys_;
  std::uint64_t rows_ = 0, repeats_ = 0, repeated_ticks_ = 0, lone_ticks_ = 0, first_repeat_line_ = 0;
  Tick highest_tick_ = 0;
  std::size_t shortest_hash_ = SIZE_MAX, longest_hash_ = 0;
};

}  // namespace

LogSurvey::LogSurvey(LogFile decoded) : file(std::move(decoded)) { Surveyor(*this).survey(); }

void LogSurvey::fit_to_layout() {
  components.resize(layout.components.size());
  columns.resize(layout.columns.size());
}

std::optional<std::uint32_t> LogSurvey::implied_component() const {
  const auto nameless = layout.separator == 0 ? layout.find_component("") : std::nullopt;
  return nameless && entities > 0 && !components[*nameless].without_entity ? nameless : std::nullopt;
}

std::uint64_t LogSurvey::rows_of(std::size_t component) const {
  const std::uint64_t rows = components[component].rows;
  return implied_component() == component ? std::max(rows, entities) : rows;
}

}  // namespace sametick::harness
