#include "launch/known_builds.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace sametick::harness {

void KnownBuilds::require_unchanged(const std::vector<std::string>& command, const Reply& reply) {
  const std::scoped_lock lock(mutex_);
  auto& known = build_ids_[command];
  for (const auto& [path, build_id] : reply.modules) {
    if (known.try_emplace(path, build_id).first->second == build_id) continue;
    throw RunError(fmt::format(
        "`{}` was rebuilt or replaced between two runs, so they cannot be compared; run the command again",
        path.empty() ? shell_line(command) : path));
  }
}

}  // namespace sametick::harness
