// Players' commands inside a BYTES input, in the form that sametick_declare_command describes.
//
// What a scenario gives must follow from the scenario alone, so that it can be compared with a golden,
// spelled out and shrunk without running anything. So an entity is an id, or stands for one: a label, which
// the child replaces before the engine reads it, or SAMETICK_ANY_ENTITY, which the engine replaces.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.hpp"
#include "scenario/expectation.hpp"

namespace sametick::harness {

// The items of each field.
using PlayerCommand = std::vector<std::string>;

// None if the bytes are not commands of this input.
[[nodiscard]] std::optional<std::vector<PlayerCommand>> decode_commands(const Input& input,
                                                                        std::string_view bytes);
[[nodiscard]] std::string encode_commands(const Input& input, const std::vector<PlayerCommand>& commands);

// Up to two valid commands. Any change to how they are drawn changes users' goldens.
[[nodiscard]] std::string draw_commands(const Input& input, SeededRandom& random);

// Whether the field's range allows the item; or without one, whether it is finite, and a named value if the
// field has any.
[[nodiscard]] bool is_allowed(const Field& field, std::uint64_t bits);

// The id that stands for a label.
[[nodiscard]] std::uint64_t label_id(std::string_view label);
[[nodiscard]] bool is_label_id(std::uint64_t id);
// Whether a label in this field can stand for any number of entities.
[[nodiscard]] bool is_entity_list(const Field& field);

// The inputs with entities in place of labels. A label that has none is left out of a list, and otherwise
// gives the field's fallback: a wrong guess may give a command before its tick.
[[nodiscard]] std::vector<InputValue> with_labels_replaced(const Schema& schema,
                                                           std::vector<InputValue> inputs,
                                                           const Labels& labels);

}  // namespace sametick::harness
