// Placing systems and groups in the schedule. Siblings run in this order of precedence: first and last, then
// before and after, then priority, then registration.
//
// Each function returns the builder, so that calls can be chained, and throws WorldError if it is called from
// a system. A name may be of something that is added later. So an unknown name, a cycle, or constraints that
// contradict each other throw only when the world starts, or from World::schedule.
#pragma once

#include "sametick/detail/spec.hpp"

namespace sametick {
namespace detail {

// What can be said of both systems and groups.
template <class Self>
class Placement {
 public:
  // NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): both kinds inherit this constructor.
  Placement(Storage& storage, std::uint32_t node) : storage_(&storage), node_(node) {}

  // Puts it in this group. The default is FixedStep. A built-in group cannot be moved.
  Self in(std::string_view group) const { return set(&Spec::parent, group); }
  // These two run it before, or after, every sibling that is not marked likewise. It cannot be both.
  Self first() const { return set(&Spec::first, true); }
  Self last() const { return set(&Spec::last, true); }
  // These run it before, or after, a system or group of the same parent, given by name or by its class.
  Self before(std::string_view sibling) const { return list(&Spec::before, sibling); }
  Self after(std::string_view sibling) const { return list(&Spec::after, sibling); }
  template <class System>
  Self before() const {
    return before(System::kName);
  }
  template <class System>
  Self after() const {
    return after(System::kName);
  }
  // Orders it among siblings that no constraint orders. Lower runs first, and the default is 128.
  Self priority(int value) const { return set(&Spec::priority, value); }
  // Keeps per-frame work, such as drawing a menu, going while the world is paused. It is an error for what
  // runs in ticks, which belongs in the Paused group instead.
  Self while_paused() const { return set(&Spec::while_paused, true); }

  // Silences one kind of the lint's findings about this system or group. If `other` names a system, a group
  // or a component, only findings that also involve it are silenced.
  Self waive(Lint kind, std::string_view other = {}) const {
    spec().waivers.push_back({kind, std::string(other)});
    return self();
  }

  // These four set a hook, replacing the one given before or the system's member of that name. Init hooks run
  // once as the world starts, in the order of registration and `init_after`, and shutdown hooks in the
  // reverse order. The start hook runs after init and whenever it is enabled again; the stop hook runs
  // whenever it is disabled, and before shutdown.
  Self on_init(std::function<void(World&)> hook) const { return on(Moment::Init, std::move(hook)); }
  Self on_start(std::function<void(World&)> hook) const { return on(Moment::Start, std::move(hook)); }
  Self on_stop(std::function<void(World&)> hook) const { return on(Moment::Stop, std::move(hook)); }
  Self on_shutdown(std::function<void(World&)> hook) const { return on(Moment::Shutdown, std::move(hook)); }
  // Runs its init hook after that of another system or group, in any parent.
  Self init_after(std::string_view other) const { return list(&Spec::init_after, other); }

 protected:
  [[nodiscard]] Spec& spec() const { return edit_spec(*storage_, node_); }
  [[nodiscard]] Self self() const { return static_cast<const Self&>(*this); }

  template <class Field, class Value>
  Self set(Field Spec::* field, Value value) const {
    spec().*field = value;
    return self();
  }

  Storage* storage_;
  std::uint32_t node_;

 private:
  Self list(std::vector<std::string> Spec::* field, std::string_view name) const {
    (spec().*field).emplace_back(name);
    return self();
  }
  Self on(Moment moment, std::function<void(World&)> hook) const {
    spec().hook(moment) = [call = std::move(hook)](World& world, void*) { call(world); };
    return self();
  }
};

}  // namespace detail

class GroupBuilder : public detail::Placement<GroupBuilder> {
 public:
  using Placement::Placement;

  // Sets how often the group runs. By default it runs once each time that its parent does. Throws for the
  // Paused group.
  GroupBuilder rate(Rate value) const {
    detail::set_rate(*storage_, node_, std::move(value.pacing_));
    return *this;
  }
  // Declares that the order which its members get from priority and registration is meant. They then count as
  // ordered, as if by `after`, so none runs beside another.
  GroupBuilder chained() const { return set(&detail::Spec::chained, true); }
  // Makes a cycle among its members a finding of the lint instead of an error. The constraint on the
  // earliest-registered member of the cycle is dropped.
  GroupBuilder drop_cycles() const { return set(&detail::Spec::drop_cycles, true); }
};

class SystemBuilder : public detail::Placement<SystemBuilder> {
 public:
  using Placement::Placement;

  // Visits its entities as parallel jobs. The system may then write only to the entity that it is given.
  SystemBuilder parallel() const { return set(&detail::Spec::parallel, true); }
  // Visits only this entity, for as long as it lives and matches, as a script attached to it would.
  SystemBuilder only(Entity entity) const { return set(&detail::Spec::only, entity); }

  // Runs the system only when the condition returns true. It takes parameters as a system does. If there are
  // several, all must hold.
  template <class F>
  SystemBuilder run_if(F condition) const {
    detail::Spec& edited = spec();
    edited.conditions.push_back(detail::make_body<bool>(std::move(condition), *storage_, edited.declaration));
    return *this;
  }
  // Runs the system only when some entity matches these terms.
  template <class... Terms>
  SystemBuilder run_if_any() const {
    return run_if([](const Query<Terms...>& query) { return !query.empty(); });
  }

  // These three list what a system that takes the World touches, so that it need not run alone. Touching
  // anything else then throws WorldError. `reads` and `writes` take components. `uses` takes other parameter
  // types, as in uses<Single<const Score>, Commands>().
  template <class... Components>
  SystemBuilder reads() const {
    return uses<Lookup<const Components>...>();
  }
  template <class... Components>
  SystemBuilder writes() const {
    return uses<Lookup<Components>...>();
  }
  template <class... Params>
  SystemBuilder uses() const {
    static_assert((!detail::ParamOf<Params>::kPerEntity && ...),
                  "list components with reads<>() and writes<>()");
    detail::Declaration& declaration = spec().declaration;
    declaration.narrowed = true;
    (detail::ParamOf<Params>::declare(*storage_, declaration), ...);
    return *this;
  }

  // These two play the system's commands when this group next begins, or ends. By default they play at the
  // end of the built-in group that the system is in.
  SystemBuilder commands_at_begin_of(std::string_view group) const { return commands_at(group, true); }
  SystemBuilder commands_at_end_of(std::string_view group) const { return commands_at(group, false); }

 private:
  [[nodiscard]] SystemBuilder commands_at(std::string_view group, bool begin) const {
    spec().playback_at_begin = begin;
    return set(&detail::Spec::playback_group, group);
  }
};

}  // namespace sametick
