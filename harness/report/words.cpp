#include "report/words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace sametick::harness {

std::string duration_text(std::uint64_t ns) {
  if (ns < 1000) return fmt::format("{} ns", ns);
  double value = static_cast<double>(ns) / 1000;
  const char* unit = "us";
  for (const char* larger : {"ms", "s"}) {
    if (value < 999.5) break;
    value /= 1000;
    unit = larger;
  }
  return fmt::format("{:.{}f} {}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, unit);
}

std::string size_text(std::uint64_t bytes) {
  if (bytes < (1U << 20)) return fmt::format("{} KiB", (bytes + 1023) / 1024);
  return fmt::format("{:.1f} MiB", static_cast<double>(bytes) / (1U << 20));
}

std::string some_in_words(std::vector<std::string> parts, std::size_t most, std::uint64_t total) {
  total = std::max<std::uint64_t>(total, parts.size());
  parts.resize(std::min(parts.size(), most));
  if (total > parts.size()) parts.push_back(fmt::format("{} more", total - parts.size()));
  return in_words(parts);
}

}  // namespace sametick::harness
