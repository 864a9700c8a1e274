#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "sametick/ecs/executor.hpp"
#include "sametick/ecs/math.hpp"
#include "sametick/ecs/snapshot.hpp"
#include "sametick/ecs/system.hpp"

namespace sametick {
namespace detail {
struct Inspector;
}

struct WorldOptions {
  std::uint64_t seed = 0;
  Duration step{705'600'000 / 60};
  std::size_t entities_max = std::size_t{1} << 24;
};

struct DebugLine {
  Vec3 from;
  Vec3 to;
  std::uint32_t rgba = 0xffffffff;
};

// Entities, their components, and the systems that run on them. Misuse throws WorldError, in every build.
// Wherever a type is asked for, `const T` reads and `T` writes.
class World {
 public:
  explicit World(const WorldOptions& options = {});
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  // Types become known when they are first used. Name here those that first appear in a command or a script.
  template <class... Components>
  void declare() {
    (storage_.table(detail::type_of<Components>()), ...);
  }

  // Entities. These four are structural changes: inside a query, or a system that does not run alone, use
  // Commands.

  template <class... Ts>
  Entity spawn(Ts... components) {
    const detail::Type* types[] = {&detail::type_of<Ts>()..., nullptr};
    storage_.require_structural("spawn", {}, types[0]);
    // Finding a table can fail, and must not leave half an entity behind.
    detail::Table* const tables[] = {&storage_.table(detail::type_of<Ts>())..., nullptr};
    [[maybe_unused]] detail::Table* const* next = tables;
    const Entity entity = storage_.create(detail::kSetKey<Ts...>);
    (put(storage_.attach<Ts>(**next++, entity), components), ...);
    return entity;
  }
  void destroy(Entity entity);
  // Replaces and enables the component if the entity has it.
  template <class T>
  T& add(Entity entity, T component = {}) {
    detail::Table& table = changing<T>("add", entity);
    storage_.lend_added(table, entity);
    return put(storage_.attach<T>(table, entity), component);
  }
  template <class T>
  void remove(Entity entity) {
    detail::Table& table = changing<T>("remove", entity);
    if (storage_.holds(table, entity)) storage_.detach(table, entity);
  }

  [[nodiscard]] bool alive(Entity entity) const { return storage_.alive(entity); }
  // Presentation entities are not counted.
  [[nodiscard]] std::size_t entity_count() const { return storage_.count(0); }

  // Components. A reference is good, for writing too, until the next structural change or restore. A stale
  // handle is an error for all of these, `find`, `has` and `enabled` too: test it with `alive`.

  template <class T>
  [[nodiscard]] T& get(Entity entity) {
    detail::Table& in = table<T>(detail::kUseOf<T>, entity);
    return storage_.lend<T>(in, entity, storage_.get<const T>(in, entity));
  }
  template <class T>
  [[nodiscard]] const T& get(Entity entity) const {
    return storage_.get<const T>(table<T>(detail::Use::Read, entity), entity);
  }
  template <class T>
  [[nodiscard]] T* find(Entity entity) {
    detail::Table& in = table<T>(detail::kUseOf<T>, entity);
    const T* found = storage_.find<const T>(in, entity);
    return found != nullptr ? &storage_.lend<T>(in, entity, *found) : nullptr;
  }
  template <class T>
  [[nodiscard]] const T* find(Entity entity) const {
    return storage_.find<const T>(table<T>(detail::Use::Read, entity), entity);
  }
  template <class T>
  [[nodiscard]] bool has(Entity entity) const {
    return storage_.find<const T>(table<T>(detail::Use::Filter, entity), entity) != nullptr;
  }
  template <class T>
  [[nodiscard]] bool enabled(Entity entity) const {
    return storage_.is_enabled(table<T>(detail::Use::Filter, entity), entity);
  }
  template <class T>
  void set_enabled(Entity entity, bool value) {
    storage_.set_enabled(table<T>(detail::Use::Toggle, entity), entity, value);
  }

