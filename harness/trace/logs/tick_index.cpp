#include "trace/logs/tick_index.hpp"

namespace sametick::harness {

void TickIndex::add(Tick tick, LogPlace begin, std::uint64_t end_offset, std::optional<LogPlace> later_row) {
  if (const auto holder = extents_.lower_bound(tick);
      holder != extents_.end() && holder->second.first <= tick) {
    const Extent old = holder->second;
    if (tick < old.last) {
      holder->second.first = tick + 1;
      holder->second.begin = later_row.value_or(old.begin);
    } else {
      extents_.erase(holder);
    }
    if (old.first < tick)
      extents_[tick - 1] = {old.first, tick - 1, old.begin, later_row ? later_row->offset : old.end_offset};
  }

  constexpr std::uint64_t kExtentBytes = 4096;
  const auto later = extents_.lower_bound(tick);
  const auto before = later == extents_.begin() ? extents_.end() : std::prev(later);
  if (before != extents_.end() && before->first == latest_ &&
      begin.offset - before->second.begin.offset < kExtentBytes) {
    auto grown = extents_.extract(before);
    grown.key() = grown.mapped().last = tick;
    grown.mapped().end_offset = end_offset;
    extents_.insert(later, std::move(grown));
  } else {
    extents_.emplace_hint(later, tick, Extent{tick, tick, begin, end_offset});
  }
  latest_ = tick;
}

const TickIndex::Extent* TickIndex::from(Tick tick) const {
  const auto found = extents_.lower_bound(tick);
  return found == extents_.end() ? nullptr : &found->second;
}

const LogRow* IndexedRows::next(Tick first, Tick last) {
  for (bool is_stale = false;;) {
    if (!std::exchange(has_begun_, true)) {
      extent_ = index_.from(first);
      if (extent_ != nullptr) reader_.lines.seek(extent_->begin);
    }
    if (extent_ == nullptr || extent_->first > last) return nullptr;
    if (is_stale || reader_.lines.place().offset >= extent_->end_offset) {
      if (extent_->last == UINT64_MAX) return nullptr;
      first = extent_->last + 1;
      has_begun_ = is_stale = false;
      continue;
    }
    if (!reader_.next(row_)) throw BadRow("the log became shorter while it was being read");
    if (reader_.lacks_hash(row_)) continue;
    // Ticks ascend, so all the rest of the extent has been replaced too.
    is_stale = row_.tick > extent_->last;
    if (is_stale) continue;
    if (row_.tick > last) {
      later_row_ = row_.place;
      return nullptr;
    }
    if (row_.tick >= std::max(first, extent_->first)) return &row_;
  }
}

}  // namespace sametick::harness
