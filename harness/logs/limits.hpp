// The limits of a text log, each far above real use.
#pragma once

#include <cstddef>

namespace sametick::harness {

constexpr std::size_t kLogLineBytesMax = 64 << 20;
constexpr std::size_t kLogLineValuesMax = 1'000'000;
constexpr std::size_t kLogColumnsMax = 16'384;
constexpr std::size_t kLogNameBytesMax = 1024;
constexpr std::size_t kLogNestingMax = 32;
constexpr std::size_t kLogTitleLinesMax = 100'000;
constexpr std::size_t kLogTickCellsMax = 16'000'000;
constexpr std::size_t kLogTickBytesMax = 512 << 20;
constexpr std::size_t kLogRestartsMax = 4'000'000;

// Of what one run of an unmodified program writes.
constexpr std::size_t kOutputBytesMax = 1 << 30;
constexpr std::size_t kOutputPiecesMax = 50'000'000;

}  // namespace sametick::harness
