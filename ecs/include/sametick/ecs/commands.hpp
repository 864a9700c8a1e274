#pragma once

#include "sametick/ecs/prefab.hpp"

namespace sametick {
namespace detail {

enum class Op : std::uint32_t { Spawn, Destroy, Add, Append, Remove, Enable, Disable, Event, DestroyFamily };

// These write to the buffer of the system or job that is running on this thread.
Entity record_spawn(Storage& storage, std::uint64_t set_key);
void record(Storage& storage, Op op, Entity entity, const Type* type, const void* values = nullptr,
            std::size_t count = 0);
void record_event(Storage& storage, const Type& type, const void* event, std::uint64_t sort_key);
void set_sort_key(Storage& storage, std::uint64_t key);

}  // namespace detail

// Queues structural changes until the end of the built-in group that the system is in, or where the system
// says. They play ordered by system, then by sort key, then as they were queued, whatever threads did.
// Parallel jobs may use it. A command for an entity that is destroyed before it plays is dropped. Each
// function throws WorldError outside a system that has declared Commands, and all but the two that destroy
// throw on a handle that is stale already.
class Commands {
 public:
  explicit Commands(detail::Storage& storage) : storage_(&storage) {}

  // Queues a new entity, and returns a placeholder for it, which this system's commands can use. When they
  // play, it becomes the real entity wherever it is in the state: in components, singletons, grids and
  // events. Any other use throws, as does a copy that was kept outside the state.
  template <class... Ts>
  Entity spawn(const Ts&... components) const {
    const Entity entity = detail::record_spawn(*storage_, detail::kSetKey<Ts...>);
    (add(entity, components), ...);
    return entity;
  }

  // Likewise from a prefab, as World::spawn_prefab does.
  template <class... Ts>
  Entity spawn_prefab(std::string_view name, const Ts&... overrides) const {
    return detail::record_prefab(*storage_, name, {detail::value_of(overrides)...});
  }

  // Queues the entity's destruction. It is no error if the entity is gone already.
  void destroy(Entity entity) const { detail::record(*storage_, detail::Op::Destroy, entity, nullptr); }

  // Likewise for it and each entity whose Parent leads to it. This plays after the system's other commands.
  void destroy_with_children(Entity entity) const {
    detail::record(*storage_, detail::Op::DestroyFamily, entity, nullptr);
  }

  // Queues a copy of the component for the entity. It replaces one that the entity has.
  template <class T>
  void add(Entity entity, const T& component) const {
    const detail::Value value = detail::value_of(component);
    detail::record(*storage_, detail::Op::Add, entity, value.type, value.items, value.count);
  }

  // Queues an element for the end of the entity's Buffer<T>, which is added if need be.
  template <class T>
  void append(Entity entity, const T& element) const {
    detail::record(*storage_, detail::Op::Append, entity, &detail::type_of<Buffer<T>>(), &element, 1);
  }

  // Queues the removal of the entity's T. It does nothing if the entity has none by then.
  template <class T>
  void remove(Entity entity) const {
    detail::record(*storage_, detail::Op::Remove, entity, &detail::type_of<T>());
  }

  // Queues enabling or disabling the entity's T. It does nothing if the entity has none by then.
  template <class T>
  void set_enabled(Entity entity, bool enabled) const {
    detail::record(*storage_, enabled ? detail::Op::Enable : detail::Op::Disable, entity,
                   &detail::type_of<T>());
  }

  // Sets the sort key of the commands that follow in this system or job. It starts at 0, and lower keys play
  // first.
  void sort_key(std::uint64_t key) const { detail::set_sort_key(*storage_, key); }

 private:
  detail::Storage* storage_;
};

}  // namespace sametick
