// What a system touches, as read off its parameters' types.
#pragma once

#include <vector>

#include "sametick/detail/storage.hpp"

namespace sametick::detail {

// A query is a list of clauses. `AnyOf` starts a set of alternatives, and `OrElse` continues it.
enum class Role : std::uint8_t { Read, Write, MaybeRead, MaybeWrite, With, Without, AnyOf, OrElse, Changed };

struct Clause {
  Table* table;
  Role role;
};

struct Access {
  std::uint32_t table;
  Use use;
  // Only entities with and without these are touched.
  std::vector<std::uint32_t> with{};
  std::vector<std::uint32_t> without{};
  bool own_entity = false;  // Only the entity that the system is called for is touched.
};

struct Declaration {
  void add(const Table& table, Use use);
  void add_query(std::span<const Clause> clauses);
  // The query for whose matches the system is called.
  void add_own_query(std::span<const Clause> clauses);

  std::vector<Access> accesses;
  std::vector<std::uint32_t> watched;  // Tables with a change filter.
  std::vector<std::uint32_t> tracked;  // Tables that it asks for with Gained or Lost.
  std::vector<const Type*> inboxes;    // Singleton buffers of the events that it reads.
  std::vector<const Type*> states;
  bool takes_world = false;  // It could touch anything.
  bool reads_world = false;  // It could read anything.
  bool narrowed = false;     // But it has listed what it touches.
  bool per_entity = false;
  bool commands = false;
  bool latches = false;
};

}  // namespace sametick::detail
