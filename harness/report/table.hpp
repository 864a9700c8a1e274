#pragma once

#include <string>
#include <vector>

namespace sametick::harness {

using Table = std::vector<std::vector<std::string>>;

// A line of printable text for each row. The columns from `first_right` on are aligned to the right.
[[nodiscard]] std::vector<std::string> align_columns(const Table& table,
                                                     std::size_t first_right = std::string::npos);

}  // namespace sametick::harness
