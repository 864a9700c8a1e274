// The part of `host` that varies the files in the user's home and XDG folders.
#pragma once

#include <string>
#include <vector>

#include "checks/check.hpp"

namespace sametick::harness {

struct HomeOutcome {
  std::string covered;          // What was and was not varied, in words.
  bool is_independent = false;  // The simulation gives the baseline with an empty home folder.
};

// Runs the scenario with another home folder, and adds that trial to `trials` if the state then differs.
[[nodiscard]] HomeOutcome add_home_trial(Lab& lab, std::vector<Trial>& trials);

[[nodiscard]] bool is_home_trial(const Trial& trial);

// Names the files that matter.
void narrow_home(Lab& lab, Trial& failed, Diagnosis& diagnosis);

}  // namespace sametick::harness
