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
};

struct Declaration {
  void add(const Table& table, Use use);
  void add_query(std::span<const Clause> clauses);

  std::vector<Access> accesses;
  std::vector<std::uint32_t> watched;  // Tables with a change filter.
  std::vector<const Type*> inboxes;    // Singleton buffers of the events that it reads.
  std::vector<const Type*> states;
  bool takes_world = false;  // It could touch anything.
  bool reads_world = false;  // It could read anything.
  bool narrowed = false;     // But it has listed what it touches.
  bool commands = false;
  bool latches = false;
};

}  // namespace sametick::detail
