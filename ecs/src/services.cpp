#include "services.hpp"

#include <algorithm>
#include <cstring>

#include "access.hpp"
#include "fail.hpp"
#include "platform.hpp"

namespace sametick::detail {

void Services::copy_from(const Services& original) {
  services_ = original.services_;
  for (Entry& service : services_) {
    if (service.object.get() == nullptr)
      fail({"cannot clone the world: service ", storage_.tables()[service.table]->name, " cannot be copied"});
    if (service.state != nullptr) service.state = storage_.tables()[service.state->id].get();
  }
}

void Services::add(const Table& table, Box object, const ServiceMembers& members) {
  const Type* state = members.state;
  require_exclusive(storage_, "provide a service");
  const auto same_table = [&](const Entry& service) { return service.table == table.id; };
  if (std::any_of(services_.begin(), services_.end(), same_table))
    fail({"service ", table.name, " is provided twice"});
  Table* kept =
      state != nullptr ? &storage_.own_table(*state, concat({table.name, "/", state->name})) : nullptr;
  if (kept != nullptr) kept->bookkeeping = false;
  services_.push_back({table.id, std::move(object), kept, members.state_of, members.after_restore});
}

void* Services::get(const Table& table) const {
  for (const Entry& service : services_) {
    if (service.table == table.id) return service.object.get();
  }
  fail({"there is no service ", table.name, ": give one to World::provide"});
}

const Table* Services::state_table(std::uint32_t table) const {
  for (const Entry& service : services_) {
    if (service.table == table) return service.state;
  }
  return nullptr;
}

void Services::write_tables() {
  for (const Entry& service : services_) {
    if (service.state != nullptr)
      std::memcpy(service.state->columns[0].insert(0), service.state_of(service.object.get()),
                  service.state->type().stride);
  }
}

void Services::tell_of_restore(const World& world) const {
  for (const Entry& service : services_) {
    if (service.after_restore == nullptr) continue;
    const FloatModePin pin;
    service.after_restore(service.object.get(), world);
  }
}

void Services::read_tables() {
  for (const Entry& service : services_) {
    if (service.state != nullptr)
      std::memcpy(service.state_of(service.object.get()), service.state->columns[0].data,
                  service.state->type().stride);
  }
}

}  // namespace sametick::detail
