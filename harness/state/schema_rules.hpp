// What makes a schema valid, for those that engines declare and those that traces hold. Throws Misuse.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "state/schema.hpp"

namespace sametick::harness {

constexpr std::size_t kNameBytesMax = 1024;
constexpr std::size_t kComponentsMax = 4096;
constexpr std::size_t kFieldsMax = 4096;      // Of one component.
constexpr std::size_t kValueNamesMax = 4096;  // Of one field.
constexpr std::size_t kInputsMax = 4096;
constexpr std::size_t kPrefabsMax = 4096;
constexpr std::size_t kExtentsMax = 32;         // Of one array.
constexpr std::size_t kCommandItemsMax = 4096;  // In one field of a command.
constexpr std::size_t kPlayersMax = 4096;
constexpr std::size_t kRowBytesMax = std::size_t{16} << 20;
constexpr std::size_t kValueBytesMax = std::size_t{128} << 20;  // Of one variable field of one row.

// From and to the numbers of the C API.
[[nodiscard]] Type checked_type(std::int64_t type, const std::string& owner);
[[nodiscard]] Component flagged_component(std::string name, std::uint32_t flags);
[[nodiscard]] std::uint32_t component_flags(const Component& component);

void check_field(const Component& component, const Field& field);
void check_grid(const Schema& schema, const Component& component);
void check_command_field(const Input& command, const Field& field);
void check_input(const Input& input);
void check_players(std::uint32_t players);
[[nodiscard]] std::string over_the_limit(std::uint64_t count, std::uint64_t limit, std::string_view things);
void check_count(std::size_t count, std::size_t limit, const std::string& things);
// Makes all the checks above, and those that need the whole schema, such as for duplicate names.
void check_schema(const Schema& schema);

}  // namespace sametick::harness
