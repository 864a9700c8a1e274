// A world's schedule as phases: one for each system and group, and one for each place where commands play.
#pragma once

#include <sametick/sametick.h>

#include <array>
#include <optional>
#include <sametick/detail/inspector.hpp>
#include <vector>

namespace sametick::detail {

class Phases {
 public:
  void declare(sametick_run* run, World& world, const Schedule& schedule);

  // None for a system that was added after set-up.
  [[nodiscard]] std::optional<sametick_phase> find(std::uint32_t node, Activity activity) const {
    return node < by_node_.size() ? by_node_[node][static_cast<std::size_t>(activity)] : std::nullopt;
  }
  [[nodiscard]] std::vector<std::uint32_t> nodes_in(std::span<const sametick_phase> order) const;

 private:
  void declare_members(const Schedule& schedule, const ScheduleEntry& group);
  void add(const ScheduleEntry& entry, Activity activity, sametick_phase_info info);

  sametick_run* run_ = nullptr;
  World* world_ = nullptr;
  std::vector<std::array<std::optional<sametick_phase>, 3>> by_node_;
  std::vector<std::optional<std::uint32_t>> node_of_phase_;  // None for a playback, which never moves.
};

}  // namespace sametick::detail
