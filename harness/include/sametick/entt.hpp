// Shows, saves and loads a whole EnTT registry. It is written for EnTT 3.16.
//
//   EnttView<Position, Velocity, Enemy, Context<Dice>, Local<Sprite>> view{run.schema()};
//   view.show(state, registry);
//
// Each listed type becomes a component of its name, with the fields that engine/values.hpp describes. An
// entt::entity in one is shown as a reference, and an empty type as the entity's kind. Two more components
// hold what EnTT itself keeps. `Entity` has each live entity's version. `Order` has the entities of each
// storage as it packs them, which decides the order of views and owning groups, and the ids that will be
// given out next.
#pragma once

#ifndef ENTT_ENTITY_REGISTRY_HPP
#include <entt/entt.hpp>
#endif

#include <algorithm>
#include <cstdint>
#include <sametick/detail/entt_storage.hpp>
#include <sametick/engine.hpp>
#include <string>
#include <tuple>
#include <vector>

namespace sametick::engine {

// In the list of an EnttView: a variable of the registry's context, as a global component. EnTT cannot list
// those, so one that is left out goes unnoticed.
template <class T>
struct Context {};

// In the list of an EnttView: a component that may differ between machines. It is neither shown nor saved.
template <class T>
struct Local {};

template <>
struct ShownAs<entt::entity> {
  static Id convert(entt::entity entity) { return detail::id_of_entity(entity); }
};

namespace detail {

// Declares the parts of one view, under names that are the same with every compiler.
struct EnttSchema {
  EnttSchema(Schema given, std::uint32_t order_flags)
      : schema(given),
        order(sametick_declare_component(given.get(), "Order",
                                         SAMETICK_GLOBAL | SAMETICK_BOOKKEEPING | order_flags)),
        names{"Entity", "Order", "entities"} {}

  Schema schema;
  sametick_component order;
  std::vector<std::string> names;  // Those that are taken.

  template <class T>
  std::string name_for() {
    const std::string plain = unqualified(entt::type_id<T>().name());
    std::string name = plain;
    for (int number = 2; std::find(names.begin(), names.end(), name) != names.end(); ++number)
      name = plain + '#' + std::to_string(number);
    return names.emplace_back(name);
  }

  [[nodiscard]] Field<std::vector<Id>> order_field(const std::string& name) const {
    return Field<std::vector<Id>>(
        sametick_declare_field(schema.get(), order, name.c_str(), SAMETICK_ID, SAMETICK_VARIABLE, 0));
  }
};

inline std::string why_not_shown(entt::id_type storage_name, const entt::type_info& info) {
  const std::string type(info.name());
  if (storage_name == info.hash()) {
    return "the registry has components of the type " + type +
           ", which the EnttView does not list; add it, or Local<" + type +
           "> if it may differ between machines";
  }
  return "the registry has a named storage of " + type + ", which an EnttView cannot show; list Local<" +
         type + ">, and show it yourself";
}

// What an EnttView does for one entry of its list. This one is for a component.
template <class T>
class EnttPart {
 public:
  explicit EnttPart(EnttSchema& declared) {
    const std::string name = declared.name_for<T>();
    component_ =
        declared.schema.component<T>(name.c_str(), std::is_empty_v<T> ? std::uint32_t{SAMETICK_KIND} : 0U);
    order_ = declared.order_field(name);
  }

  static bool covers(entt::id_type name, const entt::type_info& type) {
    return type == entt::type_id<T>() && name == entt::type_hash<T>::value();
  }

  template <class Registry>
  bool show(State state, const Registry& registry) const {
    const auto* storage = registry.template storage<T>();
    bool is_whole = state.put(order_, 0, ids_of_entities(packed_entities(storage)));
    for (const auto entity : packed_entities(storage)) {
      if (entity == entt::tombstone) continue;
      if constexpr (kHasValues<Registry, T>) {
        is_whole &= state.put(component_, entt::to_entity(entity), storage->get(entity));
      } else {
        is_whole &= state.put(component_, entt::to_entity(entity), T{});
      }
    }
    return is_whole;
  }

  template <class Registry>
  static void save(const Writer& out, const Registry& registry) {
    save_storage<T>(out, registry);
  }
  template <class Registry>
  static void load(Reader& in, RegistryLoader<Registry>& loader) {
    loader.template load_storage<T>(in);
  }

 private:
  Component<T> component_;
  Field<std::vector<Id>> order_;
};

template <class T>
class EnttPart<Context<T>> {
 public:
  explicit EnttPart(EnttSchema& declared)
      : component_(declared.schema.component<T>(declared.name_for<T>().c_str(), SAMETICK_GLOBAL)) {}

