#pragma once

#include <optional>
#include <string>

#include "scenario/scenario.hpp"

namespace sametick::harness {

// As a person would type it after --set NAME=: strings are not quoted.
[[nodiscard]] std::string literal_text(const Literal& value);
// The parameter's value in the type of its default, if it can be read as that.
[[nodiscard]] std::optional<Literal> param_as(const ParamValue& given, const Literal& fallback);
// The little-endian item of a resolved value; all the bytes of text and blobs. Not for labels.
[[nodiscard]] std::string literal_bytes(const Literal& value, Type type);
// The resolved form of an item, as item_bits gives it.
[[nodiscard]] Literal literal_of(Type type, std::uint64_t bits);
// The inverse of literal_of.
[[nodiscard]] std::uint64_t literal_bits(const Literal& value, Type type);
// The resolved form of a number or truth value as typed, if the type can hold it.
[[nodiscard]] std::optional<Literal> number_as(const Literal& value, Type type);
// Compares bit for bit. Unlike with ==, a NaN equals itself, and -0.0 differs from 0.0.
[[nodiscard]] bool same_literal(const Literal& a, const Literal& b);
// A resolved value as a scenario file has it: readable, and exact.
[[nodiscard]] std::string literal_toml(const Literal& value, Type type);

// Likewise for an item of this field, by its name if it has one.
[[nodiscard]] std::string item_toml(const Literal& value, const Field& field);

}  // namespace sametick::harness
