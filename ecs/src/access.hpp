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
  Pages,     // Can they run side by side?
  Entities,  // Can their order matter?
};

std::optional<Conflict> find_conflict(const Node& first, const Node& second, Grain grain);

// Refuses unless the caller is outside any system, or in one that runs alone.
void require_exclusive(const Storage& storage, std::string_view action);

}  // namespace sametick::detail
