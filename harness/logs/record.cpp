#include "logs/record.hpp"

#include <algorithm>
#include <numeric>

#include "logs/limits.hpp"
#include "scenario/number_text.hpp"
#include "state/hash.hpp"

namespace sametick::harness {

static_assert(kLogColumnsMax <= UINT16_MAX && kLogTickBytesMax + kLogLineBytesMax <= UINT32_MAX);

LogEntity LogEntity::read(std::string_view text) {
  if (text.empty()) return {};
  if (const auto id = parse_id(text)) return {kNumbered, *id};
  // A table with gaps in its ids comes back from pandas with "7.0" for 7.
  const std::string_view digits = text.substr(0, text.size() - (text.ends_with(".0") ? 2 : 0));
  const bool is_negative = digits.starts_with('-');
  const auto size = parse_unsigned(digits.substr(is_negative ? 1 : 0));
  const auto id =
      size ? integer_bits(is_negative, *size, is_negative ? Type::kI64 : Type::kU64) : std::nullopt;
  return id ? LogEntity{kNumbered, *id, text} : LogEntity{kNamed, hash_bytes(text), text};
}

std::strong_ordering LogEntity::order(const LogEntity& other) const {
  if (kind != other.kind) return kind <=> other.kind;
  return kind == kNamed ? text <=> other.text : id <=> other.id;
}

void LogRecord::clear() {
  rows_.clear();
  cells_.clear();
  texts_.clear();
  time.clear();
}

void LogRecord::add_row(const LogEntity& entity) {
  rows_.push_back({entity.id, static_cast<std::uint32_t>(texts_.size()),
                   static_cast<std::uint32_t>(entity.text.size()), static_cast<std::uint32_t>(cells_.size()),
                   0, entity.kind});
  texts_ += entity.text;
}

void LogRecord::append(const LogRecord& other) {
  const auto text = static_cast<std::uint32_t>(texts_.size());
  for (Row row : other.rows_) {
    row.text += text;
    row.first_cell += static_cast<std::uint32_t>(cells_.size());
    rows_.push_back(row);
  }
  for (Cell cell : other.cells_) {
    cell.text += text;
    cells_.push_back(cell);
  }
  texts_ += other.texts_;
}

EntityCursor::EntityCursor(const LogRecord& record, const LogColumns& columns)
    : record_(record), columns_(columns), order_(record.rows()) {
  std::iota(order_.begin(), order_.end(), 0);
  const auto by_entity = [&](std::uint32_t a, std::uint32_t b) {
    return std::is_lt(record.entity(a).order(record.entity(b)));
  };
  if (!std::ranges::is_sorted(order_, by_entity)) std::ranges::stable_sort(order_, by_entity);
}

std::span<const LogValue> EntityCursor::take() {
  values_.clear();
  for (const LogEntity taken = entity(); !is_done() && std::is_eq(entity().order(taken)); ++at_) {
    for (auto [value, end] = record_.values_of(order_[at_]); value < end; ++value)
      values_.push_back(record_.value(value));
  }
  const auto place = [&](const LogValue& value) {
    return std::pair(columns_[value.column].component_number, value.column);
  };
  if (!std::ranges::is_sorted(values_, {}, place)) std::ranges::stable_sort(values_, {}, place);
  return values_;
}

}  // namespace sametick::harness
