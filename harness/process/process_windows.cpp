#ifdef _WIN32

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <system_error>
#include <thread>

#include "base/error.hpp"
#include "base/signals.hpp"
#include "base/text.hpp"
#include "base/windows.hpp"
#include "process/process.hpp"

namespace sametick::harness {
namespace {

// Anonymous pipes cannot be waited on, so they are polled, and are large enough to fill between polls.
constexpr DWORD kPipeBytes = 1 << 20;
constexpr DWORD kPollMs = 1;
constexpr DWORD kFirstException = 0xC0000000;

// One word, as the C runtime splits a command line: backslashes are special only before a quote.
std::string command_line_word(const std::string& word) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') text.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, '\\') + '"';
}

std::wstring command_line(const std::vector<std::string>& command) {
  std::wstring line;
  for (const std::string& word : command)
    line += (line.empty() ? L"" : L" ") + to_utf16(command_line_word(word));
  return line;
}

RunError failure_to_start(const std::vector<std::string>& command) {
  const auto error = static_cast<int>(GetLastError());
  return RunError(
      fmt::format("cannot start {}: {}", shell_word(command[0]), std::system_category().message(error)));
}

bool open_pipe(Handle& reading, Handle& writing, const Handle& for_child) {
  HANDLE ends[2] = {};
  if (CreatePipe(&ends[0], &ends[1], nullptr, kPipeBytes) == 0) return false;
  reading.reset(ends[0]);
  writing.reset(ends[1]);
  return SetHandleInformation(for_child.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) != 0;
}

// What can be read without waiting.
std::size_t read_ready(const Handle& pipe, char* into, std::size_t size) {
  DWORD count = 0;
  if (PeekNamedPipe(pipe.get(), nullptr, 0, nullptr, &count, nullptr) == 0 || count == 0) return 0;
  const auto wanted = static_cast<DWORD>(std::min<std::size_t>(size, count));
  return ReadFile(pipe.get(), into, wanted, &count, nullptr) != 0 ? count : 0;
}

void feed(const Handle& pipe, std::string_view input) {
  for (DWORD count = 0; !input.empty(); input.remove_prefix(count)) {
    const auto size = static_cast<DWORD>(std::min<std::size_t>(input.size(), kPipeBytes));
    if (WriteFile(pipe.get(), input.data(), size, &count, nullptr) == 0) return;
  }
}

// Each NAME=VALUE ends with a zero, and one more ends the block.
std::wstring environment_block(const std::map<std::string, std::string>& variables) {
  std::wstring block;
  wchar_t* const ours = GetEnvironmentStringsW();
  for (std::wstring_view entry = ours; !entry.empty(); entry = entry.data() + entry.size() + 1) {
    if (!variables.contains(from_utf16(entry.substr(0, entry.find(L'=', 1))))) block.append(entry) += L'\0';
  }
  FreeEnvironmentStringsW(ours);
  for (const auto& [name, value] : variables) block.append(to_utf16(name + "=" + value)) += L'\0';
  return block + L'\0';
}

// Closing it ends its processes, also when we are killed.
Handle make_job() {
  Handle job(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  return job;
}

}  // namespace

std::vector<std::string> environment_plus(const std::map<std::string, std::string>&) { return {}; }

int run_in_foreground(const std::vector<std::string>& command) {
  const CaughtSignals caught;  // Ctrl-C reaches the program through the console that we share.
  const Handle job = make_job();
  STARTUPINFOW streams{.cb = sizeof streams,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                       .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                       .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION child{};
  if (CreateProcessW(nullptr, command_line(command).data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED, nullptr,
                     nullptr, &streams, &child) == 0) {
    throw failure_to_start(command);
  }
  const Handle process(child.hProcess);
  AssignProcessToJobObject(job.get(), child.hProcess);
  ResumeThread(Handle(child.hThread).get());
  WaitForSingleObject(child.hProcess, INFINITE);
  DWORD code = 0;
  GetExitCodeProcess(child.hProcess, &code);
  if (code >= kFirstException)
    throw RunError(fmt::format("{} was ended by exception {:#x}", shell_word(command[0]), code));
  return static_cast<int>(code);
}

void end_with_parent() {}  // Its job does that.

struct ChildProcess::Handles {
  Handle job = make_job();
  Handle process;
  Handle input;
  Handle output;
  Handle errors;
  std::thread feeder;

  [[nodiscard]] bool ends_within(DWORD ms) const {
    return WaitForSingleObject(process.get(), ms) != WAIT_TIMEOUT;
  }
};

ChildProcess::ChildProcess(const std::vector<std::string>& command, const ProcessOptions& options)
    : handles_(std::make_unique<Handles>()), printed_(options.echo_errors) {
  throw_if_interrupted();
  std::wstring line = command_line(command);
  const std::wstring folder = to_utf16(options.folder);
  const auto require = [&](bool succeeded) {
    if (!succeeded) throw failure_to_start(command);
  };

  // One at a time, or a child could inherit another's pipe.
  static std::mutex spawning;
  const std::scoped_lock lock(spawning);
  Handle its_input, its_output, its_errors;
  std::wstring environment = environment_block(options.variables);
  require(open_pipe(its_input, handles_->input, its_input) &&
          open_pipe(handles_->output, its_output, its_output) &&
          open_pipe(handles_->errors, its_errors, its_errors));
  STARTUPINFOW streams{.cb = sizeof streams,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = its_input.get(),
                       .hStdOutput = its_output.get(),
                       .hStdError = its_errors.get()};
  PROCESS_INFORMATION child{};
  // In a group of its own, Ctrl-C reaches only us. Suspended, it starts nothing before it is in the job.
  require(CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE,
                         CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT,
                         environment.data(), folder.empty() ? nullptr : folder.c_str(), &streams,
                         &child) != 0);
  handles_->process.reset(child.hProcess);
  AssignProcessToJobObject(handles_->job.get(), child.hProcess);
  ResumeThread(Handle(child.hThread).get());
}

int ChildProcess::group() const { return 0; }

void ChildProcess::send(std::string bytes, bool is_last) {
  if (handles_->feeder.joinable()) handles_->feeder.join();
  handles_->feeder = std::thread([&pipe = handles_->input, bytes = std::move(bytes), is_last] {
    feed(pipe, bytes);
    if (is_last) pipe.reset();
  });
}

ChildProcess::~ChildProcess() {
  TerminateProcess(handles_->process.get(), 3);
  handles_->job.reset();
  if (handles_->feeder.joinable()) handles_->feeder.join();  // Its pipe has no reader now.
}

bool ChildProcess::read_errors() {
  char block[1 << 16];
  const std::size_t count = read_ready(handles_->errors, block, sizeof block);
  printed_.add({block, count});
  return count > 0;
}

std::optional<std::size_t> ChildProcess::read(char* into, std::size_t size, Deadline deadline) {
  for (bool has_ended = false; std::chrono::steady_clock::now() < deadline;) {
    throw_if_interrupted();
    const bool had_errors = read_errors();
    const std::size_t count = read_ready(handles_->output, into, size);
    if (count > 0 || has_ended) return count;
    has_ended = handles_->ends_within(had_errors ? 0 : kPollMs);
  }
  return std::nullopt;
}

std::optional<std::string> ChildProcess::wait(Deadline deadline) {
  while (!handles_->ends_within(read_errors() ? 0 : kPollMs)) {
    throw_if_interrupted();
    if (std::chrono::steady_clock::now() > deadline) return std::nullopt;
  }
  DWORD code = 0;
  GetExitCodeProcess(handles_->process.get(), &code);
  if (code >= kFirstException) return fmt::format("was ended by exception {:#x}", code);
  return code == 0 ? "" : fmt::format("exited with code {}", code);
}

}  // namespace sametick::harness

#endif
