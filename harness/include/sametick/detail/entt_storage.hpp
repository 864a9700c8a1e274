// Reads and rebuilds EnTT's storages exactly as they are packed. EnTT's own snapshot closes the holes that a
// storage with stable pointers has, after which new components land elsewhere, and views run in another
// order.
//
// It is included after EnTT.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <sametick/engine/saves.hpp>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace sametick::engine::detail {

// "game::Timer<game::Poison, 3>" becomes "Timer<Poison;3>". Compilers spell namespaces and spaces
// differently, and a component's name may hold no comma.
inline std::string unqualified(std::string_view type) {
  std::string name;
  for (const char c : type) {
    if (c == ':') {
      name.erase(name.find_last_of("<;") + 1);
    } else if (c != ' ') {
      name += c == ',' ? ';' : c;
    }
  }
  return name;
}

template <class Entity>
Id id_of_entity(Entity entity) {
  if (entity == entt::null || entity == entt::tombstone) return kNullId;
  return Id{std::uint64_t{entt::to_version(entity)} << 32 | entt::to_entity(entity)};
}

template <class Entity>
std::vector<Id> ids_of_entities(std::span<const Entity> entities) {
  std::vector<Id> ids(entities.size());
  std::transform(entities.begin(), entities.end(), ids.begin(), id_of_entity<Entity>);
  return ids;
}

// With a tombstone for each hole. A storage that was never used is null.
template <class Storage>
std::span<const typename Storage::entity_type> packed_entities(const Storage* storage) {
  if (storage == nullptr) return {};
  return {storage->data(), storage->size()};
}

// EnTT keeps no value for an empty type, or for the entities themselves.
template <class Registry, class T>
inline constexpr bool kHasValues =
    !std::is_void_v<typename Registry::template storage_for_type<T>::value_type>;

// The free list of the entities' storage is the count of live ones. That of another is the place of a hole,
// whose tombstone holds the place of the next.
template <class T, class Registry>
void save_storage(const Writer& out, const Registry& registry) {
  const auto* storage = registry.template storage<T>();
  const auto packed = packed_entities(storage);
  out.write(std::vector(packed.begin(), packed.end()),
            std::uint64_t{packed.empty() ? 0 : storage->free_list()});
  if constexpr (kHasValues<Registry, T>) {
    for (const auto entity : packed) {
      if (entity != entt::tombstone) out.write(storage->get(entity));
    }
  }
}

// Components come in through the storages' usual functions, as groups rely on their signals. The game's own
// listeners may add, move or make things meanwhile, so all that is put right at the end.
template <class Registry>
class RegistryLoader {
  using Entity = typename Registry::entity_type;

 public:
  RegistryLoader(Reader& in, Registry& registry) : registry_(registry) {
    in.read(entities_, live_);
    if (live_ > entities_.size()) throw std::runtime_error("the save is not that of a registry");
    registry_.clear();
    restore_entities();
  }

  template <class T>
  void load_storage(Reader& in) {
    std::vector<Entity> packed;
    std::uint64_t hole = 0;
    in.read(packed, hole);
    auto& storage = registry_.template storage<T>();
    storage.clear();
    std::vector<Entity> fillers(packed.size());
    for (std::size_t place = 0; place < packed.size(); ++place) {
      const bool is_hole = packed[place] == entt::tombstone;
      const Entity entity = is_hole ? fillers[place] = registry_.create() : packed[place];
      if (!registry_.valid(entity))
        throw std::runtime_error("the save has a component of an entity that is gone");
      if constexpr (kHasValues<Registry, T>) {
        T value{};
        if (!is_hole) in.read(value);
        registry_.template emplace_or_replace<T>(entity, std::move(value));
      } else {
        registry_.template emplace_or_replace<T>(entity);
      }
    }
    repairs_.push_back([&storage, packed, fillers, hole] { repair(storage, packed, fillers, hole); });
  }

  template <class T>
  void load_context(Reader& in) {
    bool is_there = false;
    in.read(is_there);
    auto value = is_there ? std::make_shared<T>() : nullptr;
    if (value) in.read(*value);
    variables_.push_back([&context = registry_.ctx(), value] {
      // In place, as the game may keep a reference to it.
      if (value) context.template emplace<T>() = std::move(*value);
      if (!value) context.template erase<T>();
    });
  }

  void finish() {
    for (const auto& step : repairs_) step();
    const std::vector<Entity> saved = sorted({entities_.data(), static_cast<std::size_t>(live_)});
    const auto* storage = &registry_.template storage<Entity>();
    for (const Entity entity : sorted(packed_entities(storage).first(storage->free_list()))) {
      if (!std::binary_search(saved.begin(), saved.end(), entity) && registry_.valid(entity))
        registry_.destroy(entity);
    }
    restore_entities();
    for (const auto& step : variables_) step();
  }

 private:
  static std::vector<Entity> sorted(std::span<const Entity> entities) {
    std::vector<Entity> copy(entities.begin(), entities.end());
    std::sort(copy.begin(), copy.end());
    return copy;
  }

  void restore_entities() {
    auto& storage = registry_.template storage<Entity>();
    storage.clear();
    for (const Entity entity : entities_) storage.generate(entity);
    storage.free_list(static_cast<std::size_t>(live_));
  }

  static void repair(typename Registry::common_type& storage, const std::vector<Entity>& packed,
                     const std::vector<Entity>& fillers, std::uint64_t hole) {
    std::vector<Entity> wanted = packed;
    std::vector<Entity> in_holes;
    for (; hole < packed.size() && wanted[hole] == entt::tombstone; hole = entt::to_entity(packed[hole]))
      in_holes.push_back(wanted[hole] = fillers[hole]);
    if (!std::ranges::equal(packed_entities(&storage), wanted)) {
      const std::vector<Entity> saved = sorted(wanted);
      for (const Entity entity : sorted(packed_entities(&storage))) {
        if (entity != entt::tombstone && !std::binary_search(saved.begin(), saved.end(), entity))
          storage.remove(entity);
      }
      storage.compact();
      storage.sort_as(wanted.rbegin(), wanted.rend());
    }
    // The hole that was made last is the first to be filled.
    storage.remove(in_holes.rbegin(), in_holes.rend());
  }

  Registry& registry_;
  std::vector<Entity> entities_;
  std::uint64_t live_ = 0;
  std::vector<std::function<void()>> repairs_;
  std::vector<std::function<void()>> variables_;
};

}  // namespace sametick::engine::detail
