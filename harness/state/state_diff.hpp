#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "state/snapshot.hpp"

namespace sametick::harness {

struct Cell {
  std::string text;  // A value; or for a whole row "present", "absent", "enabled" or "disabled".
  std::string bits;  // "0x3fc00000", for floats only.
  std::string name;  // "Fleeing", if the schema names the value.
  bool operator==(const Cell&) const = default;
};

struct FieldDifference {
  std::optional<std::uint64_t> entity;  // None for a global.
  std::string entity_text;              // "17", or "17v2" for slot 17 in its generation 2.
  std::string component;
  std::string field;  // "y", "v[2]", "[3].x", "length"; empty when the whole row differs.
  Cell a;
  Cell b;
  std::optional<std::uint64_t> ulps;
  std::optional<Cell> before;           // The value in both runs before the blamed system ran.
  std::string kind;                     // Of the entity, if the schema gives it one: "Imp".
  std::optional<std::uint64_t> offset;  // Of the first byte that differs in a blob, or in a long text.
  // "Velocity.y", "Path[3].x", "Velocity"; or "hp", for a log's column that names no component.
  [[nodiscard]] std::string name() const;
};

struct FieldCount {
  std::string component;
  std::string field;  // Without an index.
  std::uint64_t entities = 0;
};

struct StateDiff {
  // The first `limit` differences, and after those up to limit / 20 for each component.
  std::vector<FieldDifference> first;
  std::vector<FieldCount> counts;  // Of everything that differs, in the same order.
  std::uint64_t entities = 0;      // Distinct entities that differ.
  std::map<std::string, std::uint64_t> entities_by_component;  // Likewise. Not stored.
  [[nodiscard]] bool empty() const { return counts.empty(); }
};

struct StateRef {
  const Schema& schema;
  const Snapshot& state;
};

struct DiffOptions {
  std::size_t limit = 2000;
  std::vector<std::string> components_first;  // Then the others by name, and bookkeeping last.
  const StateRef* before = nullptr;           // Fills FieldDifference::before.
};

// Compares the components and fields that both have, by name, bit for bit. Within a component, entities
// ascend. Fields whose types differ are compared by value.
[[nodiscard]] StateDiff diff_states(StateRef a, StateRef b, const DiffOptions& options = {});

}  // namespace sametick::harness
