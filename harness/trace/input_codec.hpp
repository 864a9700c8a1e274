// Each tick's inputs, stored as what changed since the tick before.
#pragma once

#include <string>
#include <vector>

#include "scenario/scenario.hpp"
#include "trace/wire.hpp"

namespace sametick::harness {

// An input's value as a trace stores it; empty for zero.
struct StoredInput {
  std::uint32_t input = 0;
  std::uint32_t player = 0;
  std::string bytes;
  bool operator==(const StoredInput&) const = default;
};

// Ordered by input and then player, without the zeros. Of two values for one input and player, the later
// wins.
[[nodiscard]] std::vector<StoredInput> stored_inputs(const Schema& schema,
                                                     const std::vector<InputValue>& inputs);
void append_input_changes(const std::vector<StoredInput>& before, const std::vector<StoredInput>& now,
                          std::string& out);
void apply_input_changes(const Schema& schema, WireReader& in, std::vector<InputValue>& inputs);

}  // namespace sametick::harness