  template <class... Terms>
  [[nodiscard]] Query<Terms...> query() {
    return Query<Terms...>(storage_);
  }
  template <class... Terms>
  [[nodiscard]] Query<Terms...> query() const {
    static_assert((kReadOnly<Terms> && ...), "a const World gives only const components");
    return Query<Terms...>(storage_);
  }

  // Singletons, services, events and input. A reference to a singleton is good for as long as the world.

  template <class T>
  T& set_singleton(T value = {}) {
    return put(table<T, detail::Kind::Singleton>(detail::Use::Write).columns[0].insert(0), value);
  }
  template <class T>
  [[nodiscard]] T& singleton() {
    return *reinterpret_cast<T*>(
        detail::Storage::singleton(table<T, detail::Kind::Singleton>(detail::kUseOf<T>)));
  }
  template <class T>
  [[nodiscard]] const T& singleton() const {
    return *reinterpret_cast<const T*>(
        detail::Storage::singleton(table<T, detail::Kind::Singleton>(detail::Use::Read)));
  }

  // A subsystem such as physics, which is any class with a `kName`. It is neither saved nor digested, except
  // for the described struct that its `synced()` refers to, if it has that member.
  template <class T>
  T& provide(T subsystem) {
    const detail::Type* state = nullptr;
    void* (*state_of)(void*) = nullptr;
    if constexpr (requires { subsystem.synced(); }) {
      using Synced = std::remove_reference_t<decltype(subsystem.synced())>;
      static_assert(detail::Described<Synced>, "synced() must refer to a described struct");
      state = &detail::type_of<Synced, detail::Kind::Singleton>();
      state_of = [](void* object) -> void* { return &static_cast<T*>(object)->synced(); };
    }
    add_service(detail::type_of<T, detail::Kind::Service>(), detail::Box::of(std::move(subsystem)), state,
                state_of);
    return service<T>();
  }
  template <class T>
  [[nodiscard]] T& service() {
    return *static_cast<T*>(
        detail::find_service(storage_, table<T, detail::Kind::Service>(detail::kUseOf<T>)));
  }
  template <class T>
  [[nodiscard]] const T& service() const {
    return *static_cast<const T*>(
        detail::find_service(storage_, table<T, detail::Kind::Service>(detail::Use::Read)));
  }

  template <class E>
  void send(const E& event) {
    send_event(table<E, detail::Kind::Event>(detail::Use::Send), &event);
  }

  void declare_input(std::string_view name);
  [[nodiscard]] Input input() const { return Input(*scheduler_); }
  [[nodiscard]] InputLatch latch() { return InputLatch(*scheduler_); }

  // Of the running system.
  [[nodiscard]] Commands commands() { return Commands(storage_); }
  [[nodiscard]] Random random() const { return detail::current_random(storage_); }

  // Lines last until the next frame begins, and are not state. Safe to use from any system or job.
  void draw_line(const DebugLine& line) const;
  [[nodiscard]] std::span<const DebugLine> debug_lines() const;

  // Systems and groups.

  // A function, lambda or object. If it takes components or an Entity, it is called for each entity that
  // matches. An object has `update`, and optionally `init`, `start`, `stop` and `shutdown`, each of which
  // takes the World: see `on_init`. A system with no parameters declares nothing, so it runs alone.
  // Registering the same system again changes nothing.
  template <class F>
  SystemBuilder system(std::string_view name, F function) {
    detail::Spec spec{.name = std::string(name)};
    spec.body = detail::make_body<void>(std::move(function), storage_, spec.declaration);
    if constexpr (detail::HasInit<F>)
      spec.hook(detail::Moment::Init) = [](World& world, void* self) { static_cast<F*>(self)->init(world); };
    if constexpr (detail::HasStart<F>)
      spec.hook(detail::Moment::Start) = [](World& world, void* self) {
        static_cast<F*>(self)->start(world);
      };
    if constexpr (detail::HasStop<F>)
      spec.hook(detail::Moment::Stop) = [](World& world, void* self) { static_cast<F*>(self)->stop(world); };
    if constexpr (detail::HasShutdown<F>)
      spec.hook(detail::Moment::Shutdown) = [](World& world, void* self) {
        static_cast<F*>(self)->shutdown(world);
      };
    return add_system(std::move(spec));
  }
  // A class with a `kName`.
  template <class System>
  SystemBuilder system(System object = {}) {
    return system(System::kName, std::move(object));
  }
  // Makes the group if there is none of that name.
  GroupBuilder group(std::string_view name);

