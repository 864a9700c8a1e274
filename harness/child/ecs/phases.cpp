#include "phases.hpp"

namespace sametick::detail {
namespace {

std::string with_commas(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : ",") + name;
  return text;
}

const char* unless_empty(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

}  // namespace

void Phases::declare(sametick_run* run, World& world, const Schedule& schedule) {
  run_ = run;
  world_ = &world;
  declare_members(schedule, {});
}

void Phases::declare_members(const Schedule& schedule, const ScheduleEntry& group) {
  const char* group_name = unless_empty(group.name);
  std::vector<std::string> members;
  const auto add_playback = [&](Activity when, const std::string& name) {
    add(group, when,
        {.name = name.c_str(),
         .after = unless_empty(with_commas(members)),
         .group = group_name,
         .flags = SAMETICK_PHASE_PLAYBACK});
    members.push_back(name);
  };

  if (group.plays_at_begin) add_playback(Activity::PlaybackAtBegin, group.name + "/begin");
  for (const ScheduleEntry& entry : schedule.entries) {
    if (entry.parent != group.name) continue;
    const bool follows_playback = group.plays_at_begin && entry.after.empty();
    const std::string after = follows_playback ? members.front() : with_commas(entry.after);
    const std::string reads = with_commas(entry.reads);
    const std::string writes = with_commas(entry.writes);
    add(entry, Activity::System,
        {.name = entry.name.c_str(),
         .reads = entry.exclusive || entry.reads_world ? nullptr : reads.c_str(),
         .writes = entry.exclusive ? nullptr : writes.c_str(),
         .after = unless_empty(after),
         .group = group_name,
         .rate = unless_empty(entry.rate),
         .batch = entry.batch,
         .flags = entry.group ? std::uint32_t{SAMETICK_PHASE_GROUP} : 0});
    members.push_back(entry.name);
    if (entry.group) declare_members(schedule, entry);
  }
  if (group.plays_at_end) add_playback(Activity::PlaybackAtEnd, group.name + "/end");
}

void Phases::add(const ScheduleEntry& entry, Activity activity, sametick_phase_info info) {
  info.struct_size = sizeof info;
  if (entry.per_frame) info.flags |= SAMETICK_PHASE_PER_FRAME;
  if (entry.presentation) info.flags |= SAMETICK_PHASE_PRESENTATION;
  const sametick_phase phase = sametick_declare_phase(run_, &info);
  if (phase < 0) throw WorldError(sametick_last_error());
  const std::uint32_t node = Inspector::node_id(*world_, entry.name);
  if (by_node_.size() <= node) by_node_.resize(node + 1);
  by_node_[node][static_cast<std::size_t>(activity)] = phase;
  node_of_phase_.push_back(activity == Activity::System ? std::optional(node) : std::nullopt);
}

std::vector<std::uint32_t> Phases::nodes_in(std::span<const sametick_phase> order) const {
  std::vector<std::uint32_t> nodes;
  for (const sametick_phase phase : order) {
    if (const std::optional<std::uint32_t> node = node_of_phase_.at(phase)) nodes.push_back(*node);
  }
  return nodes;
}

}  // namespace sametick::detail
