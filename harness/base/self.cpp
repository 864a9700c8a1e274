#include "base/self.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <system_error>

#include "base/error.hpp"
#include "base/files.hpp"

#ifdef _WIN32
#include <io.h>

#include "base/windows.hpp"
// After windows.h, which it needs.
#include <psapi.h>
#else
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace sametick::harness {
namespace {

constexpr std::size_t kTransferBytesMax = 1 << 30;
constexpr int kAbortSignal = 6;  // Windows numbers it differently, and a parent may run on another system.

std::atomic<bool> interrupted;
void (*death_handler)(int);

void note_interrupt(int signal) {
  interrupted = true;
  std::signal(signal, SIG_DFL);
}

void die_of(int signal) {
  death_handler(signal == SIGABRT ? kAbortSignal : signal);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

int private_copy(int descriptor) {
#ifdef _WIN32
  const int copy = _dup(descriptor);
  _setmode(copy, _O_BINARY);
  return copy;
#else
  return fcntl(descriptor, F_DUPFD_CLOEXEC, 3);
#endif
}

#ifndef _WIN32
// The number after a key of /proc/self/status; 0 where there is none.
std::uint64_t status_number(const std::string& key) {
  const std::string path = "/proc/self/status";
  const std::string status = path_exists(path) ? read_file(path, 1 << 20) : "";
  const std::size_t at = status.find(key);
  return at == std::string::npos ? 0 : std::strtoull(status.c_str() + at + key.size(), nullptr, 10);
}
#endif

}  // namespace

std::size_t Stream::read(char* into, std::size_t size) {
  std::size_t filled = 0;
  while (filled < size) {
    const auto wanted = static_cast<unsigned>(std::min(size - filled, kTransferBytesMax));
    const auto count = ::read(descriptor_, into + filled, wanted);
    if (count < 0 && errno == EINTR && !interrupted) continue;
    if (count <= 0) break;
    filled += static_cast<std::size_t>(count);
  }
  return filled;
}

bool Stream::write_raw(std::string_view bytes) const {
  while (!bytes.empty()) {
    const auto count =
        ::write(descriptor_, bytes.data(), static_cast<unsigned>(std::min(bytes.size(), kTransferBytesMax)));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

void Stream::write(std::string_view bytes) {
  if (write_raw(bytes)) return;
  if (errno == EPIPE) throw OutputClosed();
  throw IoError("the output", "cannot write: " + std::generic_category().message(errno));
}

bool Stream::is_terminal() const { return isatty(descriptor_) != 0; }

Stream take_standard_input() {
  const Stream stream(private_copy(0));
#ifdef _WIN32
  const int nothing = open("NUL", O_RDONLY);
#else
  const int nothing = open("/dev/null", O_RDONLY);
#endif
  dup2(nothing, 0);
  close(nothing);
  return stream;
}

Stream take_standard_output() {
  const Stream stream(private_copy(1));
  dup2(2, 1);
  return stream;
}

std::string own_executable(const std::string& first_argument) {
#ifdef _WIN32
  const std::string path = module_file(nullptr);
  return path.empty() ? first_argument : path;
#else
  std::error_code error;
  const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe", error);
  return error ? first_argument : path.string();
#endif
}

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? std::nullopt : std::optional<std::string>(value);
}

const char* system_name() {
#if defined(_WIN32)
  return "Windows";
#elif defined(__APPLE__)
  return "macOS";
#elif defined(__linux__)
  return "Linux";
#else
  return "Unix";
#endif
}

std::uint64_t peak_memory_bytes() {
#ifdef _WIN32
  PROCESS_MEMORY_COUNTERS counters{};
  K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return counters.PeakWorkingSetSize;
#elif defined(__APPLE__)
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::uint64_t>(usage.ru_maxrss);
#else
  return status_number("VmHWM:") * 1024;  // getrusage would count the parent's peak too.
#endif
}

#ifdef _WIN32
struct CaughtSignals::Before {
  std::map<int, void (*)(int)> handlers;
};

CaughtSignals::CaughtSignals() : before_(std::make_unique<Before>()) {
  interrupted = false;
  for (const int signal : {SIGINT, SIGTERM}) before_->handlers[signal] = std::signal(signal, note_interrupt);
}

CaughtSignals::~CaughtSignals() {
  for (const auto& [signal, handler] : before_->handlers) std::signal(signal, handler);
}
#else
struct CaughtSignals::Before {
  std::map<int, struct sigaction> actions;
};

CaughtSignals::CaughtSignals() : before_(std::make_unique<Before>()) {
  interrupted = false;
  for (const int signal : {SIGINT, SIGTERM, SIGPIPE}) {
    // Unlike std::signal, this ends a read that is waiting for the user.
    struct sigaction action{};
    action.sa_handler = signal == SIGPIPE ? SIG_IGN : note_interrupt;
    sigaction(signal, &action, &before_->actions[signal]);
  }
}

CaughtSignals::~CaughtSignals() {
  for (const auto& [signal, action] : before_->actions) sigaction(signal, &action, nullptr);
}
#endif

void throw_if_interrupted() {
  if (interrupted) throw Interrupted();
}

void on_death(void (*last_words)(int signal)) {
  death_handler = last_words;
  std::atexit([] { death_handler(0); });
#ifdef _WIN32
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);  // Nobody is there to close a dialog.
  for (const int signal : {SIGSEGV, SIGFPE, SIGILL, SIGABRT}) std::signal(signal, die_of);
#else
  // A stack of its own, so that a stack overflow can be reported too.
  static char stack[1 << 16];
  stack_t alternate{};
  alternate.ss_sp = stack;
  alternate.ss_size = sizeof stack;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;  // A sanitizer's or the engine's, which has more to say.
    sigaltstack(&alternate, nullptr);
    action.sa_handler = die_of;
    action.sa_flags = SA_ONSTACK;
    sigaction(signal, &action, nullptr);
  }
#endif
}

std::string signal_name(int signal) {
  switch (signal) {
    case SIGSEGV:
      return "SIGSEGV, a bad memory access";
    case kAbortSignal:
      return "SIGABRT, an abort";
    case SIGFPE:
      return "SIGFPE, an arithmetic error";
    case SIGILL:
      return "SIGILL, an illegal instruction";
    case 9:
      return "SIGKILL, perhaps for want of memory";
    default:
      return fmt::format("signal {}", signal);
  }
}

void survive_broken_pipes() {
#ifndef _WIN32
  std::signal(SIGPIPE, SIG_IGN);
#endif
}

void end_own_group() {
#ifndef _WIN32
  if (getpgrp() == getpid()) kill(0, SIGKILL);
#endif
  std::_Exit(3);
}

bool trap_debugger() {
#ifdef _WIN32
  if (IsDebuggerPresent() == 0) return false;
  DebugBreak();
#else
  if (status_number("TracerPid:") == 0) return false;
  std::raise(SIGTRAP);
#endif
  return true;
}

}  // namespace sametick::harness
