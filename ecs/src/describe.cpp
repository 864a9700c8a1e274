#include <algorithm>

#include "access.hpp"
#include "fail.hpp"
#include "lint.hpp"

namespace sametick::detail {
namespace {

std::string frequency_text(Duration step) {
  const std::int64_t hundredths = (Duration::period::den * 100 + step.count() / 2) / step.count();
  std::string text = std::to_string(hundredths / 100);
  if (hundredths % 100 != 0) text += "." + std::to_string(100 + hundredths % 100).substr(1);
  return text + " Hz";
}

std::string rate_text(const Node& group, const Clock& clock) {
  const Pacing& rate = group.spec.rate;
  const Duration step = group.name() == FixedStep ? Duration(clock.step) : rate.step;
  switch (rate.mode) {
    case Pacing::Mode::Fixed:
      if (rate.catch_up.steps_max == 0) return frequency_text(step);
      return concat(
          {frequency_text(step), ", at most ", std::to_string(rate.catch_up.steps_max), " steps at once"});
    case Pacing::Mode::OneStep:
      return "one step of " + frequency_text(step);
    case Pacing::Mode::Variable:
      return "at most " + frequency_text(step);
    case Pacing::Mode::Every:
      return concat({"1 in ", std::to_string(rate.runs), group.parent->per_frame() ? " frames" : " steps"});
    case Pacing::Mode::Custom:
      return "custom rate";
    case Pacing::Mode::WithParent:
      break;
  }
  if (group.name() == Paused) return "each tick while paused";
  return group.built_in ? "each frame" : "";
}

void add_name(std::vector<std::string>& names, const std::string& name) {
  if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
}

void list_access(const Node& node, const Scheduler& scheduler, const Storage& storage, ScheduleEntry& entry) {
  for (const Access& access : node.spec.declaration.accesses) {
    auto& names = changes(access.use) ? entry.writes : entry.reads;
    add_name(names, storage.tables()[access.table]->name);
    if (const Table* state = scheduler.services.state_table(access.table)) add_name(names, state->name);
  }
  for (const Table* state : node.states) add_name(entry.writes, state->name);
  for (const std::string& written : entry.writes) std::erase(entry.reads, written);
}

std::vector<std::string> nearest_predecessors(const Node& node) {
  std::vector<const Node*> nearest;
  for (std::size_t position = node.position; position-- > 0;) {
    const Node& earlier = *node.parent->members[position];
    const auto implies = [&](const Node* between) { return earlier.precedes(*between); };
    if (earlier.precedes(node) && std::none_of(nearest.begin(), nearest.end(), implies))
      nearest.push_back(&earlier);
  }
  std::vector<std::string> names;
  for (std::size_t i = nearest.size(); i-- > 0;) names.push_back(nearest[i]->name());
  return names;
}

void describe_members(const Node& group, const Scheduler& scheduler, const Storage& storage,
                      std::vector<ScheduleEntry>& entries) {
  std::uint32_t batch = 0;
  for (std::size_t i = 0; i < group.order.size(); ++i) {
    const Node& node = *group.order[i];
    if (i == group.batch_ends[batch]) ++batch;
    ScheduleEntry entry{.name = node.name(),
                        .parent = group.name(),
                        .group = node.spec.group,
                        .per_frame = node.per_frame(),
                        .presentation = node.phase == Phase::Presentation,
                        .exclusive = node.exclusive(),
                        .reads_world = node.reads_world(),
                        .plays_at_begin = !node.plays_at_begin.empty(),
                        .plays_at_end = !node.plays_at_end.empty(),
                        .rate = rate_text(node, scheduler.clock.state()),
                        .batch = batch + 1,
                        .after = nearest_predecessors(node)};
    list_access(node, scheduler, storage, entry);
    entries.push_back(std::move(entry));
    describe_members(node, scheduler, storage, entries);
  }
}

}  // namespace

std::vector<ScheduleEntry> describe_tree(const Scheduler& scheduler, const Storage& storage) {
  std::vector<ScheduleEntry> entries;
  describe_members(scheduler.tree.root(), scheduler, storage, entries);
  return entries;
}

}  // namespace sametick::detail
