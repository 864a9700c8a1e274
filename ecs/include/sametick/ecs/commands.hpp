#pragma once

#include "sametick/detail/storage.hpp"

namespace sametick {
namespace detail {

enum class Op : std::uint32_t { Spawn, Destroy, Add, Append, Remove, Enable, Disable, Event };

// These write to the buffer of the system or job that is running on this thread.
Entity record_spawn(Storage& storage, std::uint64_t set_key);
void record(Storage& storage, Op op, Entity entity, const Type* type, const void* values = nullptr,
            std::size_t count = 0);
void record_event(Storage& storage, const Type& type, const void* event, std::uint64_t sort_key);
void set_sort_key(Storage& storage, std::uint64_t key);

}  // namespace detail

// Structural changes, queued until the end of the built-in group that the system is in, or where the system
// says. They play in the order (system, sort key, sequence), whatever threads did. Safe to use from parallel
// jobs. A command for an entity that is destroyed before it plays is dropped.
class Commands {
 public:
  explicit Commands(detail::Storage& storage) : storage_(&storage) {}

  // Gives a placeholder. In this system's commands, inside components too, it becomes the real entity.
  template <class... Ts>
  Entity spawn(const Ts&... components) const {
    const Entity entity = detail::record_spawn(*storage_, detail::kSetKey<Ts...>);
    (add(entity, components), ...);
    return entity;
  }

  // Destroying what is already destroyed is no error.
  void destroy(Entity entity) const { detail::record(*storage_, detail::Op::Destroy, entity, nullptr); }

  // Replaces the component if the entity has it.
  template <class T>
  void add(Entity entity, const T& component) const {
    if constexpr (detail::BufferTraits<T>::value) {
      detail::record(*storage_, detail::Op::Add, entity, &detail::type_of<T>(), component.data(),
                     component.size());
    } else {
      detail::record(*storage_, detail::Op::Add, entity, &detail::type_of<T>(), &component, 1);
    }
  }

  // Appends to the entity's Buffer<T>, which is added if need be.
  template <class T>
  void append(Entity entity, const T& element) const {
    detail::record(*storage_, detail::Op::Append, entity, &detail::type_of<Buffer<T>>(), &element, 1);
  }

  template <class T>
  void remove(Entity entity) const {
    detail::record(*storage_, detail::Op::Remove, entity, &detail::type_of<T>());
  }

  template <class T>
  void set_enabled(Entity entity, bool enabled) const {
    detail::record(*storage_, enabled ? detail::Op::Enable : detail::Op::Disable, entity,
                   &detail::type_of<T>());
  }

  // For the commands that follow in this system or job. It starts at 0.
  void sort_key(std::uint64_t key) const { detail::set_sort_key(*storage_, key); }

 private:
  detail::Storage* storage_;
};

}  // namespace sametick
