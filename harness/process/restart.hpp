// How to start this program again, whatever started it: a shell, an interpreter with a script, or a loader.
#pragma once

#include <string>
#include <vector>

namespace sametick::harness {

struct Restart {
  std::vector<std::string> command;  // Arguments of ours follow it.
  std::vector<std::string> typed;    // The same as the user typed it, for the commands that we print.
};

// `given` is what the program passed to sametick_main. Whatever came before those arguments on the process's
// own command line belongs to the program. If they are not its last words, all of it does.
[[nodiscard]] Restart restart_of(const std::vector<std::string>& given);

// The working folder as this library was loaded, which is before `main` unless an interpreter loads it.
[[nodiscard]] const std::string& folder_at_load();
// The working folder in which this process began, which its relative paths assume.
[[nodiscard]] std::string start_folder();

}  // namespace sametick::harness
