#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "sametick/ecs/executor.hpp"
#include "sametick/ecs/math.hpp"
#include "sametick/ecs/prefab.hpp"
#include "sametick/ecs/snapshot.hpp"
#include "sametick/ecs/system.hpp"

namespace sametick {
namespace detail {

struct Inspector;

// The optional members of a service, each null if it has none.
struct ServiceMembers {
  const Type* state = nullptr;
  void* (*state_of)(void* service) = nullptr;
  void (*after_restore)(void* service, const World& world) = nullptr;
};

}  // namespace detail

struct WorldOptions {
  std::uint64_t seed = 0;
  Duration step{705'600'000 / 60};  // The length of a tick.
  std::size_t entities_max = std::size_t{1} << 24;
};

struct DebugLine {
  Vec3 from;
  Vec3 to;
  std::uint32_t rgba = 0xffffffff;
};

// Entities, their components, and the systems that run on them. Wherever a type is asked for, `const T` reads
// and `T` writes. Misuse throws WorldError, in every build. That includes a system touching what it has not
// declared. A system "runs alone" if it takes the World and lists no access, and only such a system may
// change the world's structure or settings.
class World {
 public:
  // Makes a world with no entities and only the built-in groups. Throws unless the step is positive, and at
  // most 200 years.
  explicit World(const WorldOptions& options = {});
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  // Calls the stop hooks and then the shutdown hooks, which must not throw.
  ~World();

  // Makes component types known to the world. That also happens when one is first used, so name here those
  // that first appear in a command or a script. Throws if another type has the same name.
  template <class... Components>
  void declare() {
    (storage_.table(detail::type_of<Components>()), ...);
  }

  // Entities. The next six are structural changes. They throw while a query is being visited, in a parallel
  // job, and in a system that does not run alone: use Commands there. They throw on a stale handle too.

  // Makes an entity with these components. Throws if the world has WorldOptions::entities_max already.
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
  // Makes an entity from a prefab, with its children, and returns it. Each override replaces that component
  // of the prefab, or adds to them. Throws if there is no prefab of that name.
  template <class... Ts>
  Entity spawn_prefab(std::string_view name, Ts... overrides) {
    return detail::spawn_prefab(storage_, name, {detail::value_of(overrides)...});
  }
  // Destroys the entity and its components. Its handle is stale from then on.
  void destroy(Entity entity);
  // Likewise, and also each entity whose Parent leads to it: see <sametick/hierarchy.hpp>. It looks at every
  // Parent, so destroy many families with Commands, which does that once for them all.
  void destroy_with_children(Entity entity);
  // Gives the entity a component, and returns it. One that it has already is replaced and enabled.
  template <class T>
  T& add(Entity entity, T component = {}) {
    detail::Table& table = changing<T>("add", entity);
    storage_.lend_added(table, entity);
    return put(storage_.attach<T>(table, entity), component);
  }
  // Takes the component from the entity. It does nothing if the entity has none.
  template <class T>
  void remove(Entity entity) {
    detail::Table& table = changing<T>("remove", entity);
    if (storage_.holds(table, entity)) storage_.detach(table, entity);
  }

  // Defines a prefab: a named set of components, to spawn from in code and in scenarios. Like a system, it is
  // part of the set-up and not of the state. Throws if the name is taken, is empty or has a comma or a
  // control character, and when called from a system.
  template <class... Ts>
  PrefabBuilder prefab(std::string_view name, const Ts&... components) {
    return add_prefab(name, {detail::value_of(components)...});
  }

  // Whether the handle refers to a living entity. It never throws.
  [[nodiscard]] bool alive(Entity entity) const { return storage_.alive(entity); }
  // The number of living entities. Those that presentation made are not counted.
  [[nodiscard]] std::size_t entity_count() const { return storage_.count(0); }

  // Components. A reference stays valid, for writing too, until the next structural change or restore. All of
  // these throw on a stale handle, even `find`, `has` and `enabled`, so test a doubtful one with `alive`.

  // Returns the entity's component, enabled or not. Throws if it has none.
  template <class T>
  [[nodiscard]] T& get(Entity entity) {
    detail::Table& in = table<T>(detail::kUseOf<T>, entity);
    return storage_.lend<T>(in, entity, storage_.get<const T>(in, entity));
  }
  template <class T>
  [[nodiscard]] const T& get(Entity entity) const {
    return storage_.get<const T>(table<T>(detail::Use::Read, entity), entity);
  }
  // As get, but returns null if the entity has no such component.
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
  // Whether the entity has the component, enabled or not.
  template <class T>
  [[nodiscard]] bool has(Entity entity) const {
    return storage_.find<const T>(table<T>(detail::Use::Filter, entity), entity) != nullptr;
  }
  // Whether the entity has the component, and it is enabled.
  template <class T>
  [[nodiscard]] bool enabled(Entity entity) const {
    return storage_.is_enabled(table<T>(detail::Use::Filter, entity), entity);
  }
  // Enables or disables a component. A disabled one keeps its value, but queries take it as absent. This is
  // not a structural change. Throws if the entity has no such component.
  template <class T>
  void set_enabled(Entity entity, bool value) {
    storage_.set_enabled(table<T>(detail::Use::Toggle, entity), entity, value);
  }

