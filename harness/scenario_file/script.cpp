#include "scenario_file/script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "scenario_file/toml_reader.hpp"

#include "base/error.hpp"

namespace sametick::harness {

const char* edit_name(EditKind kind) {
  constexpr std::array kNames{"spawn", "set", "destroy", "enable", "disable", "pause", "resume"};
  return kNames.at(static_cast<std::size_t>(kind) - 1);
}

LabelBook::LabelBook(const Scenario& scenario) : scenario_(scenario) {
  for (std::size_t i = 0; i < scenario.edits.size(); ++i) {
    const Edit& edit = scenario.edits[i];
    const auto* label = std::get_if<std::string>(&edit.target);
    if (edit.kind != EditKind::kSpawn || label == nullptr) continue;
    auto& spawns = spawns_[*label];
    spawns.emplace(i, edit.count + (spawns.empty() ? 0 : spawns.rbegin()->second));
  }
}

std::uint64_t LabelBook::require(const std::string& label, std::size_t edits, Line line) const {
  SAMETICK_ASSERT(edits <= scenario_.edits.size());
  const auto found = spawns_.find(label);
  if (found == spawns_.end()) {
    std::vector<std::string> labels;
    labels.reserve(spawns_.size());
    for (const auto& known : spawns_) labels.push_back(known.first);
    refuse_line(scenario_.path, line,
                fmt::format("no [[spawn]] has the label `{}`{}", label, suggest_name(label, labels)));
  }
  const auto later = found->second.lower_bound(edits);
  if (later == found->second.begin()) {
    refuse_line(scenario_.path, line,
                fmt::format("`{}` is used before it is spawned, at tick {}", label,
                            scenario_.edits[later->first].tick));
  }
  return std::prev(later)->second;
}

std::size_t LabelBook::edits_up_to(Tick tick) const {
  const auto& edits = scenario_.edits;
  const auto is_done = [&](const Edit& edit) { return edit.tick <= tick; };
  return static_cast<std::size_t>(std::partition_point(edits.begin(), edits.end(), is_done) - edits.begin());
}

void LabelBook::check_targets() const {
  for (std::size_t i = 0; i < scenario_.edits.size(); ++i) {
    const Edit& edit = scenario_.edits[i];
    const auto* label = std::get_if<std::string>(&edit.target);
    if (label != nullptr && edit.kind != EditKind::kSpawn) require(*label, i, edit.line);
  }
  for (const Expectation& expectation : scenario_.expectations) {
    const auto* label = std::get_if<std::string>(&expectation.target);
    if (label != nullptr) require(*label, edits_up_to(expectation.tick), expectation.line);
  }
}

}  // namespace sametick::harness
