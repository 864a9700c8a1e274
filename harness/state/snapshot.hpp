#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "state/schema.hpp"

namespace sametick::harness {

struct Page;

// All the synced state at one moment. Unchanged pages are shared, so a copy is cheap.
struct Snapshot {
  std::vector<std::vector<std::shared_ptr<const Page>>> components;  // As in the schema; pages ascend.
};

// One entity's component.
struct Row {
  std::uint64_t id = 0;  // With its generation, if the schema has them.
  bool enabled = true;
  // The little-endian items of each field of the component; empty for a local one.
  std::vector<std::string_view> fields;
};

// In ascending order of slot or id. The row is valid during the call.
void for_each_row(const Schema& schema, const Snapshot& state, std::uint32_t component,
                  const std::function<void(const Row&)>& visit);
// The row points into `state`, which must outlive it.
[[nodiscard]] std::optional<Row> find_row(const Schema& schema, const Snapshot& state,
                                          std::uint32_t component, std::uint64_t id);

// "17", or "17v2" for slot 17 in its generation 2.
[[nodiscard]] std::string entity_text(const Schema& schema, std::uint64_t id);
// Names the first NaN, as in "entity 3 Position.x". Pages that `state` shares with `known_clean` are skipped.
[[nodiscard]] std::optional<std::string> find_nan(const Schema& schema, const Snapshot& state,
                                                  const Snapshot& known_clean);

// One item, widened: signed integers are sign-extended, and floats keep their bits.
[[nodiscard]] std::uint64_t item_bits(Type type, std::string_view items, std::size_t index);
[[nodiscard]] double item_number(Type type, std::uint64_t bits);
// The shortest text that reads back as these bits: "1.5", "-0.0", "inf", "nan(0x7fc00001)", "true".
[[nodiscard]] std::string item_text(Type type, std::uint64_t bits);

}  // namespace sametick::harness
