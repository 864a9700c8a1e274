// Between a program that calls sametick_main, and the tool, which carries the command out in a process of its
// own.
//
// The caller starts `sametick-tool --sametick-caller HEX ARGUMENTS...`, where HEX is a serialized Caller, and
// waits. Both come from one installation, so unlike the child's protocol this one may change freely.
//
// Now and then the tool needs a run to be made in the caller's own process, such as one that stops a
// debugger. It then leaves a numbered request in the exchange folder, and exits with kNeedsCallerExitCode.
// The caller writes the output and the reply beside it, and starts the tool again, which now finds its answer
// there.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "trace/messages.hpp"

namespace sametick::harness {

constexpr std::string_view kCallerFlag = "--sametick-caller";
constexpr int kNeedsCallerExitCode = 100;

// The caller tells the tool's commands from its own by these, without starting the tool.
constexpr std::string_view kCommandNames[] = {"verify",   "review", "accept", "record", "diff",
                                              "bench",    "replay", "bisect", "shrink", "inspect",
                                              "schedule", "merge",  "list",   "init"};

struct Caller {
  // The last two take one path, and leave a ToolResult.
  enum class Purpose : std::uint8_t { kCommand, kListScenarios, kTimeScenario };

  std::string version;
  Purpose purpose = Purpose::kCommand;
  std::vector<std::string> typed;    // How the user names the program. The commands that we print begin so.
  std::vector<std::string> command;  // Starts it again. Empty if the tool was run by itself.
  std::string start_folder;          // Where that must be run, if not in the working folder.
  std::string exchange_folder;

  // "request", "output" and "reply" are numbered from 0.
  [[nodiscard]] std::string exchange_file(std::string_view kind, unsigned number = 0) const {
    return exchange_folder + "/" + std::to_string(number) + "." + std::string(kind);
  }
};

// In the exchange file "result".
struct ToolResult {
  std::string error;
  bool is_io_error = false;
  std::vector<std::pair<std::string, std::string>> scenarios;  // Names and paths.
  Tick ticks = 0;
  std::uint64_t nanoseconds = 0;
};

void fields(Codec& codec, ToolResult& result);

[[nodiscard]] std::string caller_as_word(const Caller& caller);
// Throws a RunError unless the word comes from this version.
[[nodiscard]] Caller caller_from_word(std::string_view word);

}  // namespace sametick::harness
