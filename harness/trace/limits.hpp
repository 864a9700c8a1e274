// The limits of a trace, each far above real use. Those of its schema are in state/schema_rules.hpp.
#pragma once

#include <cstddef>

namespace sametick::harness {

constexpr std::size_t kRecordBytesMax = std::size_t{256} << 20;
constexpr std::size_t kHeaderBytesMax = std::size_t{64} << 20;
constexpr std::size_t kHeaderMemoryMax = std::size_t{384} << 20;  // Once it is parsed.
constexpr std::size_t kBlockBytesMax = std::size_t{512} << 20;   // A chunk's details or states, decompressed.
constexpr std::size_t kStateMemoryMax = std::size_t{768} << 20;  // One tick's states, once they are read.
constexpr std::size_t kChunkTicksMax = 4096;
constexpr std::size_t kIndexEntriesMax = 4096;
constexpr std::size_t kPhasesMax = 65536;
constexpr std::size_t kTickStepsMax = std::size_t{1} << 20;
constexpr std::size_t kDrawCountsMax = 65536;  // In one tick, and in the latest steps of all phases.
constexpr std::size_t kTickInputsMax = std::size_t{1} << 20;
constexpr std::size_t kLabelsMax = std::size_t{1} << 21;

}  // namespace sametick::harness
