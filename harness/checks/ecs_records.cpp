#include "checks/ecs_records.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "state/snapshot.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

constexpr std::string_view kPageOwners = "World/Page";
constexpr std::string_view kEntities = "World/Entity";

bool holds_hashed_names(const Component& component) {
  return component.bookkeeping && (component.name == kPageOwners || component.name.ends_with("/commands"));
}

std::set<std::string> synced_names(const Schema& schema) {
  std::set<std::string> names;
  for (const Component& component : schema.components) {
    if (!component.local && !component.bookkeeping) names.insert(component.name);
  }
  return names;
}

struct Placement {
  std::uint64_t entities = 0;
  // For each page that has an owner, the first page with the same one. No name shows in that.
  std::map<std::uint64_t, std::uint64_t> first_pages;
};

Placement placement_of(const Schema& schema, const Snapshot& state) {
  Placement placement;
  const auto entities = schema.find_component(kEntities);
  const auto owners = schema.find_component(kPageOwners);
  if (!entities || !owners || schema.components[*owners].fields.empty()) return placement;
  for_each_row(schema, state, *entities, [&](const Row& /*row*/) { ++placement.entities; });
  std::map<std::string, std::uint64_t> first_of_owner;
  for_each_row(schema, state, *owners, [&](const Row& row) {
    const auto page = static_cast<std::uint32_t>(row.id);  // Without the generation of that slot's entity.
    placement.first_pages[page] = first_of_owner.emplace(row.fields.front(), page).first->second;
  });
  return placement;
}

}  // namespace

bool differs_in_hashed_names(const Schema& before, const Schema& after,
                             const std::vector<std::string>& differing) {
  return synced_names(before) != synced_names(after) &&
         std::ranges::any_of(before.components, [&](const Component& component) {
           return holds_hashed_names(component) && contains(differing, component.name);
         });
}

Schema without_hashed_names(Schema schema) {
  for (Component& component : schema.components) component.local |= holds_hashed_names(component);
  return schema;
}

bool entity_ids_moved(const std::string& path_a, const std::string& path_b, const Divergence& divergence) {
  if (!contains(divergence.components, std::string(kPageOwners))) return false;
  const auto a = open_trace(path_a);
  const auto b = open_trace(path_b);
  const TickRecord* in_a = a->next();
  const TickRecord* in_b = b->next();
  while (in_a != nullptr && in_b != nullptr) {
    if (in_a->tick == in_b->tick && in_a->tick >= divergence.tick && in_a->state && in_b->state) {
      const Placement before = placement_of(a->header().schema, *in_a->state);
      const Placement after = placement_of(b->header().schema, *in_b->state);
      return before.entities == after.entities && before.first_pages != after.first_pages;
    }
    if (in_a->tick <= in_b->tick) {
      in_a = a->next();
    } else {
      in_b = b->next();
    }
  }
  return false;
}

}  // namespace sametick::harness
