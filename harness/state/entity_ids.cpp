#include "state/entity_ids.hpp"

namespace sametick::harness {

const Pages& pages_of(const Snapshot& state, std::uint32_t component) {
  static const Pages none;
  return component < state.components.size() ? state.components[component] : none;
}

EntityIds::EntityIds(const Schema& schema, const Snapshot& state, std::uint32_t component) {
  if (!schema.dense_ids || !schema.components[component].belongs_to_entities()) return;
  for (std::uint32_t c = 0; c < schema.components.size(); ++c) {
    const Component& each = schema.components[c];
    if (each.generations && !each.fields.at(0).local) generations_ = &pages_of(state, c);
  }
}

std::uint64_t EntityIds::with_generation(std::uint64_t id) const {
  const RowPlace place = generations_ == nullptr ? RowPlace{} : locate_row(*generations_, id);
  if (place.page == nullptr) return id;
  const std::uint64_t generation = load<std::uint32_t>(&place.page->rows[place.row * sizeof(std::uint32_t)]);
  return generation << 32 | id;
}

}  // namespace sametick::harness
