#pragma once

#include "checks/verify.hpp"

namespace sametick::harness {

// `git bisect` looks for a change of behaviour among commits that also add fields. With this, `golden` and
// `build` fail only if a field that both sides have diverges. Where that cannot be told for every tick, they
// give an error, so that git skips the commit.
void judge_by_behaviour(VerifyOptions& options);

}  // namespace sametick::harness
