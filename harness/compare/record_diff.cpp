#include "compare/record_diff.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace sametick::harness {
namespace {

bool has_keys(const LogSide& side) {
  return side.log != nullptr &&
         (side.log->form() == RowReader::Form::kJson || side.log->form() == RowReader::Form::kPairs);
}

bool is_table(const LogSide& side) {
  return side.log != nullptr && side.log->form() == RowReader::Form::kTable;
}

bool is_utf8(std::string_view text) { return valid_utf8_bytes(text) == text.size(); }

}  // namespace

RecordDiff::RecordDiff(LogSide a, LogSide b, const LogColumns& columns) : sides_{a, b}, columns_(columns) {
  for (const LogSide& side : sides_)
    compares_hashes_ |= side.log != nullptr && side.log->survey().is_hash_log;
  for (std::size_t column = 0; column < columns.size(); ++column)
    ignores_a_component_ |= columns[column].is_ignored && columns[column].field.empty();
  find_shared(0);
  find_shared(1);
  if (compares_hashes_) pair_hashes();
}

// A log with keys has no header. So a key that it lacks may be one that it never writes, or state that its
// run never reached. A key that comes and goes in the other log is state, and so its absence is a difference.
void RecordDiff::find_shared(std::size_t side) {
  const LogSide& own = sides_.at(side);
  const LogSide& other = sides_.at(1 - side);
  std::vector<std::uint64_t> component_rows(columns_.size());
  std::vector<bool> has_component(columns_.size());
  const bool both_have_keys = has_keys(own) && has_keys(other) && !compares_hashes_;
  const std::span<const ColumnUse> uses =
      both_have_keys ? std::span(own.log->survey().uses) : std::span<const ColumnUse>();
  for (std::uint32_t column = 0; column < columns_.size(); ++column) {
    const std::uint32_t component = columns_[column].component_number;
    if (other.source->has_column(column)) has_component[component] = true;
    if (column < uses.size())
      component_rows[component] = std::max(component_rows[component], uses[column].rows);
  }
  for (std::uint32_t column = 0; column < columns_.size(); ++column) {
    const LogColumn& named = columns_[column];
    const bool comes_and_goes =
        column < uses.size() &&
        (uses[column].records < own.log->survey().records || contains(named.name(), '[') ||
         (!uses[column].is_global && uses[column].rows < component_rows[named.component_number]));
    is_shared_.at(side).push_back(comes_and_goes || other.source->has_column(column) ||
                                  (named.field.empty() && has_component[named.component_number]));
  }
}

void RecordDiff::pair_hashes() {
  std::array<std::vector<std::uint32_t>, 2>
      lone;  // Hashes of the whole state that the other side has no name for.
  for (std::uint32_t column = 0; column < columns_.size(); ++column) {
    const LogColumn& named = columns_[column];
    if (!named.rules.is_hash || named.is_ignored) continue;
    if (is_shared_[0][column] && is_shared_[1][column]) hash_pairs_.emplace_back(column, column);
    for (const std::size_t side : {0U, 1U}) {
      if (named.meaning.hash > 1 && sides_.at(side).source->has_column(column) &&
          !is_shared_.at(side)[column])
        lone.at(side).push_back(column);
    }
  }
  if (lone[0].size() == 1 && lone[1].size() == 1) {
    hash_pairs_.emplace(hash_pairs_.begin(), lone[0][0], lone[1][0]);
    is_shared_[0][lone[0][0]] = is_shared_[1][lone[1][0]] = true;
  }
}

std::vector<std::string> RecordDiff::unshared(std::size_t side) const {
  std::vector<std::string> names;
  const LogColumn* previous = nullptr;
  for (const std::uint32_t column : unshared_.at(side)) {
    // A component is named by its fields, if it has any.
    if (previous != nullptr && previous->field.empty() && previous->component == columns_[column].component)
      names.pop_back();
    previous = &columns_[column];
    names.push_back(previous->name());
  }
  return names;
}

std::optional<bool> RecordDiff::agree(const LogRecord& a, const LogRecord& b, StateDiff* out) {
  out_ = out;
  counts_.clear();
  counted_.clear();
  entity_ = {};
  differs_ = has_compared_ = false;
  lists_only_times_ = true;
  if (a.time != b.time && number_in(a.time) && number_in(b.time) && !same_value({a.time}, {b.time}, {}))
    report("", "time", {a.time}, {b.time});
  if (compares_hashes_) {
    compare_hashes(a, b);
  } else if (a.is_written_as(b)) {
    has_compared_ = a.values() > 0 || (a.rows() > 0 && a.entity(a.rows() - 1).kind != LogEntity::kGlobal &&
                                       !ignores_a_component_);
  } else {
    compare_states(a, b);
  }
  return differs_ || has_compared_ ? std::optional(!differs_) : std::nullopt;
}

