#pragma once

#include <map>
#include <string>
#include <vector>

#include "trace/trace.hpp"

namespace sametick::harness {

struct LintFinding {
  bool is_error = false;
  std::string message;
  std::string fix;
};

// What a simulation declares as it is set up.
struct Description {
  Schema schema;
  std::vector<Phase> phases;  // The engine's, then the harness's own.
  std::vector<Param> params;
  std::vector<std::string> hooks;            // The optional ones that it has: "frame", "save"...
  std::map<std::string, std::string> skips;  // Checks that have nothing to vary, and why.
  std::vector<LintFinding> lint;
  bool has_own_lint = false;
  Build build;
};

}  // namespace sametick::harness
