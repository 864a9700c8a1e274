#pragma once

#include "report/diagnostic.hpp"

namespace sametick::harness {

// A finding's origins with their places, and what could not be read.
[[nodiscard]] std::vector<Remark> origin_remarks(const Finding& finding);

// Empty unless the first origin allows better advice than the cause does.
[[nodiscard]] std::string help_for_origin(const Finding& finding);

}  // namespace sametick::harness
