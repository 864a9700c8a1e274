#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "scenario/scenario.hpp"

namespace sametick::harness {

// "spawn", "set"...: the name of its table.
[[nodiscard]] const char* edit_name(EditKind kind);

// Records when the script spawns entities under each label, so that every use of a label can be checked.
// `scenario` must outlive it.
class LabelBook {
 public:
  explicit LabelBook(const Scenario& scenario);
  // Returns how many entities have the label after the first `edits` edits. Throws InputError if there are
  // none.
  std::uint64_t require(const std::string& label, std::size_t edits, Line line) const;
  [[nodiscard]] std::size_t edits_up_to(Tick tick) const;
  void check_targets() const;

 private:
  const Scenario& scenario_;
  // For each label: the index of each spawn, and the number of entities so far.
  std::map<std::string, std::map<std::size_t, std::uint64_t>> spawns_;
};

}  // namespace sametick::harness
