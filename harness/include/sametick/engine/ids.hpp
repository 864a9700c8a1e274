// Stable ids for objects that refer to each other by pointer.
#pragma once

#include <sametick/sametick.h>

#include <cstdint>
#include <memory>
#include <sametick/engine/saves.hpp>
#include <sametick/engine/values.hpp>
#include <stdexcept>

namespace sametick::engine {

// An object keeps its id for life, so removing one moves no other. Give each object as the same class every
// time: a base class may have another address.
class Ids {
 public:
  [[nodiscard]] sametick_ids* get() const { return ids_.get(); }

  // Call these two as the simulation makes and destroys an object, and never from `show`.
  Id add(const void* object) { return Id{sametick_ids_add(get(), object)}; }
  void remove(const void* object) { sametick_ids_remove(get(), object); }

  // Returns the id under which to show an object, or a pointer to it. Reports show that of nullptr as null,
  // and that of an object which was removed or never added as dangling.
  [[nodiscard]] Id of(const void* object) const { return Id{sametick_ids_of(get(), object)}; }
  // Returns the object that has this id, or nullptr.
  template <class T>
  [[nodiscard]] T* object(Id id) const {
    return static_cast<T*>(sametick_ids_object(get(), static_cast<std::uint64_t>(id)));
  }

  // Saves the ids of these objects, and the next id. `objects` is a container of objects or of pointers to
  // them.
  template <class Objects>
  void save(const Writer& out, const Objects& objects) const {
    out.write(sametick_ids_next(get()));
    for (const auto& each : objects) out.write(of(address_of(each)));
  }
  // Forgets all objects, and gives the saved ids to these, which must be as many and in the same order.
  // Throws std::runtime_error if the save is too short, or if an object had no id when it was saved.
  template <class Objects>
  void load(Reader& in, const Objects& objects) {
    std::uint64_t id = 0;
    in.read(id);
    sametick_ids_reset(get(), id);
    for (const auto& each : objects) {
      in.read(id);
      if (address_of(each) != nullptr && sametick_ids_restore(get(), address_of(each), id) != SAMETICK_OK)
        throw std::runtime_error(sametick_last_error());
    }
  }

 private:
  template <class T>
  static const void* address_of(const T& each) {
    if constexpr (std::is_pointer_v<T> || requires { each.get() == each.operator->(); }) {
      return std::to_address(each);
    } else {
      return std::addressof(each);
    }
  }

  std::unique_ptr<sametick_ids, void (*)(sametick_ids*)> ids_{sametick_ids_open(), sametick_ids_close};
};

}  // namespace sametick::engine