  // Returns a query, which may be kept as long as the world. Changed<T> works only in a system's parameters.
  template <class... Terms>
  [[nodiscard]] Query<Terms...> query() {
    return Query<Terms...>(storage_);
  }
  template <class... Terms>
  [[nodiscard]] Query<Terms...> query() const {
    static_assert((kReadOnly<Terms> && ...), "a const World gives only const components");
    return Query<Terms...>(storage_);
  }

  // Singletons, services, events and input. A reference to a singleton stays valid as long as the world.

  // These make or replace the world's one T, and return it. With no value, it is made where it will lie, and
  // never on the stack: use that for a large one.
  template <class T>
  T& set_singleton() {
    if constexpr (detail::BufferTraits<T>::value || std::is_empty_v<T>)
      return set_singleton(T{});
    else
      return *::new (singleton_slot<T>()) T{};
  }
  template <class T>
  T& set_singleton(const T& value) {
    T* slot = reinterpret_cast<T*>(singleton_slot<T>());
    if constexpr (detail::BufferTraits<T>::value) {
      *slot = value;
    } else if constexpr (!std::is_empty_v<T>) {
      if (slot != &value) ::new (slot) T(value);
    }
    return *slot;
  }
  template <class T>
    requires std::is_same_v<T, std::remove_cvref_t<T>>
  T& set_singleton(T&& value) {
    static_assert(sizeof(T) < (8 << 20),
                  "a temporary of this size would overflow the stack: call set_singleton<T>() with no value, "
                  "and fill in the result");
    return put(singleton_slot<T>(), value);
  }
  // Returns the world's one T. Throws if set_singleton has not made it.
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

  // Moves a subsystem such as physics into the world, and returns it. T is any class with a `kName`. It is
  // neither saved nor digested, except for the described struct that its `synced()` refers to, if it has that
  // member. If it has `after_restore(const World&)`, that is called as each restore ends, to rebuild what it
  // works out from the state. Throws if a T was provided before, or in a system that does not run alone.
  template <class T>
  T& provide(T subsystem) {
    detail::ServiceMembers members;
    if constexpr (requires { subsystem.synced(); }) {
      using Synced = std::remove_reference_t<decltype(subsystem.synced())>;
      static_assert(detail::Described<Synced>, "synced() must refer to a described struct");
      members.state = &detail::type_of<Synced, detail::Kind::Singleton>();
      members.state_of = [](void* object) -> void* { return &static_cast<T*>(object)->synced(); };
    }
    // Found by its name, so that a wrong signature is a compile error.
    if constexpr (
        requires { requires detail::Method<decltype(&T::after_restore)>; } ||
        requires(const World& world) { subsystem.after_restore(world); }) {
      members.after_restore = [](void* object, const World& world) {
        static_cast<T*>(object)->after_restore(world);
      };
    }
    add_service(detail::type_of<T, detail::Kind::Service>(), detail::Box::of(std::move(subsystem)), members);
    return service<T>();
  }
  // Returns the T that was given to `provide`. Throws if there is none.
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

  // Sends an event to each enabled system that has an EventReader<E>. Outside a system or hook, it first
  // starts the world.
  template <class E>
  void send(const E& event) {
    send_event(table<E, detail::Kind::Event>(detail::Use::Send), &event);
  }

  // Declares an input, unless it is declared already. Throws if the name is empty or has a comma or a control
  // character, or in a system that does not run alone.
  void declare_input(std::string_view name);
  // Returns a handle that reads the inputs of the current or last tick.
  [[nodiscard]] Input input() const { return Input(*scheduler_); }
  // Returns a handle through which to give input for the coming ticks.
  [[nodiscard]] InputLatch latch() { return InputLatch(*scheduler_); }

  // Returns the running system's queue of commands. Using it outside a system throws.
  [[nodiscard]] Commands commands() { return Commands(storage_); }
  // Returns the random streams of the current or last tick.
  [[nodiscard]] Random random() const { return detail::current_random(storage_); }

  // Adds a line for a debug view. Lines are not state, and last until the next frame or World::tick begins.
  // Any system or job may call it.
  void draw_line(const DebugLine& line) const;
  // Returns the lines that have been drawn. The span is valid until more are drawn, or the world runs.
  [[nodiscard]] std::span<const DebugLine> debug_lines() const;

  // Systems and groups.

