#pragma once

#include <string>

#include "checks/lab.hpp"

namespace sametick::harness {

struct GoldenReview {
  Verdict verdict = Verdict::kUnchanged;
  std::string change;  // In one line.
  Finding finding;
  std::string obstacle;  // Why there is no verdict, if so.
};

// Holds the baseline against a golden. A damaged one is an InputError.
[[nodiscard]] GoldenReview review_golden(Lab& lab, const std::string& path);

// "first at tick 412, in Reload: Weapon.cooldown 30 -> 28 on 14 entities"
[[nodiscard]] std::string change_in_words(const Divergence& divergence);

}  // namespace sametick::harness
