// What a chunk's encoder and decoder agree on.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace sametick::harness {

// The first byte of each tick's details.
enum TickFlag : std::uint8_t {
  kInputsChange = 1,
  kHasComponentDigests = 2,
  kHasSteps = 4,
  kHasState = 8,
  kHasCheckpoint = 16,
  kTickFlagsEnd = 32
};

// The byte after each step's phase.
enum StepFlag : std::uint8_t {
  kNewDigest = 1,
  kNewQueued = 2,
  kNewDraws = 4,
  kStepHasState = 8,
  kStepHasStateDigest = 16,
  kStepFlagsEnd = 32
};

// A step is stored as how it differs from the last one of its phase in the chunk.
struct LastStep {
  std::uint32_t digest = 0;
  std::uint32_t queued = 0;
  std::map<std::string, std::uint64_t> draws;
};

}  // namespace sametick::harness
