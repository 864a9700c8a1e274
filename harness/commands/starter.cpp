#include "commands/starter.hpp"

#include <algorithm>
#include <string_view>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/operand.hpp"
#include "base/text.hpp"
#include "commands/goldens.hpp"
#include "process/library_folder.hpp"

namespace sametick::harness {
namespace {

struct StarterFile {
  std::string_view kind;
  const char* path;
  std::string_view text;
};

constexpr StarterFile kStarterFiles[] = {
#include "commands/starter_files.inc"
};

std::vector<std::string> starter_commands(const std::string& folder) {
  std::vector<std::string> configure = {"cmake", "-B", "build", "-DCMAKE_BUILD_TYPE=RelWithDebInfo"};
  const std::string library = library_folder();
  // On Windows the library lies in bin.
  for (const char* way : {"/cmake/sametick", "/../lib/cmake/sametick"}) {
    if (library.empty() || !is_plain_file(library + way + "/sametickConfig.cmake")) continue;
    configure.push_back("-Dsametick_DIR=" + absolute_path(library + way));
    break;
  }
  return {shell_line({"cd", as_operand(folder)}), shell_line(configure), "cmake --build build",
          is_under_ci() ? "build/game accept --force" : "build/game accept", "build/game verify"};
}

}  // namespace

Starter write_starter(const std::string& folder, StarterKind kind) {
  if (folder.empty()) throw InputError("init", "the folder's name is empty; the current folder is .");
  if (path_exists(folder) && !is_folder(folder)) throw InputError(folder, "this is a file, not a folder");
  std::vector<StarterFile> files;
  for (const StarterFile& file : kStarterFiles) {
    if (file.kind == "common" || file.kind == (kind == StarterKind::kEcs ? "ecs" : "c-api"))
      files.push_back(file);
  }
  const auto path_of = [&](const StarterFile& file) {
    return folder + (folder.ends_with('/') ? "" : "/") + file.path;
  };
  for (const StarterFile& file : files) {
    if (!path_exists(path_once_created(path_of(file)))) continue;
    throw InputError(path_of(file), "this exists already, so nothing was written; name a new folder");
  }
  Starter starter{.commands = starter_commands(folder)};
  for (const StarterFile& file : files) {
    replace_file(path_of(file), file.text);
    starter.files.emplace_back(file.path);
  }
  std::sort(starter.files.begin(), starter.files.end());
  return starter;
}

}  // namespace sametick::harness