  // Adds a system to FixedStep, and returns a builder that can place it elsewhere. It is a function, lambda
  // or object. If it takes components or an Entity, it is called for each entity that matches. An object has
  // `update`, and optionally `init`, `start`, `stop` and `shutdown`, each of which takes the World: see
  // `on_init`. A system with no parameters declares nothing, so no other runs beside it. Adding the same
  // system again changes nothing. Throws if the name is empty, has a comma or a control character, or belongs
  // to another system or group, and when called from a system.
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
  // Likewise for a class whose `kName` is the system's name.
  template <class System>
  SystemBuilder system(System object = {}) {
    return system(System::kName, std::move(object));
  }
  // Returns a builder for the group, which is made in FixedStep if there is none of that name. Throws as
  // `system` does.
  GroupBuilder group(std::string_view name);

  // These two switch a system, or a group with all that is in it, on or off, and call the start or stop
  // hooks. They throw on an unknown name, and in a system that does not run alone. Simulation cannot be
  // disabled.
  void enable(std::string_view name);
  void disable(std::string_view name);
  // Removes a system, and calls its stop and shutdown hooks. Like adding one, this changes the set-up and not
  // the state, so a restore does not undo it. Throws on an unknown name, on a group, during a tick, and in a
  // system that does not run alone.
  void remove_system(std::string_view name);

  // Returns the order in which systems run, and what the lint finds. Throws on a cycle or a constraint that
  // cannot hold, and inside a system, a hook or a query.
  [[nodiscard]] Schedule schedule();

  // Running.

  // Works out the schedule, and calls the init and start hooks that are due. Running, saving and restoring do
  // it too. Throws on a cycle, or a constraint that cannot hold.
  void start();
  // Runs one frame that lasts `delta`: `simulate`, and then `present`. This and the next three throw inside a
  // system, a hook or a query. An exception from a system passes through them and leaves the tick half done,
  // after which the world can still be restored.
  void frame(Duration delta, std::uint32_t player = 0);
  // Runs Initialization and Simulation, with as many ticks as are due. Throws if `delta` is negative.
  void simulate(Duration delta);
  // Sets the Viewer singleton to the player, and runs Presentation.
  void present(std::uint32_t player = 0);
  // Runs one tick and no per-frame group. It is for servers, tests, and catching up after a rollback.
  void tick();

  // Returns the time of the running system's group; or outside a system, that of the last tick.
  [[nodiscard]] Time time() const;
  // Returns the length of a tick.
  [[nodiscard]] Duration step() const;
  // Changes the length of a tick, which is state. Throws unless it is positive, and at most 200 years. This
  // and the next three setters throw in a system that does not run alone.
  void set_step(Duration value);
  // Multiplies the length of every frame, so ticks come more or less often. Throws unless the scale is
  // finite, and not negative.
  void set_time_scale(double scale);
  // Makes a longer frame count as this long. Throws unless it is positive.
  void set_frame_clamp(Duration delta_max);
  // While the world is paused, ticks go on but no time passes, and they run the Paused group instead of
  // FixedStep. Whether it is paused is state.
  [[nodiscard]] bool paused() const;
  void set_paused(bool value);

  // Runs systems and jobs on this many threads, counting the caller's. No result depends on it. Throws unless
  // it is from 1 to 1,024, and when called from a system.
  void set_workers(std::size_t count);
  // Likewise with an engine's own job system; or for null, on the caller's thread alone.
  void set_executor(std::shared_ptr<Executor> executor);

  // Saving. A snapshot can be restored into any world that was set up in the same way.

  // Copies the world's state into a snapshot. Saving into a used one copies only the pages that differ. Both
  // throw inside a system, a hook or a query.
  void save(Snapshot& into);
  [[nodiscard]] Snapshot save();
  // Puts the world into the snapshot's state, and calls no stop or start hook for it. If the snapshot was
  // decoded from bytes without local values, the world keeps its own. Throws, and leaves the state as it was,
  // if the snapshot is empty or from a world that was set up differently, and inside a system, a hook or a
  // query.
  void restore(const Snapshot& snapshot);
  // Reads a whole snapshot, or a delta against `base`. Throws if the bytes are damaged, were made against
  // another base, or describe no valid state of this world. Changes neither the world's state nor `base`.
  [[nodiscard]] Snapshot decode(std::span<const std::byte> bytes, const Snapshot& base = {});
  // Returns a copy of everything, systems and services included. The two share their executor. Throws if a
  // system or service cannot be copied, and inside a system, a hook or a query.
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
  std::byte* singleton_slot() {
    return table<T, detail::Kind::Singleton>(detail::Use::Write).columns[0].insert(0);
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
  PrefabBuilder add_prefab(std::string_view name, detail::Values components);
  void add_service(const detail::Type& type, detail::Box object, const detail::ServiceMembers& members);
  void send_event(const detail::Table& table, const void* event);

  mutable detail::Storage storage_;  // Even reading registers a type on its first use.
  std::unique_ptr<detail::Scheduler> scheduler_;
};

}  // namespace sametick
