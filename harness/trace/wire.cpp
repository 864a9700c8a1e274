#include "trace/wire.hpp"

#include "base/error.hpp"
#include "state/schema_rules.hpp"

namespace sametick::harness {

void malformed(const char* cause) { throw InputError(cause); }

void check_limit(std::uint64_t count, std::uint64_t limit, const char* things) {
  if (count > limit) throw InputError(over_the_limit(count, limit, things));
}

std::uint64_t WireReader::varint() {
  std::uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const std::uint64_t byte = fixed<std::uint8_t>();
    if (shift == 63 && byte > 1) malformed("a number has more than 64 bits");
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
}

std::uint32_t WireReader::index(std::uint64_t end, const char* cause) {
  const std::uint64_t value = varint();
  if (value >= end) malformed(cause);
  return static_cast<std::uint32_t>(value);
}

}  // namespace sametick::harness
