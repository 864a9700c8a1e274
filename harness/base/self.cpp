#include "base/self.hpp"

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "base/files.hpp"

#ifdef _WIN32
#include "base/windows.hpp"
// After windows.h, which it needs.
#include <psapi.h>
#else
#include <sys/resource.h>
#endif

namespace sametick::harness {
namespace {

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
