#include "trace/logs/log_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "state/hash.hpp"
#include "state/state_view.hpp"

namespace sametick::harness {
namespace {

// Up to 64 bits a hash is its own value, so that it can equal a trace's digest.
std::uint64_t digest_of_hash(const std::string& text, bool decimal) {
  if (const auto number =
          decimal && text.find_first_of("eE") == std::string::npos ? parse_decimal(text) : std::nullopt) {
    if (const auto magnitude = number->magnitude()) return number->negative ? 0 - *magnitude : *magnitude;
  }
  const std::string plain = plain_hash(text);
  const auto value = parse_unsigned("0x" + plain);
  return value ? *value : hash_bytes(plain);
}

class LogSource final : public TickSource {
 public:
  LogSource(std::unique_ptr<LogSurvey> log, LogSchema typed, bool decimal_hashes)
      : log_(std::move(log)),
        typed_(std::move(typed)),
        header_{.schema = typed_.schema},
        decimal_hashes_(decimal_hashes),
        layout_(log_->layout),
        reader_(open_rows(log_->file, layout_)),
        rows_(log_->index, *reader_),
        view_(typed_.schema, typed_.fields),
        gaps_(typed_.schema.components.size()),
        filled_(typed_.fields.size()) {
    for (std::uint32_t column = 0; column < typed_.fields.size(); ++column) {
      if (field_of(column).count == 0) gaps_[typed_.fields[column].component].push_back(column);
    }
  }

  [[nodiscard]] Form form() const override { return layout_.is_hash_log ? Form::kHashLog : Form::kStateLog; }
  [[nodiscard]] const std::string& name() const override { return log_->file.name(); }
  [[nodiscard]] const TraceHeader& header() const override { return header_; }
  [[nodiscard]] const Ending& ending() const override { return ending_; }

  const TickRecord* next() override {
    try {
      if (!std::exchange(has_begun_, true)) advance();
      if (row_ == nullptr) {
        ending_ = log_->ending;
        return nullptr;
      }
      record_ = {.tick = row_->tick};
      if (layout_.is_hash_log) {
        record_.digest = digest_of_hash(row_->hash, decimal_hashes_);
        record_.digest_text = row_->hash;
        advance();
      } else {
        read_state();
      }
      return &record_;
    } catch (const BadRow& error) {
      log_->file.refuse(reader_->lines.place().line - 1, error.what());
    } catch (const Misuse& error) {
      log_->file.refuse(0, fmt::format("tick {}: {}", record_.tick, error.what()));
    } catch (const std::bad_alloc&) {
      log_->file.refuse(0, fmt::format("tick {} needs more memory than there is", record_.tick));
    }
  }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes;
    if (log_->ticks_replaced > 0)
      notes.push_back(counted(log_->ticks_replaced, "tick was", "ticks were") +
                      " logged again after a rollback");
    notes.insert(notes.end(), log_->doubts.begin(), log_->doubts.end());
    if (log_->hashes_missing > 0)
      notes.push_back(counted(log_->hashes_missing, "row has", "rows have") + " no hash");
    std::vector<std::string> ignored;
    for (const std::string& column : log_->layout.ignored_columns) {
      if (ignored.size() < 10) ignored.push_back(excerpt_of(column));
    }
    if (!ignored.empty())
      notes.push_back(printable("only the hash is compared, and not " + in_words(ignored)));
    return notes;
  }

  [[nodiscard]] std::optional<std::string> doubt_about(Tick tick) const override {
    if (!log_->possible_cut || log_->possible_cut->first != tick) return std::nullopt;
    return fmt::format("tick {} may be cut off: {}", tick, log_->possible_cut->second);
  }

 private:
  [[nodiscard]] const Field& field_of(std::uint32_t column) const {
    const FieldPlace place = typed_.fields[column];
    return typed_.schema.components[place.component].fields[place.field];
  }

  void advance() { row_ = rows_.next(0, log_->last_tick); }

  void read_state() {
    view_.begin({.keep = true});
    std::size_t cells = 0;
    for (; row_ != nullptr && row_->tick == record_.tick; advance())
      check_tick_cells(cells += put_row(*row_));
    put_implied_rows(cells);
    view_.end();
    record_.state = view_.snapshot();
  }

  // Returns the number of cells, empty ones included.
  std::size_t put_row(const LogRow& row) {
    if (layout_.columns.size() != typed_.fields.size() || layout_.components.size() != gaps_.size()) {
      throw BadRow("the log changed while it was being read");
    }
    const std::uint64_t id = row.entity.value_or(0);
    ++row_number_;
    for (const LogCell& cell : row.cells) {
      const Type type = field_of(cell.column).type;
      cell_items(cell, row.tokens_of(cell), type, typed_.spellings[cell.column], items_);
      view_.put_items(static_cast<std::int32_t>(cell.column), id, items_.data(),
                      items_.size() / item_bytes(type));
      filled_[cell.column] = row_number_;
    }
    std::size_t cells = row.cells.size();
    for (const LogPart& part : row.parts) cells += complete_part(part, id);
    if (implied_ && row.entity) {
      const auto is_implied = [&](const LogPart& part) { return part.component == implied_; };
      entities_.emplace_back(id, std::none_of(row.parts.begin(), row.parts.end(), is_implied));
    }
    return cells;
  }

  // Puts what the current row left empty, and returns the number of those cells.
  std::size_t complete_part(const LogPart& part, std::uint64_t id) {
    std::size_t cells = 0;
    for (const std::uint32_t column : gaps_[part.component]) {
      if (filled_[column] == row_number_) continue;
      view_.put_items(static_cast<std::int32_t>(column), id, "", 0);
      ++cells;
    }
    if (!part.enabled || typed_.schema.components[part.component].fields.empty()) {
      view_.put_component(static_cast<std::int32_t>(part.component), id, part.enabled);
    }
    return cells;
  }

  void put_implied_rows(std::size_t cells) {
    ++row_number_;
    std::sort(entities_.begin(), entities_.end());
    std::optional<std::uint64_t> latest;
    for (const auto& [id, lacks_it] : entities_) {
      if (std::exchange(latest, id) != id && lacks_it)
        check_tick_cells(cells += complete_part({*implied_}, id));
    }
    entities_.clear();
  }

  std::unique_ptr<LogSurvey> log_;
  LogSchema typed_;
  TraceHeader header_;
  bool decimal_hashes_;
  LogLayout layout_;
  std::unique_ptr<RowReader> reader_;
  IndexedRows rows_;
  StateView view_;
  std::vector<std::vector<std::uint32_t>> gaps_;  // For each component, the columns that may be empty.
  std::vector<std::uint64_t> filled_;             // For each column, the number of the last row that had it.
  std::uint64_t row_number_ = 0;
  std::optional<std::uint32_t> implied_ = log_->implied_component();
  std::vector<std::pair<std::uint64_t, bool>> entities_;  // Each line's id, and whether it lacks `implied_`.
  bool has_begun_ = false;
  const LogRow* row_ = nullptr;
  std::string items_;
  TickRecord record_;
  Ending ending_;
};

}  // namespace

std::unique_ptr<TickSource> read_log(std::unique_ptr<LogSurvey> log, LogSchema schema, bool decimal_hashes) {
  return std::make_unique<LogSource>(std::move(log), std::move(schema), decimal_hashes);
}

}  // namespace sametick::harness
