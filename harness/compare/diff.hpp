#pragma once

#include <string>
#include <vector>

#include "compare/compare.hpp"
#include "compare/result.hpp"

namespace sametick::harness {

// What a comparison of two recorded runs amounts to: its status, causes and notes. Both must have been read.
[[nodiscard]] ComparisonResult judge(const Comparison& comparison, const TickSource& a, const TickSource& b);

[[nodiscard]] std::string note_on_schemas(const std::vector<std::string>& changes);

// One that diverges comes before one that does not.
[[nodiscard]] bool diverges_earlier(const ComparisonResult& a, const ComparisonResult& b);

// Compares two or more traces or logs.
[[nodiscard]] ComparisonResult diff_files(const std::vector<std::string>& paths,
                                          const CompareOptions& options);

}  // namespace sametick::harness
