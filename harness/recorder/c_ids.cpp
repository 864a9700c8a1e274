// Ids for objects that have none. No result depends on an address, as the maps are never iterated.
#include <fmt/format.h>

#include <unordered_map>

#include "base/error.hpp"
#include "recorder/guard.hpp"

struct sametick_ids {
  std::unordered_map<const void*, uint64_t> ids;
  std::unordered_map<uint64_t, const void*> objects;
  uint64_t next = 1;

  void assign(const void* object, uint64_t id) {
    sametick_ids_remove(this, sametick::harness::required(object, "the object"));
    objects.emplace(id, object);
    ids.emplace(object, id);
  }
};

sametick_ids* sametick_ids_open(void) {
  sametick_ids* ids = nullptr;
  sametick::harness::guarded([&] { ids = new sametick_ids; });
  return ids;
}

void sametick_ids_close(sametick_ids* ids) { delete ids; }

uint64_t sametick_ids_add(sametick_ids* ids, const void* object) {
  using namespace sametick::harness;
  const int status = guarded([&] {
    required(ids, "the table of ids");
    ids->assign(object, ids->next);
  });
  return status == SAMETICK_OK ? ids->next++ : SAMETICK_NULL_ID;
}

void sametick_ids_remove(sametick_ids* ids, const void* object) {
  if (ids == nullptr) return;
  if (const auto removed = ids->ids.extract(object)) ids->objects.erase(removed.mapped());
}

uint64_t sametick_ids_of(const sametick_ids* ids, const void* object) {
  if (object == nullptr) return SAMETICK_NULL_ID;
  if (ids == nullptr) return SAMETICK_DANGLING_ID;
  const auto found = ids->ids.find(object);
  return found == ids->ids.end() ? SAMETICK_DANGLING_ID : found->second;
}

void* sametick_ids_object(const sametick_ids* ids, uint64_t id) {
  if (ids == nullptr) return nullptr;
  const auto found = ids->objects.find(id);
  return found == ids->objects.end() ? nullptr : const_cast<void*>(found->second);
}

uint64_t sametick_ids_next(const sametick_ids* ids) { return ids == nullptr ? 1 : ids->next; }

void sametick_ids_reset(sametick_ids* ids, uint64_t next) {
  if (ids == nullptr) return;
  ids->ids.clear();
  ids->objects.clear();
  ids->next = next;
}

sametick_status sametick_ids_restore(sametick_ids* ids, const void* object, uint64_t id) {
  using namespace sametick::harness;
  return guarded([&] {
    if (id >= required(ids, "the table of ids")->next)
      throw Misuse(fmt::format("the id {} cannot be restored, as the next id is {}", id, ids->next));
    if (ids->objects.contains(id)) throw Misuse(fmt::format("the id {} is restored twice", id));
    ids->assign(object, id);
  });
}
