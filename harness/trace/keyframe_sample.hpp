#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "trace/trace.hpp"

namespace sametick::harness {

// Where a trace's keyframes lie: all of them up to a limit, and then every second, every fourth, and so on.
class KeyframeSample {
 public:
  struct Keyframe {
    Tick tick = 0;
    std::uint64_t offset = 0;
  };

  explicit KeyframeSample(std::size_t limit) : limit_(limit) {}
  // In ascending order.
  void add(Keyframe keyframe);
  [[nodiscard]] const std::vector<Keyframe>& kept() const { return kept_; }
  // Whether this keyframe was added. Once some have been dropped, it says only whether it could have been.
  [[nodiscard]] bool may_have(Keyframe keyframe) const;

 private:
  std::size_t limit_;
  std::vector<Keyframe> kept_;
  Keyframe last_;
  std::uint64_t added_ = 0;
  std::uint64_t stride_ = 1;
};

}  // namespace sametick::harness
