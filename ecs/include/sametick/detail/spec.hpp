// What the user has said about a system or a group. The scheduler works out the rest.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sametick/detail/body.hpp"
#include "sametick/ecs/schedule.hpp"

namespace sametick::detail {

enum class Moment : std::uint8_t { Init, Start, Stop, Shutdown };

// A hook is found by its name, so that a wrong signature is a compile error, though a field may have that
// name too. Overloads and templates have no address, so they are found by a call.
template <class Member>
concept Method = std::is_member_function_pointer_v<Member>;
template <class F>
concept HasInit = Method<decltype(&F::init)> || requires(F& object, World& world) { object.init(world); };
template <class F>
concept HasStart = Method<decltype(&F::start)> || requires(F& object, World& world) { object.start(world); };
template <class F>
concept HasStop = Method<decltype(&F::stop)> || requires(F& object, World& world) { object.stop(world); };
template <class F>
concept HasShutdown =
    Method<decltype(&F::shutdown)> || requires(F& object, World& world) { object.shutdown(world); };

struct Waiver {
  Lint kind;
  std::string other;  // Empty for any.
};

struct Spec {
  // Is given the system's object, so that a clone's hooks act on the clone's object.
  using Hook = std::function<void(World&, void* object)>;
  [[nodiscard]] Hook& hook(Moment moment) { return hooks[static_cast<std::size_t>(moment)]; }

  std::string name;
  bool group = false;
  std::string parent{FixedStep};
  bool first = false;
  bool last = false;
  int priority = 128;
  std::vector<std::string> before{};
  std::vector<std::string> after{};
  std::vector<std::string> init_after{};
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
