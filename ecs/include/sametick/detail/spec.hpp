// What the user has said about a system or a group. The scheduler works out the rest.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sametick/detail/body.hpp"
#include "sametick/ecs/schedule.hpp"

namespace sametick::detail {

enum class Moment : std::uint8_t { Create, Start, Stop, Destroy };

struct Waiver {
  Lint kind;
  std::string other;  // Empty for any.
};

struct Spec {
  // Is given the system's object, so that a clone's hooks act on the clone's object.
  using Hook = std::function<void(World&, void* object)>;

  std::string name;
  bool group = false;
  std::string parent{FixedStep};
  bool first = false;
  bool last = false;
  int priority = 128;
  std::vector<std::string> before{};
  std::vector<std::string> after{};
  std::vector<std::string> create_after{};
  std::vector<Waiver> waivers{};
  std::array<Hook, 4> hooks{};
  bool while_paused = false;

  Pacing rate{};
  bool chained = false;
  bool drop_cycles = false;

  Body body{};
  std::vector<Body> conditions{};
  Declaration declaration{};
  bool parallel = false;
  std::optional<Entity> only{};
  std::string playback_group{};
  bool playback_at_begin = false;
};

// Gives a spec to change, and has the schedule resolved again before it next runs.
Spec& edit_spec(Storage& storage, std::uint32_t node);
void set_rate(Storage& storage, std::uint32_t node, Pacing rate);

}  // namespace sametick::detail
