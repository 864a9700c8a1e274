// The names by which reports call entities and values, where the schema gives any.
#pragma once

#include <cstdint>
#include <string>

#include "state/snapshot.hpp"

namespace sametick::harness {

// "Imp", or "type 11" for a value that has no name; empty if the entity has no kind. It is for the entity's
// row in this component, as an engine may use one id for unrelated rows of different components.
[[nodiscard]] std::string entity_kind(const Schema& schema, const Snapshot& state, std::uint32_t component,
                                      std::uint64_t id);

// Empty if the field's declaration does not name this value.
[[nodiscard]] std::string value_name(const Field& field, std::uint64_t bits);

// Each name that the field's declaration gives, with its value.
[[nodiscard]] std::vector<std::pair<std::string, std::uint64_t>> named_values(const Field& field);

// The text in an array of characters; none if the field is another, or the array holds what is not text.
[[nodiscard]] std::optional<std::string_view> characters_in(const Field& field, std::string_view items);

// As item_text, but a reference may be "null" or "dangling".
[[nodiscard]] std::string reported_item(Type type, std::uint64_t bits);

}  // namespace sametick::harness
