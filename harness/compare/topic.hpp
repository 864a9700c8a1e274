#pragma once

#include <string>

#include "compare/result.hpp"

namespace sametick::harness {

// The name under which a language's runtime knows this kind of failure (see <sametick/runtime.h>). Empty if
// no trial failed.
[[nodiscard]] std::string topic_of(const CheckResult& check);

}  // namespace sametick::harness
