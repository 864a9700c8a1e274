#include "launch/known_builds.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/self.hpp"
#include "base/text.hpp"

namespace sametick::harness {
namespace {

// The file that the system would execute for this word; empty if there is none.
std::filesystem::path program_named(const std::string& word, const std::filesystem::path& folder) {
  if (word.find('/') != std::string::npos) return folder / word;
  for (const std::string& entry : split(environment_variable("PATH").value_or(""), ':')) {
    if (is_plain_file((folder / entry / word).string())) return folder / entry / word;
  }
  return {};
}

}  // namespace

std::optional<Preloadable> KnownBuilds::preloadable(const std::vector<std::string>& command,
                                                    const std::string& folder) {
  SAMETICK_ASSERT(!command.empty());
  const std::scoped_lock lock(mutex_);
  const std::optional<Preloadable>& files = by_command_[command].preloadable;
  std::error_code error;
  const bool is_direct =
      files && files->control_version == shim::kControlVersion &&
      std::filesystem::equivalent(program_named(command[0], folder), files->program, error);
  return is_direct ? files : std::nullopt;
}

void KnownBuilds::note_run(const std::vector<std::string>& command, const Reply& reply) {
  const std::scoped_lock lock(mutex_);
  Files& known = by_command_[command];
  if (reply.preloadable) known.preloadable = reply.preloadable;
  for (const auto& [path, build_id] : reply.modules) {
    if (known.build_ids.try_emplace(path, build_id).first->second == build_id) continue;
    throw RunError(fmt::format(
        "`{}` was rebuilt or replaced between two runs, so they cannot be compared; run the command again",
        path.empty() ? shell_line(command) : path));
  }
}

}  // namespace sametick::harness
