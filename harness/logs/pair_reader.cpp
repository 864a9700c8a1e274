#include <algorithm>
#include <map>

#include "logs/limits.hpp"
#include "logs/rows.hpp"

namespace sametick::harness {
namespace {

// Up to the first space outside quotes and brackets, so that `at=(1, 2)` is one word.
std::string_view take_word(std::string_view& rest) {
  std::size_t size = 0;
  bool is_quoted = false;
  for (int depth = 0; size < rest.size(); ++size) {
    const char c = rest[size];
    if (c == '\\' && is_quoted && size + 1 < rest.size()) ++size;
    if (c == '"') is_quoted = !is_quoted;
    if (is_quoted) continue;
    depth += c == '(' || c == '[' || c == '{' ? 1 : depth > 0 && (c == ')' || c == ']' || c == '}') ? -1 : 0;
    if (depth == 0 && (c == ' ' || c == '\t')) break;
    // In `tick=4,x=1` the comma ends a pair, and in `at=4,1` it does not.
    if (depth == 0 && (c == ',' || c == ';')) {
      const std::size_t next = rest.find_first_of("=,; \t", size + 1);
      if (next == rest.npos ? size + 1 == rest.size() : rest[next] == '=' || next == size + 1) break;
    }
  }
  const std::string_view word = rest.substr(0, size);
  rest = without_padding(rest.substr(std::min(size + 1, rest.size())));
  return word;
}

class PairReader final : public RowReader {
 public:
  PairReader(const LogFile& file, LogColumns& shared) : RowReader(Form::kPairs, file, shared) {}

 private:
  struct Key {
    NameMeaning meaning;
    std::optional<std::uint32_t> column;
  };

  Line parse(std::string_view line) override {
    line = without_padding(line);
    if (line.starts_with('#') || line.starts_with("//")) return Line::kBlank;
    if (line.find('=') == line.npos) return Line::kOther;
    split(line);
    RoleChoice tick;
    RoleChoice entity;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      const NameMeaning& meaning = key(keys_[i]).meaning;
      tick.offer(i, keys_[i], meaning.tick);
      entity.offer(i, keys_[i], meaning.entity);
    }
    const auto tick_pair = tick.winner("tick");
    if (!tick_pair) return other_unless_damaged(keys_);
    if (keys_.size() == 1) return Line::kOther;
    const auto id = entity.winner("id");
    set_tick(values_[*tick_pair], tick.claim());
    add_row(id ? values_[*id] : "", entity.claim());
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      if (i == tick_pair || i == id) continue;
      const bool lacks_hash = values_[i].empty() && key(keys_[i]).meaning.hash > 0;
      has_empty_hash |= lacks_hash;
      if (!lacks_hash) add_value(column_of(keys_[i]), values_[i]);
    }
    if (!words_.empty()) add_value(column_of("words"), words_, LogValue::kString);
    return Line::kRows;
  }

  // Words that are no pair are kept too, since `spawn id=2` is not `despawn id=2`. A console's prefix is not:
  // it ends with the last word before the pairs that has a digit, a bracket or a colon.
  void split(std::string_view rest) {
    keys_.clear();
    values_.clear();
    words_.clear();
    while (!rest.empty()) {
      std::string_view word = take_word(rest);
      if (const std::size_t prefix = word.substr(0, word.find('=')).find_last_of("]:");
          keys_.empty() && prefix != word.npos && word.find('=') != word.npos && word[prefix + 1] != '=') {
        word.remove_prefix(prefix + 1);
        words_.clear();
      }
      const std::size_t equals = word.find('=');
      if (equals != word.npos && equals > 0 && word[0] != '[') {
        const std::string_view value = word.substr(equals + 1);
        const bool is_quoted = value.size() > 1 && value.starts_with('"') && value.ends_with('"');
        keys_.push_back(word.substr(0, equals));
        values_.push_back(is_quoted ? value.substr(1, value.size() - 2) : value);
      } else if (keys_.empty() && word.find_first_of("0123456789]:") != word.npos) {
        words_.clear();
      } else if (!word.empty()) {
        (words_ += words_.empty() ? "" : " ") += word;
      }
    }
  }

  Key& key(std::string_view name) {
    if (const auto found = known_.find(name); found != known_.end()) return found->second;
    if (known_.size() > kLogColumnsMax) known_.clear();  // Console output may have any number of keys.
    return known_[std::string(name)] = {meaning_of(name, columns.options)};
  }

  std::uint32_t column_of(std::string_view name) {
    std::optional<std::uint32_t>& column = key(name).column;
    if (!column) column = own(columns.number_of_name(name));
    return *column;
  }

  std::map<std::string, Key, std::less<>> known_;
  std::vector<std::string_view> keys_;
  std::vector<std::string_view> values_;
  std::string words_;
};

}  // namespace

std::unique_ptr<RowReader> pair_reader(const LogFile& file, LogColumns& columns) {
  return std::make_unique<PairReader>(file, columns);
}

}  // namespace sametick::harness
