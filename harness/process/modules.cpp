#include "process/modules.hpp"

#ifndef _WIN32
#include <dlfcn.h>
#endif
#ifdef __linux__
#include <fmt/format.h>
#include <sys/auxv.h>
#include <sys/stat.h>

#include <cerrno>
#include <filesystem>

#include "base/self.hpp"
#include "process/loaded_code.hpp"
#include "process/restart.hpp"
#endif

namespace sametick::harness {

#ifdef __linux__
namespace {

std::string size_and_date_of(const char* path) {
  struct stat file{};
  if (stat(*path == '\0' ? "/proc/self/exe" : path, &file) != 0) return {};
  return fmt::format("{} {} {}", file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
}

int note_build(dl_phdr_info* module, std::size_t /*size*/, void* builds) {
  const std::string id(build_id_of(*module));
  (*static_cast<std::map<std::string, std::string>*>(builds))[module->dlpi_name] =
      id.empty() ? size_and_date_of(module->dlpi_name) : id;
  return 0;
}

}  // namespace
#endif

std::map<std::string, std::string> loaded_builds() {
  std::map<std::string, std::string> builds;
#ifdef __linux__
  dl_iterate_phdr(note_build, &builds);
#endif
  return builds;
}

std::string program_module_path() {
#ifdef __linux__
  // After `ld.so ./game`, the system takes the loader for the program.
  if (getauxval(AT_BASE) == 0) return std::filesystem::path(folder_at_load()) / program_invocation_name;
  return own_executable("");
#else
  return {};
#endif
}

bool is_sanitized() {
#ifdef _WIN32
  return false;
#else
  return dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path") != nullptr;
#endif
}

}  // namespace sametick::harness
