#include "process/restart.hpp"

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/self.hpp"
#include "process/arguments.hpp"

#ifdef __linux__
#include <sys/auxv.h>
#endif

namespace sametick::harness {
namespace {

// Never destroyed, as a program may call us while it exits.
const std::string& kFolderAtLoad = *new std::string(working_folder());

// A virtual environment's python is a link, and works only under its own name. So the name that the process
// was started by is kept, if it still leads to the running file.
std::string program_path(const std::string& first_word) {
  std::string running = own_executable(first_word);
#ifdef __linux__
  const auto* executed = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  for (const std::string& name : {std::string(executed != nullptr ? executed : ""), first_word}) {
    const std::filesystem::path path = std::filesystem::path(start_folder()) / name;
    std::error_code error;
    if (std::filesystem::equivalent(path, running, error)) return path.string();
  }
#endif
  return running;
}

}  // namespace

Restart restart_of(const std::vector<std::string>& given) {
  std::vector<std::string> own = process_arguments();
  if (own.empty()) own = given;
  const std::size_t count = given.size() - 1;
  const bool ends_with_given =
      own.size() > count &&
      std::equal(given.begin() + 1, given.end(), own.end() - static_cast<std::ptrdiff_t>(count));
  if (ends_with_given) own.resize(own.size() - count);
  Restart restart{own, ends_with_given ? own : std::vector{own.front()}};
  restart.command.front() = program_path(own.front());
  return restart;
}

const std::string& folder_at_load() { return kFolderAtLoad; }

std::string start_folder() {
  // A script may have left its folder before it loaded us. The shell's PWD then still says where it began.
  const std::optional<std::string> shells = environment_variable("PWD");
  for (const std::string& word : process_arguments()) {
    const std::string below = "/" + word;
    if (word.starts_with('/') || is_plain_file(kFolderAtLoad + below)) continue;
    if (shells && is_plain_file(*shells + below)) return *shells;
  }
  return kFolderAtLoad;
}

}  // namespace sametick::harness
