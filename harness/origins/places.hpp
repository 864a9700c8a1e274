// From what a watchpoint caught to the places of an origin.
#pragma once

#include "origins/search.hpp"

namespace sametick::harness {

// Nothing if no code of the user's was on the stack, or if the access was the harness's own.
[[nodiscard]] std::optional<OriginPlace> place_of(const std::optional<RunPoint>& point, Role role);

// The same for a read of this variable, whose name helps to find the line if the compiler gives none.
[[nodiscard]] std::optional<OriginPlace> place_of_read(std::optional<RunPoint> point,
                                                       const std::string& variable);

// Keeps the places in the order of their roles.
void add_place(Origin& origin, std::optional<OriginPlace> place);
void add_declaration(Origin& origin, const Declaration& declared);

// Returns false, and notes why, if the answer says that there are no watchpoints.
[[nodiscard]] bool could_watch(const Search& search, const InspectAnswer& answer);

}  // namespace sametick::harness