void RecordDiff::compare_hashes(const LogRecord& a, const LogRecord& b) {
  for (const std::size_t side : {0U, 1U}) {
    const LogRecord& record = side == 0 ? a : b;
    by_column_.at(side).assign(columns_.size(), {});
    for (std::size_t i = 0; i < record.values(); ++i) {
      const LogValue value = record.value(i);
      if (!columns_[value.column].rules.is_hash || value.text.empty()) continue;
      has_shared(side, {&value, 1});
      // The hashes of an array follow each other, and are compared as one text.
      LogValue& all = by_column_.at(side)[value.column];
      const bool follows = !all.text.empty() && all.text.data() + all.text.size() == value.text.data();
      all = {follows ? std::string_view(all.text.data(), all.text.size() + value.text.size()) : value.text,
             value.column};
    }
  }
  for (const auto& [in_a, in_b] : hash_pairs_) {
    const LogValue& x = by_column_[0][in_a];
    const LogValue& y = by_column_[1][in_b];
    const ValueRules rules{
        .is_hash = true,
        .may_be_decimal = columns_[in_a].rules.may_be_decimal || columns_[in_b].rules.may_be_decimal};
    if (!x.text.empty() && !y.text.empty()) compare_values(x, y, rules, "");
  }
}

void RecordDiff::compare_states(const LogRecord& a, const LogRecord& b) {
  EntityCursor in_a(a, columns_);
  EntityCursor in_b(b, columns_);
  std::array<std::string_view, 2> lone_names;
  while ((!in_a.is_done() || !in_b.is_done()) && (!differs_ || out_ != nullptr)) {
    const std::strong_ordering order = in_a.is_done()   ? std::strong_ordering::greater
                                       : in_b.is_done() ? std::strong_ordering::less
                                                        : in_a.entity().order(in_b.entity());
    const std::size_t side = std::is_gt(order) ? 1 : 0;
    entity_ = (side == 0 ? in_a : in_b).entity();
    counted_.clear();
    const Values x = std::is_lteq(order) ? in_a.take() : Values();
    const Values y = std::is_gteq(order) ? in_b.take() : Values();
    if (std::is_eq(order) || entity_.kind == LogEntity::kGlobal) {
      has_compared_ |= entity_.kind != LogEntity::kGlobal && x.empty() && y.empty() && !ignores_a_component_;
      compare_entity(x, y);
      continue;
    }
    if (!std::ranges::all_of(entity_.text, [](char c) { return (c & 0x80) == 0; }))
      lone_names.at(side) = entity_.text;
    // A log need not have the entities of a trace that have none of its columns.
    const Values values = side == 0 ? x : y;
    if (has_shared(side, values) || (values.empty() ? !ignores_a_component_ : sides_.at(side).log != nullptr))
      report("", "", {side == 0 ? "present" : "absent"}, {side == 0 ? "absent" : "present"});
  }
  if (!lone_names[0].empty() && !lone_names[1].empty()) check_encodings(lone_names[0], lone_names[1]);
}

// Also notes those that are not shared.
bool RecordDiff::has_shared(std::size_t side, Values values) {
  bool has_any = false;
  for (const LogValue& value : values) {
    const bool is_shared = value.column < is_shared_.at(side).size() && is_shared_.at(side)[value.column];
    if (!is_shared && !columns_[value.column].is_bookkeeping) unshared_.at(side).insert(value.column);
    has_any |= is_shared;
  }
  return has_any;
}

void RecordDiff::compare_entity(Values a, Values b) {
  const auto component = [&](Values values) {
    return values.empty() ? UINT32_MAX : columns_[values[0].column].component_number;
  };
  while (!a.empty() || !b.empty()) {
    const std::uint32_t next = std::min(component(a), component(b));
    const auto is_next = [&](const LogValue& value) {
      return columns_[value.column].component_number == next;
    };
    const Values x = take_while(a, is_next);
    const Values y = take_while(b, is_next);
    const std::string& name = columns_[next].component;
    if (name.empty() || (!x.empty() && !y.empty())) {
      compare_component(x, y);
    } else if (has_shared(x.empty() ? 1 : 0, x.empty() ? y : x)) {
      report(name, "", {x.empty() ? "absent" : "present"}, {x.empty() ? "present" : "absent"});
    }
  }
}

