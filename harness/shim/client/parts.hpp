// The parts behind shim_link.hpp.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shim/client/surroundings.hpp"
#include "shim/control.hpp"

#if defined(__linux__) && defined(__GLIBC__) && defined(__LP64__)
#define SAMETICK_HAS_SHIM 1
#else
#define SAMETICK_HAS_SHIM 0
#endif

namespace sametick::harness::shim {

struct Loaded {
  const Control* control = nullptr;
  std::string unavailable = "this run is not pinned";
  bool statics_wander = false;
  bool is_error = false;  // The shim should have loaded here, so no run may go on without it.
};

[[nodiscard]] Loaded preload(char** argv, Layout layout, bool wants_other_home);

// Uses each knob that is turned, as a simulation would. Says why one had no effect, or nothing.
[[nodiscard]] std::string test_knobs(const Control& control, const Settings& settings, Layout layout);

// Makes an empty home folder, and points the variables of an environment at it. Changes nothing if it cannot.
void make_other_home(std::vector<std::string>& variables);
// In the process that got that environment: copies the user's files that `surroundings` names into the
// folder, which is removed at exit. Returns false if there is no such folder.
[[nodiscard]] bool furnish_other_home(const Surroundings& surroundings);

void describe_sites(const Usage& usage, ShimReport& out);

// The floating-point modes of this thread, which need no shim.
struct FloatModes {
  int rounding = 0;
  bool flushes = false;

  [[nodiscard]] static FloatModes current();
  [[nodiscard]] FloatModes disturbed(const Surroundings& surroundings) const;
  void install() const;
};

[[nodiscard]] std::string test_float_modes(const Surroundings& surroundings);

}  // namespace sametick::harness::shim