  // For a system, or a group with all that is in it.
  void enable(std::string_view name);
  void disable(std::string_view name);
  // Like adding one, this changes the set-up and not the state, so a restore does not undo it.
  void remove_system(std::string_view name);

  // Throws on a cycle, or a constraint that cannot hold.
  [[nodiscard]] Schedule schedule();

  // Running.

  // Resolves the schedule and calls the init and start hooks that are due. Running, saving and restoring do
  // it too.
  void start();
  void frame(Duration delta, std::uint32_t player = 0);
  // The two halves of a frame.
  void simulate(Duration delta);
  void present(std::uint32_t player = 0);
  // One tick and no frame: for servers, tests, and catching up after a rollback.
  void tick();

  // Of the running system's group; outside a system, of the last tick.
  [[nodiscard]] Time time() const;
  [[nodiscard]] Duration step() const;
  void set_step(Duration value);
  void set_time_scale(double scale);
  // A longer frame counts as this long.
  void set_frame_clamp(Duration delta_max);
  [[nodiscard]] bool paused() const;
  void set_paused(bool value);

  // Neither changes any result.
  void set_workers(std::size_t count);
  void set_executor(std::shared_ptr<Executor> executor);

  // Saving. A snapshot can be restored into any world that was set up in the same way.

  void save(Snapshot& into);
  [[nodiscard]] Snapshot save();
  // If the snapshot was decoded from bytes without local values, the world keeps its own.
  void restore(const Snapshot& snapshot);
  // Reads a whole snapshot, or a delta against `base`. Throws if the bytes are damaged, were made against
  // another base, or describe no valid state of this world. Changes neither the world's state nor `base`.
  [[nodiscard]] Snapshot decode(std::span<const std::byte> bytes, const Snapshot& base = {});
  // A copy of everything, systems and services included.
  [[nodiscard]] World clone();

 private:
  friend struct detail::Inspector;
  explicit World(World* original);

  template <class T>
  static constexpr bool kReadOnly =
      std::is_const_v<std::remove_pointer_t<T>> || std::is_same_v<T, Entity> || !detail::Term<T>::kYields;

  template <class T, detail::Kind K = detail::Kind::Component>
  detail::Table& table(detail::Use use, Entity entity = {}) const {
    return storage_.checked_table(detail::type_of<T, K>(), use, entity);
  }
  template <class T>
  detail::Table& changing(const char* what, Entity entity) {
    storage_.require_structural(what, entity, &detail::type_of<T>());
    detail::Table& found = storage_.table_to_change(detail::type_of<T>());
    storage_.require_alive(entity, &detail::type_of<T>());
    return found;
  }
  template <class T>
  static T& put(std::byte* slot, T& value) {
    if constexpr (detail::BufferTraits<T>::value) {
      return *reinterpret_cast<T*>(slot) = std::move(value);
    } else if constexpr (std::is_empty_v<T>) {
      return *reinterpret_cast<T*>(slot);
    } else {
      return *::new (slot) T(value);
    }
  }

  SystemBuilder add_system(detail::Spec spec);
  void add_service(const detail::Type& type, detail::Box object, const detail::Type* state,
                   void* (*state_of)(void*));
  void send_event(const detail::Table& table, const void* event);

  mutable detail::Storage storage_;  // Even reading registers a type on its first use.
  std::unique_ptr<detail::Scheduler> scheduler_;
};

}  // namespace sametick
