#pragma once

#include <string>
#include <vector>

#include "scenario/scenario.hpp"
#include "state/snapshot.hpp"

namespace sametick::harness {

// What the state fails to meet, in words: "expected at least 1001 entities with Velocity, found 1000".
[[nodiscard]] std::vector<std::string> unmet(const Expectation& expectation, const Schema& schema,
                                             const Snapshot& state, const Labels& labels);

// Whether the bound gives the text that an array of characters must hold.
[[nodiscard]] bool is_about_characters(const Bound& bound, const Field& field);

// Whether the field is a column of its component's list.
[[nodiscard]] bool is_list_field(const Component& component, const Field& field);

}  // namespace sametick::harness
