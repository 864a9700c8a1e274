// Which entities gained or lost a component since a system last ran. Ask for these as a system's parameters.
//
// Each system is told of each change exactly once, in ascending order of index, however seldom it runs. On
// its first run it is told of every entity that has a T. As in a query, a disabled T counts as absent. A T
// that came and went between two runs, or went and came back, is no change.
//
// What a system in a tick has been told is state, so after a restore it hears again what it heard then. A
// per-frame system is told what the restore changed instead.
#pragma once

#include "sametick/ecs.hpp"

namespace sametick {

// The entities that have a T now, and had none when the system last ran.
template <class T>
struct Gained : std::span<const Entity> {};

// The entities that had a T then, and have none now. The handle of one that was destroyed is stale.
template <class T>
struct Lost : std::span<const Entity> {};

namespace detail {

enum class Change : std::uint8_t { Gained, Lost };

void declare_tracking(const Table& table, Declaration& into);
// For the system that is running on this thread.
std::span<const Entity> system_changes(Storage& storage, const Table& table, Change change);

template <class List, class T, Change C>
struct ChangesParam : PerRun {
  static void declare(Storage& storage, Declaration& into) {
    declare_tracking(storage.table(type_of<T>()), into);
  }
  static List make(const Call& call) {
    return {system_changes(call.storage, call.storage.table(type_of<T>()), C)};
  }
};

template <class T>
struct Param<Gained<T>> : ChangesParam<Gained<T>, T, Change::Gained> {};
template <class T>
struct Param<Lost<T>> : ChangesParam<Lost<T>, T, Change::Lost> {};

}  // namespace detail
}  // namespace sametick
