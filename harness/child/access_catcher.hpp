#pragma once

#include <optional>
#include <string>

#include "protocol/inspection.hpp"
#include "protocol/progress.hpp"

namespace sametick::harness {

// Notes where the run is as a watchpoint is hit. Only for the hooks' thread.
class AccessCatcher {
 public:
  // What Progress does not tell.
  struct Moment {
    Pass pass = Pass::kKept;
    bool is_in_tick = false;
  };

  explicit AccessCatcher(const Progress& progress);

  // Replaces what was noted before. It allocates nothing.
  void note(Moment moment, bool in_handler);
  [[nodiscard]] bool has_noted() const { return depth_ > 0; }
  // Whether the shim made the access, itself or through the C library.
  [[nodiscard]] bool is_in_shim() const;
  [[nodiscard]] std::optional<RunPoint> take();

 private:
  struct Frame {
    std::string_view module;
    std::string_view build_id;
    std::uint64_t offset = 0;
    FrameRegisters registers;
  };

  const Progress& progress_;
  const std::string program_;
  bool is_in_handler_ = false;
  Frame frames_[kStackFramesMax];
  std::size_t depth_ = 0;
  RunPoint point_;  // Without its frames.
};

}  // namespace sametick::harness
