#include "families.hpp"

#include <algorithm>

#include "sametick/hierarchy.hpp"

namespace sametick::detail {

void destroy_families(Storage& storage, std::vector<Entity>& roots) {
  std::vector<std::pair<Entity, Entity>> links;  // Each parent with one child.
  const Table* table = storage.find_table(type_of<Parent>().key);
  for (std::size_t side = 0; side < kSides && table != nullptr && same_type(table->type(), type_of<Parent>());
       ++side) {
    const Column& column = table->columns[side];
    for_each_bit({column.present, column.pages * kPageWords}, [&](std::size_t slot) {
      const Entity child{static_cast<std::uint32_t>(slot) | (side == 0 ? 0 : kPresentationBit),
                         storage.generations(side)[slot]};
      const Entity parent = reinterpret_cast<const Parent*>(column.data)[slot].entity;
      if (parent) links.emplace_back(parent, child);
    });
  }
  if (!std::is_sorted(links.begin(), links.end())) std::sort(links.begin(), links.end());

  while (!roots.empty()) {
    const Entity next = roots.back();
    roots.pop_back();
    if (storage.alive(next)) storage.destroy(next);
    // Only living children are followed, so a cycle of parents ends.
    auto link = std::lower_bound(links.begin(), links.end(), std::pair{next, Entity{0, 0}});
    for (; link != links.end() && link->first == next; ++link) {
      if (storage.alive(link->second)) roots.push_back(link->second);
    }
  }
}

}  // namespace sametick::detail
