#pragma once

#include <string>
#include <vector>

#include "result/compare.hpp"
#include "result/result.hpp"

namespace sametick::harness {

// What a comparison of two recorded runs amounts to: its status, causes and notes. Both must have been read.
[[nodiscard]] ComparisonResult judge(const Comparison& comparison, const TickSource& a, const TickSource& b);

// Compares two or more traces or logs.
[[nodiscard]] ComparisonResult diff_files(const std::vector<std::string>& paths,
                                          const CompareOptions& options);

}  // namespace sametick::harness
