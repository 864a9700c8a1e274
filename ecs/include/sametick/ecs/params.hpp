// What a system can ask for, besides components, Query, Commands, Time, Random and the World.
// In each, `const T` asks to read, and `T` to write. All are handles that last until the system returns.
#pragma once

#include <span>
#include <string_view>

#include "sametick/ecs/commands.hpp"
#include "sametick/ecs/component.hpp"

namespace sametick {
namespace detail {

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

// The world's one T. It is an error if there is none.
template <class T>
struct Single : detail::Pointer<T> {
  using detail::Pointer<T>::Pointer;
};

// A T that belongs to this system. Unlike the system's own members and captures, it is saved and digested.
template <class T>
struct State : detail::Pointer<T> {
  using detail::Pointer<T>::Pointer;
};

// A subsystem given to World::provide.
template <class T>
struct Service : detail::Pointer<T> {
  using detail::Pointer<T>::Pointer;
};

// The T of any entity, enabled or not.
template <class T>
class Lookup {
 public:
  explicit Lookup(detail::Storage& storage)
      : storage_(&storage), table_(&storage.table(detail::type_of<T>())) {}

  [[nodiscard]] T& get(Entity entity) const { return storage_->get<T>(*table_, entity); }
  [[nodiscard]] T* find(Entity entity) const { return storage_->find<T>(*table_, entity); }
  // Whether the entity is alive and has a T: the way to test a handle that may be stale.
  [[nodiscard]] bool contains(Entity entity) const { return storage_->holds(*table_, entity); }

 private:
  detail::Storage* storage_;
  detail::Table* table_;
};

// Enables and disables T at once. That is not a structural change, so a parallel job may do it to its own
// entity.
template <class T>
class Toggle {
 public:
  explicit Toggle(detail::Storage& storage)
      : storage_(&storage), table_(&storage.table(detail::type_of<T>())) {}

  void set_enabled(Entity entity, bool enabled) const { storage_->set_enabled(*table_, entity, enabled); }
  [[nodiscard]] bool enabled(Entity entity) const { return storage_->is_enabled(*table_, entity); }

 private:
  detail::Storage* storage_;
  detail::Table* table_;
};

// Events arrive in the order (sending system, sort key, sequence). Safe to use from parallel jobs.
template <class E>
class EventWriter {
 public:
  explicit EventWriter(detail::Storage& storage) : storage_(&storage) {}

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

// Player input, as latched when the tick began.
class Input {
 public:
  explicit Input(const detail::Scheduler& scheduler) : scheduler_(&scheduler) {}

  [[nodiscard]] double value(std::string_view name, std::uint32_t player = 0) const;
  [[nodiscard]] float axis(std::string_view name, std::uint32_t player = 0) const {
    return static_cast<float>(value(name, player));
  }
  [[nodiscard]] bool down(std::string_view name, std::uint32_t player = 0) const {
    return value(name, player) != 0;
  }

 private:
  const detail::Scheduler* scheduler_;
};

// Where input waits for the next tick. For per-frame systems, and for code outside the world.
// What waits here is not state, so a restore leaves it alone.
class InputLatch {
 public:
  explicit InputLatch(detail::Scheduler& scheduler) : scheduler_(&scheduler) {}

  // Every tick sees this value until it is set again.
  void hold(std::string_view name, double value, std::uint32_t player = 0) const;
  // Exactly one tick sees this value, however many ticks this frame has.
  void press(std::string_view name, double value = 1, std::uint32_t player = 0) const;

 private:
  detail::Scheduler* scheduler_;
};

// The local singleton that says whose view is being presented.
struct Viewer {
  std::uint32_t player = 0;
};
SAMETICK_LOCAL_COMPONENT(Viewer, player);

}  // namespace sametick
