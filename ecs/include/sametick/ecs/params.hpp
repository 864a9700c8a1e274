// What a system can ask for, besides components, Query, Commands, Time, Random and the World.
// In each, `const T` asks to read, and `T` to write. All are handles that last until the system returns.
#pragma once

#include <span>
#include <string_view>

#include "sametick/ecs/commands.hpp"
#include "sametick/ecs/component.hpp"

namespace sametick {
namespace detail {

void give_command(Scheduler& scheduler, const Type& type, const void* command, std::uint32_t player);

template <class T>
class Pointer {
 public:
  explicit Pointer(T* value) : value_(value) {}
  T& operator*() const { return *value_; }
  T* operator->() const { return value_; }

 private:
  T* value_;
};

}  // namespace detail

// The world's one T. Asking for it throws WorldError if World::set_singleton has not made it.
template <class T>
struct Single : detail::Pointer<T> {
  using detail::Pointer<T>::Pointer;
};

// A T that belongs to this system. Unlike the system's own members and captures, it is saved and digested.
template <class T>
struct State : detail::Pointer<T> {
  using detail::Pointer<T>::Pointer;
};

// A subsystem that was given to World::provide. Asking for it throws WorldError if there is none.
template <class T>
struct Service : detail::Pointer<T> {
  using detail::Pointer<T>::Pointer;
};

// Reaches the T of any entity, enabled or not. Ask for it as a system's parameter.
template <class T>
class Lookup {
 public:
  explicit Lookup(detail::Storage& storage)
      : storage_(&storage), table_(&storage.table(detail::type_of<T>())) {}

  // Returns the entity's T. Throws WorldError if it has none, or the handle is stale.
  [[nodiscard]] T& get(Entity entity) const { return storage_->get<T>(*table_, entity); }
  // Returns null if the entity has no T. Throws WorldError if the handle is stale.
  [[nodiscard]] T* find(Entity entity) const { return storage_->find<T>(*table_, entity); }
  // Whether the entity is alive and has a T. It never throws, so use it to test a handle that may be stale.
  [[nodiscard]] bool contains(Entity entity) const { return storage_->holds(*table_, entity); }

 private:
  detail::Storage* storage_;
  detail::Table* table_;
};

// Enables and disables T immediately. That is not a structural change, so a parallel job may do it to its own
// entity.
template <class T>
class Toggle {
 public:
  explicit Toggle(detail::Storage& storage)
      : storage_(&storage), table_(&storage.table(detail::type_of<T>())) {}

  // Throws WorldError if the entity has no T, or the handle is stale.
  void set_enabled(Entity entity, bool enabled) const { storage_->set_enabled(*table_, entity, enabled); }
  // Whether the entity has a T that is enabled. Throws WorldError if the handle is stale.
  [[nodiscard]] bool enabled(Entity entity) const { return storage_->is_enabled(*table_, entity); }

 private:
  detail::Storage* storage_;
  detail::Table* table_;
};

// Sends events to every system that has an EventReader<E>. Parallel jobs may use it.
template <class E>
class EventWriter {
 public:
  explicit EventWriter(detail::Storage& storage) : storage_(&storage) {}

  // Queues a copy of the event. Events arrive ordered by their sending system, then by sort key, then as they
  // were sent. Throws WorldError outside a system.
  void send(const E& event, std::uint64_t sort_key = 0) const {
    detail::record_event(*storage_, detail::type_of<E, detail::Kind::Event>(), &event, sort_key);
  }

 private:
  detail::Storage* storage_;
};

// The events sent since this system last ran. Each reader sees each event exactly once. A disabled one
// is sent none, and a per-frame one that has not run for 1,024 ticks keeps only the latest 65,536 at most.
template <class E>
struct EventReader : std::span<const E> {
  using std::span<const E>::span;
};

// Players' input, as latched when the tick began. Each function throws WorldError if the input was not
// declared, or the player is above 4,095.
class Input {
 public:
  explicit Input(const detail::Scheduler& scheduler) : scheduler_(&scheduler) {}

  // Returns the input's value, or 0 if the player gave none.
  [[nodiscard]] double value(std::string_view name, std::uint32_t player = 0) const;
  // Returns the value as a float.
  [[nodiscard]] float axis(std::string_view name, std::uint32_t player = 0) const {
    return static_cast<float>(value(name, player));
  }
  // Whether the value is other than 0.
  [[nodiscard]] bool down(std::string_view name, std::uint32_t player = 0) const {
    return value(name, player) != 0;
  }

 private:
  const detail::Scheduler* scheduler_;
};

// Where input waits for the next tick. It is for per-frame systems, and for code outside the world. What
// waits here is not state, so a restore leaves it alone. Each function throws WorldError during a tick, in a
// parallel job, if the input was not declared, or if the player is above 4,095.
class InputLatch {
 public:
  explicit InputLatch(detail::Scheduler& scheduler) : scheduler_(&scheduler) {}

  // Gives a value that every tick sees until another is given.
  void hold(std::string_view name, double value, std::uint32_t player = 0) const;
  // Gives a value that exactly one tick sees, however many ticks this frame has. A player's presses of one
  // input take one tick each.
  void press(std::string_view name, double value = 1, std::uint32_t player = 0) const;
  // Gives a command for the next tick, which takes any number of them: see <sametick/player_commands.hpp>. It
  // also throws, and gives nothing, if a field holds what its declaration does not allow.
  template <class T>
  void command(const T& value, std::uint32_t player = 0) const {
    detail::give_command(*scheduler_, detail::type_of<T, detail::Kind::Singleton>(), &value, player);
  }

 private:
  detail::Scheduler* scheduler_;
};

// The local singleton that says whose view is being presented.
struct Viewer {
  std::uint32_t player = 0;
};
SAMETICK_LOCAL_COMPONENT(Viewer, player);

}  // namespace sametick
