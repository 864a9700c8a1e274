#include "trace/keyframe_sample.hpp"

#include <algorithm>
#include <iterator>

#include "base/error.hpp"

namespace sametick::harness {

void KeyframeSample::add(Keyframe keyframe) {
  last_ = keyframe;
  if (added_++ % stride_ != 0) return;
  SAMETICK_ASSERT(kept_.size() <= limit_);
  if (kept_.size() == limit_) {
    for (std::size_t i = 0; i < limit_ / 2; ++i) kept_[i] = kept_[2 * i];
    kept_.resize(limit_ / 2);
    stride_ *= 2;
  }
  kept_.push_back(keyframe);
}

bool KeyframeSample::may_have(Keyframe keyframe) const {
  const auto later = std::partition_point(
      kept_.begin(), kept_.end(), [&](const Keyframe& kept) { return kept.offset <= keyframe.offset; });
  if (later == kept_.begin()) return false;
  const Keyframe before = *std::prev(later);
  const Keyframe after = later == kept_.end() ? last_ : *later;
  if (keyframe.offset == before.offset) return keyframe.tick == before.tick;
  if (keyframe.offset == after.offset) return keyframe.tick == after.tick;
  return stride_ > 1 && keyframe.offset < after.offset && before.tick < keyframe.tick &&
         keyframe.tick < after.tick;
}

}  // namespace sametick::harness
