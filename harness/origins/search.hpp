// What every search for an origin is given.
#pragma once

#include <functional>

#include "base/text.hpp"
#include "compare/result.hpp"
#include "launch/execute.hpp"
#include "origins/program_types.hpp"

namespace sametick::harness {

struct Search {
  Source source;  // Its launcher has a deadline.
  Plan good;
  Plan bad;
  Tick tick = 0;  // The first on which the bad run differs, or crashes.
  ProgramTypes& types;
  std::function<void()> on_trial;
  Finding& finding;  // A search adds to its `origins` and `unread`.

  // Something that the search could not look into.
  void note_unread(const std::string& what) const {
    constexpr std::size_t kUnreadMax = 6;
    if (finding.unread.size() < kUnreadMax && !contains(finding.unread, what)) finding.unread.push_back(what);
  }
};

}  // namespace sametick::harness
