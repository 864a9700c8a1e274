#pragma once

#include <sametick/simulation.hpp>
#include <stdexcept>

namespace sametick {

// A world's digest, from the flight recorder, as a game would get it.
class WorldDigest {
 public:
  explicit WorldDigest(World& world) : view_(world, recorder_.schema().get()) {}

  std::uint64_t operator()() {
    view_.show(recorder_.begin(ticks_recorded_++).get());
    std::uint64_t digest = 0;
    if (!recorder_.end(&digest)) throw std::runtime_error(sametick_last_error());
    return digest;
  }

 private:
  engine::Recorder recorder_{{.ring_bytes = 1 << 20, .detail = SAMETICK_RECORD_DIGESTS}};
  WorldView view_;
  std::uint64_t ticks_recorded_ = 0;
};

}  // namespace sametick
