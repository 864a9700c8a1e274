#pragma once

#include <initializer_list>

#include "sametick/detail/storage.hpp"

namespace sametick {
namespace detail {

// A component's value, or a Buffer's elements, that somebody else owns.
struct Value {
  const Type* type;
  const void* items;
  std::size_t count;
};
using Values = std::initializer_list<Value>;

template <class T>
Value value_of(const T& component) {
  if constexpr (BufferTraits<T>::value) {
    return {&type_of<T>(), component.data(), component.size()};
  } else {
    return {&type_of<T>(), &component, 1};
  }
}

void add_prefab_child(Storage& storage, std::size_t prefab, std::string_view child, Values overrides);
Entity spawn_prefab(Storage& storage, std::string_view name, Values overrides);
Entity record_prefab(Storage& storage, std::string_view name, Values overrides);

}  // namespace detail

// From World::prefab.
class PrefabBuilder {
 public:
  PrefabBuilder(detail::Storage& storage, std::size_t prefab) : storage_(&storage), prefab_(prefab) {}

  // Gives each entity of this prefab a child, which is spawned from another prefab with these overrides, and
  // gets a Parent from <sametick/hierarchy.hpp>. Throws WorldError if that prefab is not defined yet, if it
  // contains this one, and when called from a system.
  template <class... Ts>
  PrefabBuilder child(std::string_view prefab, const Ts&... overrides) const {
    detail::add_prefab_child(*storage_, prefab_, prefab, {detail::value_of(overrides)...});
    return *this;
  }

 private:
  detail::Storage* storage_;
  std::size_t prefab_;
};

}  // namespace sametick
