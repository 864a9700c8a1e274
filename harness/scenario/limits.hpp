// The limits of a scenario, each far above real use.
#pragma once

#include <cstdint>

namespace sametick::harness {

constexpr std::uint64_t kScenarioBytesMax = 64 << 20;
constexpr std::uint64_t kScenarioValuesMax = 6'000'000;
constexpr std::uint64_t kScenarioEntriesMax = 2'000'000;  // Edits, inputs and expectations together.
constexpr std::uint64_t kTableValuesMax = 1'000'000;      // Below one [[table]] header.
constexpr std::uint64_t kTableDotsMax = 20'000;           // Likewise; toml++ is quadratic in dotted keys.
constexpr std::uint64_t kKeyPartsMax = 32;
constexpr std::uint64_t kNestingMax = 32;
constexpr std::uint64_t kKeyBytesMax = 1024;  // Once nested tables are flattened.
constexpr std::uint64_t kFlatKeyBytesMax = 256 << 20;
constexpr std::uint64_t kTicksMax = 1'000'000'000;
constexpr std::uint64_t kTickRateMax = 100'000;
constexpr std::uint64_t kSpawnedEntitiesMax = 1 << 24;  // By all the spawns together.
constexpr std::uint64_t kRandomInputBytesMax = 4096;

}  // namespace sametick::harness
