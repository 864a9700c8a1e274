// A parent starts `COMMAND --sametick-child NUMBER` and writes one Request record to its standard input. The
// child writes kGreeting, then records: pieces of the trace and heartbeats, and last a Reply or the news of
// its death. The number is 0 for an unpinned run, and otherwise one more than the layout.
#pragma once

#include <cstdint>
#include <string_view>

namespace sametick::harness {

constexpr std::uint32_t kProtocolVersion = 1;
constexpr std::string_view kChildFlag = "--sametick-child";
// What the program printed before it reached sametick_main comes ahead of this, and is skipped.
constexpr std::string_view kGreeting = "\x8Fsametick child\r\n\x1A\n";

// The body of a heartbeat or a death: these little-endian words, then the name of the open phase.
struct Pulse {
  std::uint64_t progress = 0;
  std::uint64_t tick = 0;
  std::uint64_t signal = 0;
};

}  // namespace sametick::harness
