#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "protocol/hook.hpp"
#include "protocol/runtime.hpp"
#include "trace/trace.hpp"

namespace sametick::harness {

// The harness's own phases follow the engine's, in this order. All but the script stand for a hook.
enum class OwnPhase : std::uint8_t { kScript, kSetup, kTick, kFrame, kPresent, kSave, kLoad, kCount };

struct LintFinding {
  bool is_error = false;
  std::string message;
  std::string fix;
};

// What a simulation declares as it is set up.
struct Description {
  Schema schema;
  std::vector<Phase> phases;
  std::vector<Param> params;
  std::vector<std::string> hooks;            // The optional ones that it has: "frame", "save"...
  std::map<std::string, std::string> skips;  // Checks that have nothing to vary, and why.
  std::vector<LintFinding> lint;
  bool has_own_lint = false;
  bool has_complete_saves = false;
  std::vector<std::string> shared_params;  // Those that a complete save need not hold.
  Build build;
  std::uint32_t revision = 0;  // Of the protocol, in the child that sent this.
  Runtime runtime;

  [[nodiscard]] bool has_hook(Hook hook) const { return contains(hooks, hook_name(hook)); }
  [[nodiscard]] std::uint32_t engine_phases() const {
    return static_cast<std::uint32_t>(phases.size()) - static_cast<std::uint32_t>(OwnPhase::kCount);
  }
  [[nodiscard]] std::uint32_t index_of(OwnPhase phase) const {
    return engine_phases() + static_cast<std::uint32_t>(phase);
  }
};

void add_own_phases(std::vector<Phase>& phases);

}  // namespace sametick::harness
