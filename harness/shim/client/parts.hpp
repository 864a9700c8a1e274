// The parts behind link.hpp and start.hpp.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shim/client/start.hpp"
#include "shim/client/surroundings.hpp"
#include "shim/control.hpp"

#if defined(__linux__) && defined(__GLIBC__) && defined(__LP64__)
#define SAMETICK_HAS_SHIM 1
#else
#define SAMETICK_HAS_SHIM 0
#endif

namespace sametick::harness::shim {

constexpr const char* kNoShimOnThisSystem = "the shim needs 64-bit Linux with the GNU C library";

// The error for a shim that should load here, and does not.
[[nodiscard]] std::string broken_installation(const std::string& cause);

struct Loaded {
  const Control* control = nullptr;  // Null if this process has no shim, and `unavailable` then says why.
  std::string unavailable = "this run is not pinned";
  bool statics_wander = false;
  bool is_error = false;  // The shim should have loaded here, so no run may go on without it.
  Preloadable files;
};

// Attaches to the shim if it is loaded. Otherwise executes this program again with it, where that can work.
[[nodiscard]] Loaded preload(char** argv, const Start& start);

// Tries each setting that differs from the baseline, as a simulation would meet it. Says why one had no
// effect, or nothing.
[[nodiscard]] std::string test_settings(const Control& control, const Settings& settings, const Start& start);

// An empty home folder for one run, which is removed with this.
class OtherHome {
 public:
  // Points the variables of an environment at the folder. Changes nothing if it cannot make one.
  explicit OtherHome(std::vector<std::string>& variables);
  OtherHome(const OtherHome&) = delete;
  OtherHome& operator=(const OtherHome&) = delete;
  ~OtherHome();

  // Hands the folder on to the program that this process is about to become.
  void keep_through_exec() const;
  // As furnish_other_home, from outside that process. `variables` is what the constructor made of them.
  [[nodiscard]] bool furnish(const std::vector<std::string>& variables,
                             const Surroundings& surroundings) const;

 private:
  std::string folder_;
  int lock_ = -1;
};

// In the process that got that environment: copies the user's files that `surroundings` names into the
// folder, which is removed at exit. Returns false if there is no such folder.
[[nodiscard]] bool furnish_other_home(const Surroundings& surroundings);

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
