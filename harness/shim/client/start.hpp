// How to start a program with the shim preloaded. A parent does so for its children where it can. A child
// that was started without the shim does the same to itself, and must get the same addresses either way.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "process/process.hpp"
#include "shim/client/surroundings.hpp"

namespace sametick::harness::shim {

// All that must be decided before a program's first instruction.
struct Start {
  StartSettings settings;
  bool moves_stack = false;
  bool randomizes_addresses =
      false;  // The system places stack, statics and libraries, differently each time.
  bool has_other_home = false;
  std::uint32_t hash_seed = 1;  // For a runtime that takes it from its environment.
};

// What a number of Surroundings::layout means. Any number will do.
[[nodiscard]] Start start_of(std::uint32_t layout);

// One start of a program. It owns that run's home folder, so it must outlive the process.
class PreloadedStart {
 public:
  // `variables` is the environment that the program would have had. Throws a RunError if the shim is missing
  // or cut short, or if this system has none.
  PreloadedStart(const Preloadable& files, const std::vector<std::string>& arguments,
                 std::vector<std::string> variables, const Start& start);
  ~PreloadedStart();

  [[nodiscard]] const ExactStart& exact() const { return exact_; }
  // For a program that cannot do so itself: copies the user's files that `surroundings` names into the run's
  // own home folder. Returns false if it has none.
  [[nodiscard]] bool furnish_home(const Surroundings& surroundings) const;
  // Replaces this process. Throws a RunError if the system refuses.
  [[noreturn]] void execute_in_place(char** argv);

 private:
  struct Resources;
  std::unique_ptr<Resources> resources_;
  ExactStart exact_;
};

}  // namespace sametick::harness::shim
