// Turns a function into a system's body: its parameters say what it touches, and are made anew for each run.
#pragma once

#include "sametick/detail/box.hpp"
#include "sametick/ecs/params.hpp"
#include "sametick/ecs/query.hpp"
#include "sametick/ecs/random.hpp"
#include "sametick/ecs/time.hpp"

namespace sametick {
class World;
}

namespace sametick::detail {

struct Call {
  World& world;
  Storage& storage;
  const Time& time;
  bool parallel;
  Entity only;
};

struct Body {
  Box callable;
  bool (*run)(void* callable, const Call& call) = nullptr;
};

// These are about the system that is running on this thread.
void* system_state(Storage& storage, const Type& type);
const RawBuffer& system_inbox(Storage& storage, const Type& type);
void* find_service(Storage& storage, const Table& table);

// Specialised for each parameter that is made once for a run. Any other is a term of the system's own query.
template <class P>
struct Param {
  static constexpr bool kPerEntity = true;
  static void declare(Storage&, Declaration&) {}
  static With<> make(const Call&) { return {}; }
};

struct PerRun {
  static constexpr bool kPerEntity = false;
  static void declare(Storage&, Declaration&) {}
};

template <class T>
inline constexpr Use kUseOf = std::is_const_v<T> ? Use::Read : Use::Write;

template <class T, Kind K, Use U>
struct Uses : PerRun {
  static Table& table(Storage& storage) { return storage.table(type_of<T, K>()); }
  static void declare(Storage& storage, Declaration& into) { into.add(table(storage), U); }
};

template <>
struct Param<Time> : PerRun {
  static Time make(const Call& call) { return call.time; }
};
template <>
struct Param<Random> : PerRun {
  static Random make(const Call& call) { return current_random(call.storage); }
};
template <>
struct Param<Input> : PerRun {
  static Input make(const Call& call) { return Input(*call.storage.scheduler); }
};
template <>
struct Param<InputLatch> : PerRun {
  static void declare(Storage&, Declaration& into) { into.latches = true; }
  static InputLatch make(const Call& call) { return InputLatch(*call.storage.scheduler); }
};
template <>
struct Param<Commands> : PerRun {
  static void declare(Storage&, Declaration& into) { into.commands = true; }
  static Commands make(const Call& call) { return Commands(call.storage); }
};
template <>
struct Param<World&> : PerRun {
  static void declare(Storage&, Declaration& into) { into.takes_world = true; }
  static World& make(const Call& call) { return call.world; }
};
template <>
struct Param<const World&> : PerRun {
  static void declare(Storage&, Declaration& into) { into.reads_world = true; }
  static const World& make(const Call& call) { return call.world; }
};
template <class... Terms>
struct Param<Query<Terms...>> : PerRun {
  static void declare(Storage& storage, Declaration& into) {
    into.add_query(Clauses<Terms...>(storage).list);
  }
  static Query<Terms...> make(const Call& call) { return Query<Terms...>(call.storage); }
};
template <class T>
struct Param<Lookup<T>> : Uses<T, Kind::Component, kUseOf<T>> {
  static Lookup<T> make(const Call& call) { return Lookup<T>(call.storage); }
};
template <class T>
struct Param<Toggle<T>> : Uses<T, Kind::Component, Use::Toggle> {
  static Toggle<T> make(const Call& call) { return Toggle<T>(call.storage); }
};
template <class T>
struct Param<Single<T>> : Uses<T, Kind::Singleton, kUseOf<T>> {
  static Single<T> make(const Call& call) {
    return Single<T>(reinterpret_cast<T*>(Storage::singleton(Param::table(call.storage))));
  }
};
template <class T>
struct Param<Service<T>> : Uses<T, Kind::Service, kUseOf<T>> {
  static Service<T> make(const Call& call) {
    return Service<T>(static_cast<T*>(find_service(call.storage, Param::table(call.storage))));
  }
};
template <class T>
struct Param<State<T>> : PerRun {
  static void declare(Storage&, Declaration& into) { into.states.push_back(&type_of<T, Kind::Singleton>()); }
  static State<T> make(const Call& call) {
    return State<T>(static_cast<T*>(system_state(call.storage, type_of<T, Kind::Singleton>())));
  }
};
template <class E>
struct Param<EventWriter<E>> : Uses<E, Kind::Event, Use::Send> {
  static EventWriter<E> make(const Call& call) { return EventWriter<E>(call.storage); }
};
template <class E>
struct Param<EventReader<E>> : PerRun {
  static void declare(Storage& storage, Declaration& into) {
    into.add(storage.table(type_of<E, Kind::Event>()), Use::Read);
    into.inboxes.push_back(&type_of<Buffer<E>, Kind::Singleton>());
  }
  static EventReader<E> make(const Call& call) {
    const RawBuffer& inbox = system_inbox(call.storage, type_of<Buffer<E>, Kind::Singleton>());
    return {static_cast<const E*>(inbox.data), inbox.size};
  }
};

template <class P>
using ParamOf =
    Param<std::conditional_t<std::is_same_v<std::remove_cvref_t<P>, World>, P, std::remove_cvref_t<P>>>;

template <class P>
constexpr auto term_of() {
  using Bare = std::remove_cvref_t<P>;
  if constexpr (!ParamOf<P>::kPerEntity) {
    return Tag<With<>>{};
  } else if constexpr (!(Described<Bare> || BufferTraits<Bare>::value) || std::is_same_v<P, Bare&>) {
    return Tag<Bare>{};
  } else {
    return Tag<const Bare>{};
  }
}

template <class P>
using TermOf = std::remove_pointer_t<decltype(untag(term_of<P>()))>;

template <class Result, class... Ps>
struct Signature {
  using Returns = Result;
  static constexpr bool kPerEntity = (false || ... || ParamOf<Ps>::kPerEntity);
  using OwnClauses = Clauses<TermOf<Ps>...>;

