#include "prefabs.hpp"

#include <algorithm>
#include <cstring>

#include "fail.hpp"
#include "packing.hpp"
#include "sametick/hierarchy.hpp"
#include "scheduler.hpp"

namespace sametick::detail {
namespace {

// The two ways to make entities: at once, and by commands.
struct Spawner {
  [[nodiscard]] Entity create(std::uint64_t set_key) const { return storage.create(set_key); }
  void add(Entity entity, const Value& value) const {
    std::byte* slot = storage.attach(storage.table(*value.type), entity);
    if (value.type->buffer)
      return reinterpret_cast<RawBuffer*>(slot)->assign(value.items, value.count, value.type->shape->size);
    std::memcpy(slot, value.items, value.type->stride);
  }
  Storage& storage;
};

struct SpawnRecorder {
  [[nodiscard]] Entity create(std::uint64_t set_key) const { return record_spawn(storage, set_key); }
  void add(Entity entity, const Value& value) const {
    record(storage, Op::Add, entity, value.type, value.items, value.count);
  }
  Storage& storage;
};

template <class Maker>
void add_parts(const Maker& maker, Entity entity, const std::vector<Prefabs::Part>& parts) {
  for (const auto& [type, items] : parts)
    maker.add(entity, {type, items.data(), items.size() / type->shape->size});
}

// The prefab's name stands for its set of components, so that its entities keep their ids when those change.
template <class Maker>
Entity instantiate(const Maker& maker, std::size_t index, Values overrides) {
  const Prefabs::Prefab& prefab = maker.storage.scheduler->prefabs[index];
  const Entity entity = maker.create(mix(hash_name(prefab.name) + hash_name("prefab")));
  add_parts(maker, entity, prefab.parts);
  for (const Value& value : overrides) maker.add(entity, value);
  for (const Prefabs::Child& each : prefab.children) {
    const Entity child = instantiate(maker, each.prefab, {});
    add_parts(maker, child, each.overrides);
    const Parent parent{entity};
    maker.add(child, value_of(parent));
  }
  return entity;
}

}  // namespace

std::vector<Prefabs::Part> Prefabs::copies_of(Values values) const {
  if (storage_.guarded) fail({"cannot define a prefab while systems are running"});
  std::vector<Part> parts;
  for (const Value& value : values) {
    storage_.table(*value.type);
    append_bytes(parts.emplace_back(Part{value.type, {}}).items, value.items,
                 value.count * value.type->shape->size);
  }
  return parts;
}

std::size_t Prefabs::add(std::string name, Values components) {
  if (std::any_of(prefabs_.begin(), prefabs_.end(), [&](const Prefab& known) { return known.name == name; }))
    fail({"two prefabs are named ", name});
  prefabs_.push_back({std::move(name), copies_of(components)});
  return prefabs_.size() - 1;
}

bool Prefabs::contains(std::size_t outer, std::size_t inner) const {
  const std::vector<Child>& children = prefabs_[outer].children;
  return outer == inner || std::any_of(children.begin(), children.end(),
                                       [&](const Child& child) { return contains(child.prefab, inner); });
}

void Prefabs::add_child(std::size_t parent, std::string_view child, Values overrides) {
  const std::size_t index = index_of(child);
  if (contains(index, parent))
    fail({"the prefab ", prefabs_[parent].name, " would contain itself, through ", child});
  std::vector<Part> parts = copies_of(overrides);
  storage_.table(type_of<Parent>());
  prefabs_[parent].children.push_back({index, std::move(parts)});
}

std::size_t Prefabs::index_of(std::string_view name) const {
  for (std::size_t index = 0; index < prefabs_.size(); ++index) {
    if (prefabs_[index].name == name) return index;
  }
  fail({"there is no prefab named ", name, ": define it with World::prefab before it is used"});
}

std::vector<std::string> Prefabs::names() const {
  std::vector<std::string> all;
  all.reserve(prefabs_.size());
  for (const Prefab& prefab : prefabs_) all.push_back(prefab.name);
  return all;
}

void add_prefab_child(Storage& storage, std::size_t prefab, std::string_view child, Values overrides) {
  storage.scheduler->prefabs.add_child(prefab, child, overrides);
}

Entity spawn_prefab(Storage& storage, std::string_view name, Values overrides) {
  storage.require_structural("spawn");
  // Finding a table can fail, and must not leave half an entity behind.
  for (const Value& value : overrides) storage.table(*value.type);
  return instantiate(Spawner{storage}, storage.scheduler->prefabs.index_of(name), overrides);
}

Entity record_prefab(Storage& storage, std::string_view name, Values overrides) {
  return instantiate(SpawnRecorder{storage}, storage.scheduler->prefabs.index_of(name), overrides);
}

}  // namespace sametick::detail
