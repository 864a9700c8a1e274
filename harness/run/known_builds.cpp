#include "run/known_builds.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace sametick::harness {

void KnownBuilds::require_unchanged(const std::vector<std::string>& command, const pb::Reply& reply) {
  const std::scoped_lock lock(mutex_);
  auto& known = build_ids_[command];
  for (const pb::Reply::Module& module : reply.modules()) {
    if (known.try_emplace(module.path(), module.build_id()).first->second == module.build_id()) continue;
    throw RunError(fmt::format(
        "`{}` was rebuilt or replaced between two runs, so they cannot be compared; run the command again",
        module.path().empty() ? shell_line(command) : module.path()));
  }
}

}  // namespace sametick::harness
