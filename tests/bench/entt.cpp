// The workloads on EnTT, in the fastest forms that it offers.
#include <cstring>
#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include "state/hash.hpp"
#include "workloads.hpp"

namespace bench {
namespace {

// Copies into a buffer that is known to be large enough.
struct Archive {
  template <class T>
  void operator()(const T& value) {
    std::memcpy(next, &value, sizeof value);
    next += sizeof value;
  }

  char* next;
};

template <bool kOwningGroups>
class Entt {
 public:
  using Handle = entt::entity;

  template <class... Ts>
  Handle spawn(const Ts&... components) {
    const Handle entity = registry_.create();
    (registry_.emplace<Ts>(entity, components), ...);
    return entity;
  }
  void destroy(Handle entity) { registry_.destroy(entity); }
  template <class T>
  void add(Handle entity, const T& component) {
    registry_.emplace<T>(entity, component);
  }
  template <class T>
  void remove(Handle entity) {
    registry_.erase<T>(entity);
  }
  template <class T>
  const T& get(Handle entity) {
    return registry_.get<T>(entity);
  }
  template <class T>
  void declare() {
    registry_.storage<T>();
  }
  // Named pools of one type. To the registry they are as many types, and they compile in a fraction of the
  // time.
  template <int kCount>
  void declare_spare_types() {
    for (entt::id_type name = 1; name <= kCount; ++name) registry_.storage<Acceleration>(name);
  }

  template <class... Ts, class Function>
  void system(Function /*function*/) {
    systems_.push_back([](entt::registry& registry) {
      const auto call = [](Ts&... components) { Function{}(components..., kTime); };
      if constexpr (kOwningGroups && sizeof...(Ts) > 1) {
        registry.group<Ts...>().each(call);
      } else {
        registry.view<Ts...>().each(call);
      }
    });
  }
  void tick() {
    for (const auto run : systems_) run(registry_);
  }

  template <class... Ts>
  void keep() {
    const std::size_t slots = registry_.storage<Handle>().size() + 2;
    buffer_.resize(slots * (sizeof(Handle) + ... + (sizeof(Handle) + sizeof(Ts))));
    write_ = [](const entt::registry& registry, char* into) {
      Archive archive{into};
      const entt::snapshot snapshot(registry);
      snapshot.get<Handle>(archive);
      (snapshot.get<Ts>(archive), ...);
      return archive.next;
    };
  }
  void touch_all() {}
  std::uint64_t digest() {
    const char* end = write_(registry_, buffer_.data());
    return sametick::harness::hash_bytes({buffer_.data(), end});
  }

 private:
  entt::registry registry_;
  std::vector<void (*)(entt::registry&)> systems_;
  char* (*write_)(const entt::registry&, char*) = nullptr;
  std::vector<char> buffer_;
};

[[maybe_unused]] const bool kAdded = [] {
  benchmark::AddCustomContext("entt", ENTT_VERSION);
  add_drift_cases<Entt<true>>("entt_group");
  add_all_cases<Entt<false>>("entt_view");
  return true;
}();

}  // namespace
}  // namespace bench
