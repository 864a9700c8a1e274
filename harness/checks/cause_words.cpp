#include "checks/cause_words.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "compare/blame.hpp"
#include "protocol/description.hpp"

namespace sametick::harness {

void blame_frame_writers(const Description& description, const Variation& variation, Finding& finding) {
  const bool presents = variation.presented_player > 0;
  if (!finding.divergence || (!presents && variation.frame_rate == 0)) return;
  const auto is_varied = [&](const Phase& phase) {
    return !phase.is_group && phase.presentation == presents && (presents || phase.per_frame);
  };
  const char* when = presents ? "in presentation" : "once a frame";
  for (const Phase& guilty : description.phases) {
    if (guilty.name != finding.divergence->system || guilty.is_hook) continue;
    if (is_varied(guilty)) {
      finding.cause = fmt::format("{} writes synced state, but runs {}", guilty.name, when);
      return;
    }
    std::vector<std::string> paths;
    for (const Phase& other : description.phases) {
      if (!is_varied(other) || !other.writes || !guilty.reads) continue;
      const std::vector<std::string> shared = shared_access(other.writes, guilty.reads);
      if (shared.empty()) continue;
      paths.push_back(
          fmt::format("{} reads {}, which {} writes {}", guilty.name, in_words(shared), other.name, when));
    }
    if (paths.size() == 1) finding.cause = paths.front();
    if (paths.size() > 1) finding.notes.insert(finding.notes.end(), paths.begin(), paths.end());
  }
}

void name_dependence(std::string_view dependence, Finding& finding) {
  const Divergence& divergence = *finding.divergence;
  if (divergence.hook == "load") {
    finding.cause = "the load did not bring back the state that was saved";
  } else if (divergence.hook == "present" || divergence.hook == "save") {
    finding.cause = fmt::format("the {} hook changes synced state", divergence.hook);
  } else if (divergence.hook == "frame") {
    finding.cause = "the frame hook changes synced state outside the fixed step";
  } else {
    const char* whole = divergence.tick == 0 ? "set-up" : "the simulation";
    finding.cause =
        fmt::format("{} depends on {}", divergence.system.empty() ? whole : divergence.system, dependence);
  }
}

}  // namespace sametick::harness
