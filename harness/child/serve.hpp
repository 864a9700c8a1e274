#pragma once

#include "base/bytes.hpp"
#include "protocol/plan.hpp"
#include "protocol/progress.hpp"

namespace sametick::harness {

// Carries out a request in this process. If the simulation fails, the reply has the error.
[[nodiscard]] Reply serve(const Request& request, ByteSource& input, ByteSink& output, Progress& progress);

// Executes this program again with the shim preloaded, as shim::load does, and from the folder where it
// began.
void load_shim(std::vector<std::string> words, unsigned layout);

}  // namespace sametick::harness
