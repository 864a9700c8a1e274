// Puts a World under the harness:
//
//   void set_up(sametick::World& world, sametick::Setup& setup) { ... }
//   const sametick::Registration kPong("pong", "two paddles and a ball", set_up);
//
// The function adds the systems and makes tick 0. It is called once for each run, on a new World that has the
// scenario's seed and tick rate. The world must know every type by the time it returns: see World::declare.
#pragma once

#include <sametick/sametick.h>

#include <cstdint>
#include <memory>
#include <sametick/ecs.hpp>
#include <sametick/engine.hpp>
#include <type_traits>
#include <utility>

namespace sametick {
namespace detail {
class Adapter;
class WorldSchema;
}  // namespace detail

// Declares what a scenario can give to the simulation. It is valid only while the set-up function runs. A
// mistake in any call fails the run. A scenario can also use the world's prefabs and declared commands.
class Setup {
 public:
  // Declares a parameter, and returns the scenario's value or else `fallback`, as a bool, std::int64_t,
  // double or const char*.
  template <class T>
  [[nodiscard]] auto param(const char* name, T fallback) const {
    return run_.param(name, fallback);
  }
  // Likewise for a whole or a real number, which is returned as a T. A value outside min to max fails the
  // run, and throws WorldError so that set-up stops.
  template <class T>
  [[nodiscard]] T param(const char* name, T fallback, std::type_identity_t<T> min,
                        std::type_identity_t<T> max) const {
    const auto value = param(name, fallback);
    if constexpr (std::is_floating_point_v<T>) {
      if (static_cast<T>(value) >= min && static_cast<T>(value) <= max) return static_cast<T>(value);
    } else {
      if (std::cmp_greater_equal(value, min) && std::cmp_less_equal(value, max)) return static_cast<T>(value);
    }
    refuse(name, static_cast<double>(value), static_cast<double>(min), static_cast<double>(max));
  }

  // Declares an input that is on or off. Systems read it with Input::down.
  void button(const char* name) const;
  // Declares an input that is a real number. Random and mispredicted input is drawn from min to max, which
  // must be finite and in order.
  void axis(const char* name, double min = -1, double max = 1) const;
  // Declares an input that is a whole number. Random and mispredicted input is drawn from min to max, which
  // must be in order.
  void choice(const char* name, int min, int max) const;
  // Sets the number of players, from 1 to 4,096. The default is 1.
  void players(std::uint32_t count) const;

 private:
  friend class detail::Adapter;
  Setup(sametick_run* run, detail::Adapter& adapter) : run_(run), adapter_(&adapter) {}
  [[noreturn]] void refuse(const char* name, double value, double min, double max) const;

  engine::Run run_;
  detail::Adapter* adapter_;
};

class Registration {
 public:
  using Function = void (*)(World& world, Setup& setup);

  // Registers a simulation, and must run before sametick_main. `summary` is one line for `list`, or null. If
  // the name is empty or taken, every run of the program fails with that error.
  Registration(const char* name, const char* summary, Function set_up) {
    add(name, summary, SAMETICK_BUILD, set_up);
  }

 private:
  static void add(const char* name, const char* summary, const char* build, Function set_up);
};

// Shows a world that runs in the game's own loop to the flight recorder, with the digests that the harness
// would get. It uses up the world's write stamps, so a world has one view, which shows it to one recorder.
// World::frame may run several ticks with no place to show each, so drive the world with World::tick, and
// show it after every one. That runs no per-frame group: give input through World::latch, and draw with
// World::present, whose systems then see no delta and no fraction in their Time.
class WorldView {
 public:
  // Starts the world, and declares its types in the schema, so make it before the recorder's first tick. The
  // world must outlive the view. Throws WorldError if the world cannot start.
  WorldView(World& world, sametick_schema* schema);
  WorldView(const WorldView&) = delete;
  WorldView& operator=(const WorldView&) = delete;
  ~WorldView();

  // Shows all of the world's state. Call it between the world's ticks, with the state from
  // sametick_recorder_begin. Throws WorldError if the world now holds a type that it did not know at first.
  void show(sametick_state* state);

  // Records the players' commands that the world's last tick was given, so that `replay` can give them again.
  // Call it beside `show`. Throws WorldError unless the recorder has a tick open, and has declared each of
  // those players.
  void record_commands(sametick_recorder* recorder) const;

 private:
  std::unique_ptr<detail::WorldSchema> schema_;
};

}  // namespace sametick
