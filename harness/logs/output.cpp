#include "logs/output.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "logs/text_log.hpp"
#include "scenario/number_text.hpp"
#include "scenario_file/utf8_source.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

// Ends each part of a record's piece. No row of a log holds this byte as it stands.
constexpr char kPartEnd = '\0';

void add_part(std::string& piece, std::string_view part) { (piece += part) += kPartEnd; }

class RecordPieces final : public OutputReader {
 public:
  RecordPieces(const std::string& path, const OutputOptions& options)
      : columns_(options.logs, IgnoreFilter(options.ignore)), log_(LogFile(path), columns_) {
    if (log_.ending().kind != Ending::kComplete) log_.file().refuse(0, log_.ending().message);
    settle_columns({&log_}, columns_);
    // To take a new match for a rollback would leave the one before it out.
    const bool doubts = options.logs.restart != Restart::kRollback;
    matches_ = log_.survey().timeline.arrange(doubts, doubts);
  }

  MaskedLine next() override {
    while (!log_.next(record_)) {
      if (match_ == matches_.size()) return {};
      log_.begin(matches_[match_++]);
    }
    MaskedLine piece;
    add_part(piece.text, std::to_string(match_));
    add_part(piece.text, record_.tick.text());
    add_part(piece.text, record_.time);
    for (EntityCursor cursor(record_, columns_); !cursor.is_done();) {
      const LogEntity entity = cursor.entity();
      add_values(entity.kind == LogEntity::kGlobal ? "" : entity.name(), cursor.take(), piece.text);
    }
    return piece;
  }

  [[nodiscard]] std::vector<std::string> notes() const override { return columns_.ignore.notes(); }

 private:
  // By name, as the numbers of columns follow the order in which this one run happened to write its keys.
  void add_values(const std::string& entity, std::span<const LogValue> all, std::string& piece) const {
    std::vector<LogValue> values(all.begin(), all.end());
    if (log_.survey().is_hash_log)
      std::erase_if(values, [&](const LogValue& value) { return !columns_[value.column].rules.is_hash; });
    std::ranges::stable_sort(values, {}, [&](const LogValue& value) {
      return std::tie(columns_[value.column].component, columns_[value.column].field);
    });
    if (values.empty() && !entity.empty()) {
      add_part(piece, entity);
      piece.append(3, kPartEnd);
    }
    for (std::span<const LogValue> rest = values; !rest.empty();) {
      const std::uint32_t column = rest[0].column;
      std::string text;
      for (const LogValue& item :
           take_while(rest, [&](const LogValue& each) { return each.column == column; }))
        (text += text.empty() ? "" : ", ") += item.text;
      for (const std::string& part : {entity, columns_[column].component, columns_[column].field, text})
        add_part(piece, part);
    }
  }

  LogColumns columns_;
  TextLog log_;
  std::vector<LogMatch> matches_;
  std::size_t match_ = 0;
  LogRecord record_;
};

class LinePieces final : public OutputReader {
 public:
  LinePieces(const std::string& path, const LogOptions& options) : file_(path), lines_(file_, options) {}

  MaskedLine next() override {
    MaskedLine line = static_cast<const MaskedLine&>(lines_);
    if (lines_.has_line()) lines_.advance();
    return line;
  }

 private:
  LogFile file_;
  MaskedLines lines_;
};

class BytePieces final : public OutputReader {
 public:
  explicit BytePieces(const std::string& path) : file_(path) {}

  MaskedLine next() override {
    MaskedLine block{.text = std::string(kOutputBlockBytes, '\0'), .number = ++blocks_};
    block.text.resize(file_.read(block.text.data(), block.text.size()));
    return block;
  }

 private:
  InputFile file_;
  std::uint64_t blocks_ = 0;
};

// Reading by lines would drop the bytes of a picture that look like line ends, or like spaces before one.
bool is_binary(const std::string& path) {
  const std::string start = BytePieces(path).next().text;
  const auto is_control = [](char c) { return static_cast<unsigned char>(c) < '\a'; };
  const bool has_mark = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
  return looks_like_trace(start) ||
         (!(has_mark && is_wide_text(start)) && std::ranges::any_of(start, is_control));
}

// A line or two of prose may look like a row, and would then be all that is compared.
bool is_plainly_a_log(const std::string& path, const LogOptions& logs) {
  try {
    const OutputOptions options{logs};
    RecordPieces log(path, options);
    int records = 0;
    for (MaskedLine piece = log.next(); !piece.text.empty(); piece = log.next()) {
      if (OutputRecord::from_piece(piece.text).has_column() && ++records == 2) return true;
    }
    return false;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

OutputRecord OutputRecord::from_piece(std::string_view text) {
  const auto take = [&text] {
    const std::string_view part = text.substr(0, text.find(kPartEnd));
    text.remove_prefix(std::min(text.size(), part.size() + 1));
    return std::string(part);
  };
  OutputRecord record{parse_unsigned(take()).value_or(0), parse_moment(take(), true).value_or(Moment()),
                      take()};
  while (!text.empty()) record.values.push_back({take(), take(), take(), take()});
  return record;
}

bool OutputRecord::has_column() const {
  return std::ranges::any_of(values,
                             [](const Value& each) { return !(each.component + each.field).empty(); });
}

std::unique_ptr<OutputReader> open_output(const std::string& path, OutputForm form,
                                          const OutputOptions& options) {
  if (form == OutputForm::kRecords) return std::make_unique<RecordPieces>(path, options);
  if (form == OutputForm::kLines) return std::make_unique<LinePieces>(path, options.logs);
  return std::make_unique<BytePieces>(path);
}

OutputForm form_of_output(const std::string& path, const OutputOptions& options) {
  const LogOptions& logs = options.logs;
  if (logs.lines) return OutputForm::kLines;
  if (!logs.patterns.empty() || !(logs.tick_column + logs.id_column + logs.hash_column).empty())
    return OutputForm::kRecords;
  if (is_binary(path)) return OutputForm::kBytes;
  return is_plainly_a_log(path, logs) ? OutputForm::kRecords : OutputForm::kLines;
}

}  // namespace sametick::harness
