#pragma once

#include <array>
#include <set>

#include "logs/text_log.hpp"
#include "state/state_diff.hpp"

namespace sametick::harness {

// One of two files that are compared as records of text.
struct LogSide {
  RecordSource* source = nullptr;
  TextLog* log = nullptr;  // The same, unless it is a trace.
};

// Compares two records of one tick: the hashes if either file is a hash log, and otherwise every value.
class RecordDiff {
 public:
  RecordDiff(LogSide a, LogSide b, const LogColumns& columns);
  // Nothing if the two have no value to compare. Lists the differences if `out` is given.
  std::optional<bool> agree(const LogRecord& a, const LogRecord& b, StateDiff* out = nullptr);

  [[nodiscard]] bool compares_hashes() const { return compares_hashes_; }
  [[nodiscard]] std::size_t hash_columns() const { return hash_pairs_.size(); }
  // The names of the columns in which a side has had a value that could not be compared.
  [[nodiscard]] std::vector<std::string> unshared(std::size_t side) const;
  // Whether each difference that was last listed is in a column that looks like a time.
  [[nodiscard]] bool lists_only_times() const { return lists_only_times_; }

 private:
  using Values = std::span<const LogValue>;
  void find_shared(std::size_t side);
  void pair_hashes();
  void compare_hashes(const LogRecord& a, const LogRecord& b);
  void compare_states(const LogRecord& a, const LogRecord& b);
  void compare_entity(Values a, Values b);
  void compare_component(Values a, Values b);
  void compare_column(std::uint32_t number, Values a, Values b);
  void compare_values(const LogValue& a, const LogValue& b, const ValueRules& rules,
                      const std::string& index);
  bool has_shared(std::size_t side, Values values);
  void check_encodings(std::string_view a, std::string_view b) const;
  FieldDifference* report(const std::string& component, const std::string& field, Cell a, Cell b,
                          const std::string& index = {});

  std::array<LogSide, 2> sides_;
  const LogColumns& columns_;
  bool compares_hashes_ = false;
  bool ignores_a_component_ = false;
  std::array<std::vector<bool>, 2> is_shared_;  // By column: whether the other side is expected to have it.
  std::array<std::set<std::uint32_t>, 2> unshared_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> hash_pairs_;
  std::array<std::vector<LogValue>, 2> by_column_;

  StateDiff* out_ = nullptr;
  std::map<std::pair<std::string, std::string>, std::size_t> counts_;  // Indices into out_->counts.
  std::set<std::size_t> counted_;                                      // Those of the entity in hand.
  LogEntity entity_;
  bool differs_ = false;
  bool has_compared_ = false;
  bool lists_only_times_ = false;
};

}  // namespace sametick::harness