  static bool covers(entt::id_type /*name*/, const entt::type_info& /*type*/) { return false; }

  template <class Registry>
  bool show(State state, const Registry& registry) const {
    const T* value = registry.ctx().template find<T>();
    return value == nullptr || state.put(component_, 0, *value);
  }

  template <class Registry>
  static void save(const Writer& out, const Registry& registry) {
    const T* value = registry.ctx().template find<T>();
    out.write(value != nullptr);
    if (value != nullptr) out.write(*value);
  }
  template <class Registry>
  static void load(Reader& in, RegistryLoader<Registry>& loader) {
    loader.template load_context<T>(in);
  }

 private:
  Component<T> component_;
};

template <class T>
class EnttPart<Local<T>> {
 public:
  // Reports list what is left out.
  explicit EnttPart(EnttSchema& declared) {
    sametick_declare_component(declared.schema.get(), declared.name_for<T>().c_str(), SAMETICK_LOCAL);
  }
  static bool covers(entt::id_type /*name*/, const entt::type_info& type) {
    return type == entt::type_id<T>();
  }
  static bool show(State /*state*/, const auto& /*registry*/) { return true; }
  static void save(const Writer& /*out*/, const auto& /*registry*/) {}
  static void load(Reader& /*in*/, auto& /*loader*/) {}
};

}  // namespace detail

// `Listed` are all the types of which the registry has components, and the Context variables that are state.
template <class... Listed>
class EnttView {
 public:
  // Declares the components, and that ids are dense. For a game that never depends on the order of a view or
  // on which ids it gets, `order_flags` may be SAMETICK_LOCAL: `Order` is then left out.
  explicit EnttView(Schema schema, std::uint32_t order_flags = 0)
      : EnttView(detail::EnttSchema(schema, order_flags)) {}

  // Shows the registry, and returns false if that fails. It does if a storage that is not listed, or that has
  // a name of its own, holds anything: state must not be left out by oversight.
  template <class Registry>
  bool show(State state, const Registry& registry) const {
    for (const auto& [name, storage] : registry.storage()) {
      if (storage.empty() || (detail::EnttPart<Listed>::covers(name, storage.info()) || ...)) continue;
      sametick_refuse_state(state.get(), detail::why_not_shown(name, storage.info()).c_str());
      return false;
    }
    const auto* entities = registry.template storage<typename Registry::entity_type>();
    const auto packed = detail::packed_entities(entities);
    bool is_whole = state.put(entities_, 0, detail::ids_of_entities(packed));
    for (const auto entity : packed.first(entities->free_list()))
      is_whole &= state.put(version_, entt::to_entity(entity), entt::to_version(entity));
    std::apply([&](const auto&... part) { ((is_whole &= part.show(state, registry)), ...); }, parts_);
    return is_whole;
  }

  // Saves what `show` shows. Each listed type must be one that Writer::write takes.
  template <class Registry>
  void save(const Writer& out, const Registry& registry) const {
    detail::save_storage<typename Registry::entity_type>(out, registry);
    (detail::EnttPart<Listed>::save(out, registry), ...);
  }

  // Replaces all entities, and the listed context variables, with the saved ones. Each storage gets its saved
  // order. Listeners and groups stay, and hear of each component that goes and comes. Local components are
  // gone, unless a listener makes them again. Each listed type needs a default constructor. Throws as Reader
  // does.
  template <class Registry>
  void load(Reader& in, Registry& registry) const {
    detail::RegistryLoader<Registry> loader(in, registry);
    (detail::EnttPart<Listed>::load(in, loader), ...);
    loader.finish();
  }

 private:
  explicit EnttView(detail::EnttSchema declared)
      : entities_(declared.order_field("entities")), parts_{detail::EnttPart<Listed>(declared)...} {
    sametick_schema* schema = declared.schema.get();
    sametick_declare_dense_ids(schema);
    const sametick_component entity =
        sametick_declare_component(schema, "Entity", SAMETICK_GENERATIONS | SAMETICK_BOOKKEEPING);
    version_ = Field<std::uint32_t>(sametick_declare_field(schema, entity, "version", SAMETICK_U32, 1, 0));
  }

  Field<std::vector<Id>> entities_;
  Field<std::uint32_t> version_;
  std::tuple<detail::EnttPart<Listed>...> parts_;
};

}  // namespace sametick::engine