  static void declare([[maybe_unused]] Storage& storage, Declaration& into) {
    (ParamOf<Ps>::declare(storage, into), ...);
    if constexpr (kPerEntity) into.add_own_query(OwnClauses(storage).list);
    if constexpr (sizeof...(Ps) == 0 && std::is_void_v<Result>) into.takes_world = true;
  }

  template <class F>
  static bool run(F& function, const Call& call) {
    return run_with(function, call, std::index_sequence_for<Ps...>{},
                    Same<decltype(ParamOf<Ps>::make(call))>{ParamOf<Ps>::make(call)}...);
  }

 private:
  template <class P, std::size_t I, class Made>
  static auto source(const Made& made, const Batch& batch) {
    if constexpr (ParamOf<P>::kPerEntity) {
      return Term<TermOf<P>>::source(batch.selection, OwnClauses::kOffsets[I], batch.side);
    } else {
      return made;
    }
  }

  template <class F, std::size_t... I, class... Made>
  static bool run_with(F& function, [[maybe_unused]] const Call& call, std::index_sequence<I...>,
                       Made... made) {
    if constexpr (kPerEntity) {
      static_assert(!std::is_same_v<Result, bool>, "a run condition takes a Query, not components");
      const OwnClauses clauses(call.storage);
      walk({&call.storage, clauses.list, call.only}, call.parallel ? Split::Freely : Split::Not,
           [&](const Batch& batch) { for_each_match(function, batch.runs, source<Ps, I>(made, batch)...); });
      return true;
    } else if constexpr (std::is_void_v<Result>) {
      function(made.value...);
      return true;
    } else {
      return function(made.value...);
    }
  }
};

template <class R, class... Ps>
Signature<R, Ps...> signature_of(R (*)(Ps...));
template <class R, class C, class... Ps>
Signature<R, Ps...> signature_of(R (C::*)(Ps...));
template <class R, class C, class... Ps>
Signature<R, Ps...> signature_of(R (C::*)(Ps...) const);

template <class F>
concept HasUpdate = requires { &F::update; };

template <class F>
auto signature_for() {
  if constexpr (std::is_pointer_v<F>) {
    return decltype(signature_of(F{})){};
  } else if constexpr (HasUpdate<F>) {
    return decltype(signature_of(&F::update)){};
  } else {
    static_assert(
        requires { &F::operator(); },
        "a system is a function, a lambda without `auto` parameters, or a class with one `update`");
    return decltype(signature_of(&F::operator())){};
  }
}

template <class Result, class F>
Body make_body(F function, Storage& storage, Declaration& into) {
  using Parameters = decltype(signature_for<F>());
  static_assert(std::is_same_v<typename Parameters::Returns, Result>,
                "a system returns nothing, and a run condition returns a bool");
  Parameters::declare(storage, into);
  return {Box::of(std::move(function)), [](void* callable, const Call& call) {
            F& object = *static_cast<F*>(callable);
            if constexpr (HasUpdate<F>) {
              auto update = [&object](auto&&... arguments) { return object.update(arguments...); };
              return Parameters::run(update, call);
            } else {
              return Parameters::run(object, call);
            }
          }};
}

}  // namespace sametick::detail
