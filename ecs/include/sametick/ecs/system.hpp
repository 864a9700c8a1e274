// Placing systems and groups in the schedule. Siblings run in this order of precedence: first and last, then
// before and after, then priority, then registration.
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

  // The default is FixedStep.
  Self in(std::string_view group) const { return set(&Spec::parent, group); }
  Self first() const { return set(&Spec::first, true); }
  Self last() const { return set(&Spec::last, true); }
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
  // Lower runs first. The default is 128.
  Self priority(int value) const { return set(&Spec::priority, value); }
  // Keeps per-frame work, such as drawing a menu, going while the world is paused.
  Self while_paused() const { return set(&Spec::while_paused, true); }

  // Silences a finding of the lint: about this and anything, or only about this and `other`, which names a
  // system, a group or a component.
  Self waive(Lint kind, std::string_view other = {}) const {
    spec().waivers.push_back({kind, std::string(other)});
    return self();
  }

  // Init hooks run once, in the order of registration and `init_after`; shutdown hooks in the reverse
  // order. Start and stop hooks run after and before those, and whenever it is enabled and disabled.
  // There is one of each: a hook replaces the one given before, or the system's member of that name.
  Self on_init(std::function<void(World&)> hook) const { return on(Moment::Init, std::move(hook)); }
  Self on_start(std::function<void(World&)> hook) const { return on(Moment::Start, std::move(hook)); }
  Self on_stop(std::function<void(World&)> hook) const { return on(Moment::Stop, std::move(hook)); }
  Self on_shutdown(std::function<void(World&)> hook) const { return on(Moment::Shutdown, std::move(hook)); }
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

  GroupBuilder rate(Rate value) const {
    detail::set_rate(*storage_, node_, std::move(value.pacing_));
    return *this;
  }
  // Makes the order of its members a contract, so registration orders them as surely as `after` would.
  GroupBuilder chained() const { return set(&detail::Spec::chained, true); }
  // A cycle among its members is then a warning. The constraint on the earliest-registered of them is
  // dropped.
  GroupBuilder drop_cycles() const { return set(&detail::Spec::drop_cycles, true); }
};

class SystemBuilder : public detail::Placement<SystemBuilder> {
 public:
  using Placement::Placement;

  // Visits its entities as parallel jobs.
  SystemBuilder parallel() const { return set(&detail::Spec::parallel, true); }
  // Visits only this entity, for as long as it lives and matches: a script.
  SystemBuilder only(Entity entity) const { return set(&detail::Spec::only, entity); }

  // The condition takes parameters as a system does, and gives a bool.
  template <class F>
  SystemBuilder run_if(F condition) const {
    detail::Spec& edited = spec();
    edited.conditions.push_back(detail::make_body<bool>(std::move(condition), *storage_, edited.declaration));
    return *this;
  }
  template <class... Terms>
  SystemBuilder run_if_any() const {
    return run_if([](const Query<Terms...>& query) { return !query.empty(); });
  }

  // A system that takes the World runs alone, unless it lists what it touches. Touching more is then an
  // error. `uses` takes parameter types, as in uses<Single<const Score>, Commands>().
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

  SystemBuilder commands_at_begin_of(std::string_view group) const { return commands_at(group, true); }
  SystemBuilder commands_at_end_of(std::string_view group) const { return commands_at(group, false); }

 private:
  [[nodiscard]] SystemBuilder commands_at(std::string_view group, bool begin) const {
    spec().playback_at_begin = begin;
    return set(&detail::Spec::playback_group, group);
  }
};

}  // namespace sametick
