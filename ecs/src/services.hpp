#pragma once

#include "node.hpp"

namespace sametick::detail {

// The objects that were given to World::provide. One that has synced state gets a table for a copy of it.
class Services {
 public:
  explicit Services(Storage& storage) : storage_(storage) {}
  // The storage must already have the same tables as the original's. Fails if a service cannot be copied.
  void copy_from(const Services& original);

  // `table` stands for the service's type. `state` and `state_of` are null if it has no synced state.
  void add(const Table& table, Box object, const Type* state, void* (*state_of)(void*));
  // Fails if there is none.
  [[nodiscard]] void* get(const Table& table) const;
  // Null unless the table stands for a service that has synced state.
  [[nodiscard]] const Table* state_table(std::uint32_t table) const;

  // Copy each service's synced state to its table, and back.
  void write_tables();
  void read_tables();

 private:
  struct Entry {
    std::uint32_t table;
    Box object;
    Table* state;
    void* (*state_of)(void*);
  };

  Storage& storage_;
  std::vector<Entry> services_;
};

}  // namespace sametick::detail
