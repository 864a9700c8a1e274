#pragma once

#include "node.hpp"

namespace sametick::detail {

// The prefabs of a world. They refer to no table, so a copy serves a clone.
class Prefabs {
 public:
  struct Part {
    const Type* type;
    Bytes items;
  };
  struct Child {
    std::size_t prefab;
    std::vector<Part> overrides;
  };
  struct Prefab {
    std::string name;
    std::vector<Part> parts;
    std::vector<Child> children{};
  };

  explicit Prefabs(Storage& storage) : storage_(storage) {}
  void copy_from(const Prefabs& original) { prefabs_ = original.prefabs_; }

  // Returns its index.
  std::size_t add(std::string name, Values components);
  void add_child(std::size_t parent, std::string_view child, Values overrides);

  // Fails if there is none.
  [[nodiscard]] std::size_t index_of(std::string_view name) const;
  [[nodiscard]] const Prefab& operator[](std::size_t index) const { return prefabs_[index]; }
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  [[nodiscard]] std::vector<Part> copies_of(Values values) const;
  [[nodiscard]] bool contains(std::size_t outer, std::size_t inner) const;

  Storage& storage_;
  std::vector<Prefab> prefabs_;
};

}  // namespace sametick::detail
