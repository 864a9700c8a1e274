#pragma once

#include <optional>

#include "node.hpp"

namespace sametick::detail {

constexpr bool changes(Use use) { return use == Use::Write || use == Use::Toggle || use == Use::Send; }

struct Conflict {
  static constexpr std::uint32_t kWorld = UINT32_MAX;
  static constexpr std::uint32_t kInput = UINT32_MAX - 1;

  std::uint32_t table;
  bool first_only_reads = false;
};

enum class Grain : std::uint8_t {
  Pages,     // Whether they share a page, which decides if they can run side by side.
  Entities,  // Whether they share an entity, which decides if their order can matter.
};

std::optional<Conflict> find_conflict(const Node& first, const Node& second, Grain grain);

// Refuses unless the caller is outside any system, or in one that runs alone.
void require_exclusive(const Storage& storage, std::string_view action);

}  // namespace sametick::detail
