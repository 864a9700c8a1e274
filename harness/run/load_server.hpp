#pragma once

#include "base/bytes.hpp"
#include "run/progress.hpp"
#include "trace/plan.pb.h"

namespace sametick::harness {

// Sets the simulation up once, and then loads and plays each save that the parent sends, until its orders
// end. Throws if the simulation fails.
void serve_loads(const pb::Plan& plan, ByteSource& orders, ByteSink& answers, Progress& progress,
                 pb::Reply& reply);

}  // namespace sametick::harness
