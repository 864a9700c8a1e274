#include "child/call_tool.hpp"

#include <algorithm>
#include <cstdio>

#include "base/files.hpp"
#include "base/self.hpp"
#include "base/text.hpp"
#include "child/serve.hpp"
#include "process/arguments.hpp"
#include "process/library_folder.hpp"
#include "process/process.hpp"
#include "process/restart.hpp"
#include "shim/client/link.hpp"
#include "trace/limits.hpp"

namespace sametick::harness {
namespace {

constexpr int kNotStartedExitCode = 127;

std::vector<std::string> tool_command() {
  // Under an emulator, a program cannot start another of its own kind by itself.
  if (const auto given = environment_variable("SAMETICK_TOOL")) return split_command(*given);
#ifdef _WIN32
  std::string path = library_folder() + "/sametick-tool.exe";
#else
  std::string path = library_folder() + "/sametick-tool";
#endif
  if (is_plain_file(path)) return {path};
  throw RunError("the installation is broken: " + path +
                 " is missing; it must lie beside sametick's library");
}

template <class Message>
Message read_message(const std::string& path) {
  Message message;
  if (!parse(read_file(path, kRecordBytesMax), message)) throw RunError(path + " is damaged");
  return message;
}

// One call of the tool, with the runs that it asks of this process.
class ToolCall {
 public:
  ToolCall(Caller caller, std::vector<std::string> arguments, bool has_exchange)
      : caller_(std::move(caller)), arguments_(std::move(arguments)) {
    caller_.version = version();
    if (has_exchange) caller_.exchange_folder = exchange_.emplace().path();
  }

  int run() {
    for (unsigned number = 0;; ++number) {
      std::vector<std::string> command = tool_command();
      command.insert(command.end(), {std::string(kCallerFlag), caller_as_word(caller_)});
      command.insert(command.end(), arguments_.begin(), arguments_.end());
      std::fflush(nullptr);
      const int exit_code = run_in_foreground(command);
      if (exit_code == kNotStartedExitCode) {
        throw RunError(
            "cannot start " + command.front() +
            "; under an emulator, set SAMETICK_TOOL to a command that does, such as a native build's tool");
      }
      if (exit_code != kNeedsCallerExitCode || !exchange_) return exit_code;
      answer(number);
    }
  }

  [[nodiscard]] const Caller& caller() const { return caller_; }

 private:
  void answer(unsigned number) {
    const auto request = read_message<Request>(caller_.exchange_file("request", number));
    // A debugger must see the surroundings that a child has. A benchmark must not.
    const Variation& variation = request.plan().variation;
    if (caller_.purpose == Caller::Purpose::kCommand && variation.pinned) {
      const bool is_first = number == 0;
      if (is_first) exchange_.reset();  // This process may be replaced now, and begin again.
      load_shim(process_arguments(), variation.surroundings.layout);
      if (is_first) caller_.exchange_folder = exchange_.emplace().path();
    }
    OutputFile output(caller_.exchange_file("output", number));
    StringSource no_input({});
    Progress progress;
    replace_file(caller_.exchange_file("reply", number),
                 serialize(serve(request, no_input, output, progress)));
  }

  Caller caller_;
  std::vector<std::string> arguments_;
  std::optional<TempFolder> exchange_;
};

}  // namespace

int call_tool(const std::vector<std::string>& words) {
  // After `--break` has executed this program again. The shim must not follow us into the tool.
  if (shim::is_preloaded()) load_shim(words, 0);
  Restart restart = restart_of(words);
  Caller caller{.typed = std::move(restart.typed), .command = std::move(restart.command)};
  if (start_folder() != working_folder()) caller.start_folder = start_folder();
  const bool breaks =
      std::ranges::any_of(words, [](const std::string& word) { return word.starts_with("--break"); });
  return ToolCall(std::move(caller), {words.begin() + 1, words.end()}, breaks).run();
}

ToolResult ask_tool(Caller::Purpose purpose, const std::string& path) {
  ToolCall call({.purpose = purpose}, {path}, true);
  if (call.run() != 0) throw RunError("sametick's tool was interrupted, or failed");
  auto result = read_message<ToolResult>(call.caller().exchange_file("result"));
  if (result.is_io_error) throw IoError(result.error);
  if (!result.error.empty()) throw InputError(result.error);
  return result;
}

}  // namespace sametick::harness
