// Finds the line that wrote a shown field. Its address is found by experiment: of the places in memory that
// hold its value, it is the one whose change the show hook passes on. A value that the hook works out has
// none.
#pragma once

#include "origins/search.hpp"

namespace sametick::harness {

// `value` picks the side of the finding's differences that the run of this plan has. Throws a RunError if a
// run fails, or the time is up.
void find_last_writer(const Search& search, const Plan& plan, Cell FieldDifference::* value);

}  // namespace sametick::harness
