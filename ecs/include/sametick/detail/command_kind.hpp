#pragma once

#include "sametick/detail/leaves.hpp"

namespace sametick::detail {

// One type of command that players give.
struct CommandKind {
  struct Field {
    Leaf leaf;
    std::optional<std::pair<double, double>> range{};
    std::optional<std::uint32_t> among{};  // The table of the entities that random commands choose from.
  };
  struct Given {
    std::uint32_t player;
    std::vector<std::byte> command;
  };

  const Type* type;
  std::uint32_t event;  // The table of the event that carries it to systems, along with its player.
  std::vector<Field> fields{};
  // Neither list is state.
  std::vector<Given> waiting{};
  std::vector<Given> latched{};  // Those of the last tick, by player.
};

}  // namespace sametick::detail
