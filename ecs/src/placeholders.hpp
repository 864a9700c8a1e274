#pragma once

#include <utility>

#include "sametick/detail/storage.hpp"

namespace sametick::detail {

// The entities that one system's commands have spawned, by their placeholders.
class Placeholders {
 public:
  void clear() { spawned_.clear(); }
  void add(Entity placeholder, Entity real) { spawned_.emplace_back(placeholder, real); }
  // Call it after the last `add`.
  void sort();

  // If the entity is one of these placeholders, makes it the real one and returns true.
  bool replace(Entity& entity) const;
  // Does that wherever a system could have stored one.
  void replace_in_state(Storage& storage);

 private:
  void replace_in_column(Column& column);

  std::vector<std::pair<Entity, Entity>> spawned_;
  std::vector<std::size_t> offsets_;  // Scratch space: where one value has entities.
};

}  // namespace sametick::detail