void RecordDiff::compare_component(Values a, Values b) {
  while (!a.empty() || !b.empty()) {
    const std::uint32_t next =
        std::min(a.empty() ? UINT32_MAX : a[0].column, b.empty() ? UINT32_MAX : b[0].column);
    const auto is_next = [&](const LogValue& value) { return value.column == next; };
    const Values x = take_while(a, is_next);
    const Values y = take_while(b, is_next);
    if (x.empty() ? has_shared(1, y) : !y.empty() || has_shared(0, x)) compare_column(next, x, y);
  }
}

void RecordDiff::compare_column(std::uint32_t number, Values a, Values b) {
  const LogColumn& column = columns_[number];
  has_compared_ = true;
  const auto is = [](Values values, LogValue::Kind kind) {
    return !values.empty() && values[0].kind == kind;
  };
  const auto shown = [&](Values values) {
    return Cell{is(values, LogValue::kArray) ? "an array"
                : values.empty()             ? "empty"
                                             : std::string(values[0].text.substr(0, 120))};
  };
  if (is(a, LogValue::kComponent) || is(b, LogValue::kComponent)) {
    const auto state = [](Values values) {
      return Cell{values.empty() ? "enabled" : std::string(values[0].text)};
    };
    if (state(a) != state(b)) report(column.component, "", state(a), state(b));
    return;
  }
  const bool is_list_a = is(a, LogValue::kArray) || a.size() > 1;
  const bool is_list_b = is(b, LogValue::kArray) || b.size() > 1;
  if (a.empty() || b.empty() || is_list_a != is_list_b) {
    // A table has no way to write an empty text but an empty cell.
    const bool is_empty_text =
        a.size() + b.size() == 1 && !is_list_a && !is_list_b && (a.empty() ? b : a)[0].text.empty();
    if (!is_empty_text || !is_table(sides_.at(a.empty() ? 0 : 1)))
      report(column.component, column.field, shown(a), shown(b));
    return;
  }
  a = a.subspan(is(a, LogValue::kArray) ? 1 : 0);
  b = b.subspan(is(b, LogValue::kArray) ? 1 : 0);
  if (a.size() != b.size())
    report(column.component, column.field, {std::to_string(a.size())}, {std::to_string(b.size())}, ".length");
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    if (a[i].text != b[i].text)
      compare_values(a[i], b[i], column.rules, is_list_a ? fmt::format("[{}]", i) : "");
  }
}

void RecordDiff::compare_values(const LogValue& a, const LogValue& b, const ValueRules& rules,
                                const std::string& index) {
  has_compared_ = true;
  if (same_value(a, b, rules)) return;
  const LogColumn& column = columns_[a.column];
  FieldDifference* difference = report(column.component, column.field, {}, {}, index);
  if (difference == nullptr) return;
  if (!rules.type && (a.kind == LogValue::kBare || b.kind == LogValue::kBare))
    check_encodings(a.text, b.text);
  show_values(a, b, rules, *difference);
}

// One word in two encodings is no divergence, but we cannot know which code page a log has.
void RecordDiff::check_encodings(std::string_view a, std::string_view b) const {
  const auto is_ascii = [](std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
  };
  if (is_utf8(a) == is_utf8(b) || is_ascii(a) || is_ascii(b)) return;
  const std::size_t side = is_utf8(a) ? 1 : 0;
  throw InputError(
      sides_.at(side).source->name(),
      printable(excerpt_of(side == 0 ? a : b) + " is not UTF-8, and the other log is; save both as UTF-8"));
}

// Null if the difference is only counted.
FieldDifference* RecordDiff::report(const std::string& component, const std::string& field, Cell a, Cell b,
                                    const std::string& index) {
  constexpr std::size_t kListed = 2000;
  differs_ = true;
  if (out_ == nullptr) return nullptr;
  const auto [count, is_new] = counts_.try_emplace({component, field}, out_->counts.size());
  if (is_new) {
    out_->counts.push_back({component, field});
    lists_only_times_ = lists_only_times_ && meaning_of(component + '.' + field, {}).is_time;
  }
  if (counted_.empty() && entity_.kind != LogEntity::kGlobal) ++out_->entities;
  if (counted_.insert(count->second).second) ++out_->counts[count->second].entities;
  if (out_->first.size() >= kListed) return nullptr;
  FieldDifference difference{
      .component = component, .field = field + index, .a = std::move(a), .b = std::move(b)};
  if (entity_.kind == LogEntity::kNumbered) difference.entity = entity_.id;
  if (entity_.kind != LogEntity::kGlobal) difference.entity_text = entity_.name();
  return &out_->first.emplace_back(std::move(difference));
}

}  // namespace sametick::harness
