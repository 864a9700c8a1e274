#include "child/breakpoint.hpp"

#include <fmt/format.h>

#include "base/self.hpp"
#include "base/stream.hpp"
#include "child/runtime.hpp"

namespace sametick::harness {

void BreakpointTrap::reach(Tick tick, std::string_view system, Hook hook) {
  if (!breakpoint_ || was_hit_ || breakpoint_->tick != tick || breakpoint_->system != system ||
      breakpoint_->hook != hook)
    return;
  was_hit_ = true;
  const std::string code =
      hook != Hook::kNone ? fmt::format("the {} hook", hook_name(hook)) : printable(system);
  Stream(2).write(
      fmt::format("sametick: stopping before {}{}tick {}\n", code, code.empty() ? "" : " on ", tick));
  if (!runtime::stop_debugger() && !trap_debugger())
    Stream(2).write("sametick: no debugger is attached, so the run goes on\n");
}

}  // namespace sametick::harness
