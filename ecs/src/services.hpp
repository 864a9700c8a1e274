#pragma once

#include "node.hpp"

namespace sametick::detail {

// The objects that were given to World::provide. One that has synced state gets a table for a copy of it.
class Services {
 public:
  explicit Services(Storage& storage) : storage_(storage) {}
  // The storage must already have the same tables as the original's. Fails if a service cannot be copied.
  void copy_from(const Services& original);

  // `table` stands for the service's type.
  void add(const Table& table, Box object, const ServiceMembers& members);
  // Fails if there is none.
  [[nodiscard]] void* get(const Table& table) const;
  // Null unless the table stands for a service that has synced state.
  [[nodiscard]] const Table* state_table(std::uint32_t table) const;

  // Copy each service's synced state to its table, and back.
  void write_tables();
  void read_tables();
  // Calls the after_restore hooks, in the order in which the services were provided.
  void tell_of_restore(const World& world) const;

  // Calls visit(shape, value) with the synced state that each service holds itself.
  template <class F>
  void for_each_state(F&& visit) const {
    for (const Entry& service : services_) {
      if (service.state != nullptr)
        visit(*service.state->type().shape, static_cast<std::byte*>(service.state_of(service.object.get())));
    }
  }

 private:
  struct Entry {
    std::uint32_t table;
    Box object;
    Table* state;
    void* (*state_of)(void*);
    void (*after_restore)(void*, const World&);
  };

  Storage& storage_;
  std::vector<Entry> services_;
};

}  // namespace sametick::detail
