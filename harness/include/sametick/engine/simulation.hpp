// Registers a class as a simulation, with its members as the hooks.
#pragma once

#include <sametick/sametick.h>

#include <cstdint>
#include <exception>
#include <sametick/engine/run.hpp>
#include <sametick/engine/saves.hpp>
#include <span>

namespace sametick::engine {

namespace detail {

template <class Body>
void guard(sametick_run* run, Body body) noexcept {
  try {
    body();
  } catch (const std::exception& error) {
    sametick_fail(run, error.what());
  } catch (...) {
    sametick_fail(run, "a hook threw something that is not a std::exception");
  }
}

// A hook is found by its name, so that a wrong signature is a compile error and not a skipped check.
// Overloads and templates have no address, so they are found by a call.
template <class E>
concept HasTick = requires { &E::tick; } || requires(E& engine, Run run) { engine.tick(run); };
template <class E>
concept HasFrame = requires { &E::frame; } ||
                   requires(E& engine, Run run, std::int64_t elapsed) { engine.frame(run, elapsed); };
template <class E>
concept HasLoop = requires(E& engine, Run run) { engine.loop(run); };
template <class E>
concept HasTeardown = requires { &E::teardown; } || requires(E& engine) { engine.teardown(); };
template <class E>
concept HasPresent = requires { &E::present; } ||
                     requires(E& engine, Run run, std::uint32_t player) { engine.present(run, player); };
template <class E>
concept HasEdit =
    requires { &E::edit; } || requires(E& engine, Run run, sametick_edit& edit) { engine.edit(run, edit); };
template <class E>
concept HasSave = requires { &E::save; } || requires(E& engine, Writer out) { engine.save(Writer(out)); };
template <class E>
concept HasLoad = requires { &E::load; } || requires(E& engine, Reader in) { engine.load(Reader(in)); };
template <class E>
concept HasSetWorkers = requires { &E::set_workers; } ||
                        requires(E& engine, std::uint32_t workers) { engine.set_workers(workers); };
template <class E>
concept HasReorder = requires { &E::reorder; } ||
                     requires(E& engine, std::span<const sametick_phase> order) { engine.reorder(order); };

}  // namespace detail

// Registers an engine: const Simulation<Pong> kPong("pong", "two paddles and a ball");
template <class Engine>
class Simulation {
  static_assert(detail::HasTick<Engine> || detail::HasFrame<Engine> || detail::HasLoop<Engine>,
                "an engine needs tick, frame or loop");
  static_assert(detail::HasSave<Engine> == detail::HasLoad<Engine>, "save and load come together");

 public:
  // Must run before sametick_main. If the name is empty or taken, every run of the program fails with that
  // error.
  explicit Simulation(const char* name, const char* summary = nullptr) {
    sametick_simulation hooks{};
    hooks.struct_size = sizeof hooks;
    hooks.name = name;
    hooks.summary = summary;
    hooks.build = SAMETICK_BUILD;
    add_required(hooks);
    add_optional(hooks);
    sametick_register(&hooks);
  }

 private:
  struct Instance {
    Run run;
    Engine engine;
  };

  template <class Hook>
  static void call(void* self, Hook hook) noexcept {
    auto& instance = *static_cast<Instance*>(self);
    detail::guard(instance.run.get(), [&] { hook(instance.engine); });
  }

  static void add_required(sametick_simulation& hooks) {
    hooks.setup = [](sametick_run* run, void* /*context*/) -> void* {
      Instance* instance = nullptr;
      detail::guard(run, [&] { instance = new Instance{Run(run), Engine(Run(run))}; });
      return instance;
    };
    hooks.teardown = [](void* self) { delete static_cast<Instance*>(self); };
    hooks.show = [](sametick_state* state, void* self) {
      call(self, [&](const Engine& engine) { engine.show(State(state)); });
    };
    if constexpr (detail::HasFrame<Engine>) {
      hooks.frame = [](sametick_run* run, void* self, std::int64_t elapsed) {
        call(self, [&](Engine& engine) { engine.frame(Run(run), elapsed); });
      };
    } else if constexpr (detail::HasTick<Engine>) {
      hooks.tick = [](sametick_run* run, void* self) {
        call(self, [&](Engine& engine) { engine.tick(Run(run)); });
      };
    } else {
      add_loop(hooks);
    }
  }

  // A destructor does not say that a loop which was never left can be started again.
  static void add_loop(sametick_simulation& hooks) {
    hooks.loop = [](sametick_run* run, void* self) {
      call(self, [&](Engine& engine) { engine.loop(Run(run)); });
    };
    hooks.teardown = nullptr;
    if constexpr (detail::HasTeardown<Engine>) {
      hooks.teardown = [](void* self) {
        call(self, [](Engine& engine) { engine.teardown(); });
        delete static_cast<Instance*>(self);
      };
    }
  }

  static void add_optional(sametick_simulation& hooks) {
    if constexpr (detail::HasPresent<Engine>) {
      hooks.present = [](sametick_run* run, void* self, std::uint32_t player) {
        call(self, [&](Engine& engine) { engine.present(Run(run), player); });
      };
    }
    if constexpr (detail::HasEdit<Engine>) {
      hooks.edit = [](sametick_run* run, void* self, sametick_edit* edit) {
        call(self, [&](Engine& engine) { engine.edit(Run(run), *edit); });
      };
    }
    if constexpr (detail::HasSave<Engine>) {
      hooks.save = [](sametick_run* run, void* self) {
        call(self, [&](const Engine& engine) { engine.save(Writer(run)); });
      };
      hooks.load = [](sametick_run* /*run*/, void* self, const void* data, std::size_t size) {
        call(self, [&](Engine& engine) { engine.load(Reader(data, size)); });
      };
    }
    if constexpr (detail::HasSetWorkers<Engine>) {
      hooks.set_workers = [](sametick_run* /*run*/, void* self, std::uint32_t workers) {
        call(self, [&](Engine& engine) { engine.set_workers(workers); });
      };
    }
    if constexpr (detail::HasReorder<Engine>) {
      hooks.reorder = [](sametick_run* /*run*/, void* self, const sametick_phase* order, std::size_t count) {
        call(self, [&](Engine& engine) { engine.reorder(std::span(order, count)); });
      };
    }
  }
};

}  // namespace sametick::engine
