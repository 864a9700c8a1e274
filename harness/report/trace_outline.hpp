// What `inspect` prints. Both read the source to its end.
#pragma once

#include "base/bytes.hpp"
#include "trace/trace.hpp"

namespace sametick::harness {

// Never names the file, so that it serves as git's textconv. `every_tick` adds each tick's digests and
// inputs, and the last stored state.
void write_outline_text(TickSource& source, bool every_tick, ByteSink& out);
void write_outline_json(TickSource& source, ByteSink& out);

}  // namespace sametick::harness
