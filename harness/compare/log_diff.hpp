#pragma once

#include "compare/compare.hpp"
#include "logs/masked_lines.hpp"

namespace sametick::harness {

// Compares two text logs, or a log and a trace. They agree only if every record in the range that they share
// was compared, or was replaced by a rollback.
[[nodiscard]] ComparisonResult diff_logs(LogFile a, LogFile b, const CompareOptions& options);

// Of two lines that differ.
[[nodiscard]] Divergence line_divergence(const MaskedLine& a, const MaskedLine& b);

// Compares two texts line by line, as --lines asks.
[[nodiscard]] ComparisonResult diff_lines(const LogFile& a, const LogFile& b, const LogOptions& options);

}  // namespace sametick::harness
