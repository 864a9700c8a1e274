// A parent starts `COMMAND --sametick-child NUMBER` and writes one Request record to its standard input. The
// child writes kGreeting, then records: pieces of the trace and heartbeats, and last a Reply or the news of
// its death. That news is followed by a record for each frame of its stack, and an empty one.
// The number is 0 for an unpinned run, and otherwise one more than the layout. A child that was started
// without the shim executes itself again with it, and says in its Reply how the parent could save it that.
// A child that inherits a SharedPage keeps its Progress there, and sends no heartbeats. It then has no thread
// of ours, so it can be forked, and its last tick is known however it dies.
#pragma once

#include <cstdint>
#include <string_view>

namespace sametick::harness {

constexpr std::uint32_t kProtocolVersion = 1;
// The protocol only grows, and a child ignores fields that it does not know. So it says which it knows, in
// Description.revision. Revision 1 added the loads of Plan.work, Plan.show_interval and Plan.shows_twice.
// Revision 2 added Plan.inspection.
constexpr std::uint32_t kProtocolRevision = 2;
constexpr std::string_view kChildFlag = "--sametick-child";
// What the program printed before it reached sametick_main comes ahead of this, and is skipped.
constexpr std::string_view kGreeting = "\x8Fsametick child\r\n\x1A\n";

// The body of a heartbeat or a death: these little-endian words, then the name of the open phase.
struct Pulse {
  std::uint64_t steps = 0;
  std::uint64_t tick = 0;
  std::uint32_t signal = 0;
  std::uint32_t hook = 0;
};

// The body of a stack frame: these little-endian words, then the build id, then the path of the module.
// Frames are sent one by one, since a damaged stack may crash the child again before it has walked them all.
struct FrameHeader {
  std::uint64_t offset = 0;
  std::uint64_t build_id_bytes = 0;
};

}  // namespace sametick::harness
