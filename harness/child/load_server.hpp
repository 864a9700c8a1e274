#pragma once

#include "base/bytes.hpp"
#include "protocol/plan.hpp"
#include "protocol/progress.hpp"

namespace sametick::harness {

// Sets the simulation up once, and then loads and plays each save that the parent sends, until its orders
// end. Throws if the simulation fails.
void serve_loads(const Plan& plan, ByteSource& orders, ByteSink& answers, Progress& progress, Reply& reply);

}  // namespace sametick::harness
