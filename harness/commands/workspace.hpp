#pragma once

#include <functional>
#include <string>

#include "launch/describe.hpp"
#include "launch/execute.hpp"
#include "origins/origins.hpp"

namespace sametick::harness {

// What `replay` and `bisect` work with. The traces that their results name last as long as this does.
struct Workspace {
  const Caller* caller = nullptr;
  Overrides overrides;
  std::vector<std::string> ignore;  // The globs of --ignore.
  bool pictures = false;
  std::function<void(double share, const std::string& words)> show_progress;
  OriginOptions origins;
  ScratchTraces scratch;

  [[nodiscard]] bool is_this_build(const Launcher& launcher) const {
    return launcher.command == caller->command;
  }
  [[nodiscard]] std::string build_name(const Launcher& launcher) const {
    return is_this_build(launcher) ? "this build" : shell_line(launcher.command);
  }
};

}  // namespace sametick::harness
