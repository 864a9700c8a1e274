#include "checks/frame_writers.hpp"

#include "compare/blame.hpp"

namespace sametick::harness {

void blame_frame_writers(const Description& description, const Variation& variation, Finding& finding) {
  const bool presents = variation.presented_player > 0;
  if (!finding.divergence || (!presents && variation.frame_rate == 0)) return;
  const auto is_varied = [&](const Phase& phase) {
    return !phase.is_group && phase.presentation == presents && (presents || phase.per_frame);
  };
  Diagnosis& diagnosis = finding.diagnosis;
  for (const Phase& guilty : description.phases) {
    if (guilty.name != finding.divergence->system || guilty.is_hook) continue;
    if (is_varied(guilty)) {
      diagnosis.cause = {Cause::Kind::kFrameSystemWrites, {guilty.name}};
      return;
    }
    std::vector<Note> routes;
    for (const Phase& writer : description.phases) {
      if (!is_varied(writer) || !writer.writes || !guilty.reads) continue;
      std::vector<std::string> names = shared_access(writer.writes, guilty.reads);
      if (names.empty()) continue;
      names.insert(names.begin(), {guilty.name, writer.name});
      routes.push_back({Note::Kind::kReadsFrameSystem, std::move(names)});
    }
    if (routes.size() == 1) diagnosis.cause = {Cause::Kind::kReadsFrameSystem, routes.front().names};
    if (routes.size() > 1) diagnosis.notes.insert(diagnosis.notes.end(), routes.begin(), routes.end());
  }
}

}  // namespace sametick::harness
