#include "explain/suspects.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "compare/blame.hpp"
#include "logs/ignore.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

struct Suspect {
  const Phase* phase = nullptr;
  const Snapshot* before = nullptr;
  std::vector<std::string> changed;  // Of the fields that differ at the end of the tick.
};

const TickRecord* read_on_to(TickSource& trace, Tick tick) {
  const TickRecord* record = trace.next();
  while (record != nullptr && record->tick < tick) record = trace.next();
  return record != nullptr && record->tick == tick && record->state ? record : nullptr;
}

std::vector<std::string> field_names(const StateDiff& diff) {
  std::vector<std::string> names;
  names.reserve(diff.counts.size());
  for (const FieldCount& count : diff.counts)
    names.push_back(FieldDifference{.component = count.component, .field = count.field}.name());
  return names;
}

// The steps that changed a field which differs, or that declare that they may have.
std::vector<Suspect> find_suspects(const TraceHeader& header, const Snapshot& start, const TickRecord& probed,
                                   const Divergence& divergence) {
  const std::vector<std::string> differing = field_names(divergence.state);
  std::vector<Suspect> suspects;
  const Snapshot* before = &start;
  for (const Step& step : probed.steps) {
    Suspect suspect{&header.phases[step.phase], before};
    suspect.changed =
        field_names(diff_states({header.schema, *before}, {header.schema, *step.state}, {.limit = 0}));
    std::erase_if(suspect.changed, [&](const std::string& name) { return !contains(differing, name); });
    before = &*step.state;
    if (!suspect.changed.empty() || !shared_access(suspect.phase->writes, divergence.components).empty())
      suspects.push_back(std::move(suspect));
  }
  return suspects;
}

// The first to change anything that differs, if one of its fields was changed by no later step: its output
// then differed too.
const Suspect* single_out(const std::vector<Suspect>& suspects) {
  if (suspects.size() == 1) return suspects.data();
  const auto first = std::find_if(suspects.begin(), suspects.end(),
                                  [](const Suspect& each) { return !each.changed.empty(); });
  if (first == suspects.end()) return nullptr;
  for (const std::string& field : first->changed) {
    const auto changes_it = [&](const Suspect& later) {
      return later.phase != first->phase && contains(later.changed, field);
    };
    if (std::none_of(first + 1, suspects.end(), changes_it)) return &*first;
  }
  return nullptr;
}

}  // namespace

void name_suspects(const std::string& trace_a, const std::string& trace_b, bool is_a_probed,
                   const std::vector<std::string>& ignore, Finding& finding) {
  Divergence& divergence = *finding.divergence;
  const auto probe = open_trace(is_a_probed ? trace_a : trace_b);
  const auto other = open_trace(is_a_probed ? trace_b : trace_a);
  const TickRecord* earlier = read_on_to(*probe, divergence.tick - 1);
  if (earlier == nullptr) return;
  const Snapshot start = *earlier->state;
  const TickRecord* probed = read_on_to(*probe, divergence.tick);
  const TickRecord* kept = read_on_to(*other, divergence.tick);
  if (probed == nullptr || kept == nullptr) return;

  const std::vector<Suspect> suspects = find_suspects(probe->header(), start, *probed, divergence);
  const Suspect* guilty = single_out(suspects);
  const StateRef own{probe->header().schema, *probed->state};
  const Schema not_ignored = IgnoreFilter(ignore).hide_in(other->header().schema);
  const StateRef others{not_ignored, *kept->state};
  const StateRef before{own.schema, guilty != nullptr ? *guilty->before : start};
  DiffOptions options{.before = &before};
  if (guilty != nullptr)
    options.components_first = guilty->phase->writes.value_or(std::vector<std::string>());
  divergence.state = diff_states(is_a_probed ? own : others, is_a_probed ? others : own, options);

  std::vector<std::string> names;
  for (const Suspect& each : suspects) {
    if (guilty != nullptr && &each >= guilty) break;
    if (!contains(names, each.phase->name)) names.push_back(each.phase->name);
  }
  if (guilty != nullptr) name_phase(*guilty->phase, divergence);
  names.insert(names.begin(), is_a_probed ? finding.name_b : finding.name_a);
  finding.diagnosis.notes.push_back(
      {guilty != nullptr ? Note::Kind::kSystemInferred : Note::Kind::kSystemNotSingledOut, std::move(names)});
}

}  // namespace sametick::harness
