#include "child/access_catcher.hpp"

#include <span>
#include <utility>

#include "process/modules.hpp"

namespace sametick::harness {
namespace {

AccessCatcher* noting_catcher;

}  // namespace

AccessCatcher::AccessCatcher(const Progress& progress)
    : progress_(progress), program_(program_module_path()) {}

void AccessCatcher::note(Moment moment, bool in_handler) {
  noting_catcher = this;
  depth_ = 0;
  is_in_handler_ = in_handler;
  point_.tick = progress_.tick;
  point_.hook = moment.is_in_tick && progress_.hook == Hook::kFrame ? Hook::kTick : progress_.hook.load();
  point_.pass = moment.pass;
  walk_own_stack(
      program_, in_handler,
      [](std::string_view module, std::string_view id, std::uint64_t offset, FrameRegisters registers) {
        AccessCatcher& self = *noting_catcher;
        // The CPU stops after the instruction that made the access.
        const std::uint64_t back = self.is_in_handler_ && self.depth_ == 0 ? 1 : 0;
        self.frames_[self.depth_++] = {module, id, offset - back, registers};
      });
}

bool AccessCatcher::is_in_shim() const {
  for (const Frame& frame : std::span(frames_, depth_)) {
    const std::string_view name = frame.module.substr(frame.module.rfind('/') + 1);
    if (!name.starts_with("libc.")) return name.starts_with("libsametick-shim");
  }
  return false;
}

std::optional<RunPoint> AccessCatcher::take() {
  if (depth_ == 0) return std::nullopt;
  RunPoint point = point_;
  for (const Frame& frame : std::span(frames_, std::exchange(depth_, 0))) {
    point.stack.push_back({std::string(frame.module), std::string(frame.build_id), frame.offset});
    point.registers.push_back(frame.registers);
  }
  return point;
}

}  // namespace sametick::harness
