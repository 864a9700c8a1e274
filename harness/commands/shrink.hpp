#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "checks/verify.hpp"

namespace sametick::harness {

struct ScenarioSize {
  Tick ticks = 0;
  std::uint64_t inputs = 0;
  std::uint64_t edits = 0;
  std::uint64_t spawned = 0;
  Tick first_tick = 0;  // Above 0 if it starts from a checkpoint.
  [[nodiscard]] std::string in_words() const;
};

struct Shrunk {
  std::string check;    // Empty if it is the plain run that crashes.
  std::string system;   // Empty if none was named.
  std::string failure;  // "fails `order` in system Collide"
  std::vector<std::string> checks_to_rerun;
  std::vector<std::string> notes;  // What --ignore left out.
  Tick tick = 0;
  ScenarioSize before;
  ScenarioSize after;
  std::uint64_t candidates = 0;
  bool is_written = false;
  bool is_complete = false;  // No single step helps any more.
};

struct ShrinkOptions {
  VerifyOptions verifying;
  std::string output;
  std::chrono::duration<double> budget{300};
  std::function<void(double share_of_budget)> on_run;  // From any thread.
  std::function<void()> on_candidate;                  // Once `shrunk` is up to date.
};

// Replaces the output each time that a smaller scenario fails the same check in the same system, and keeps
// `shrunk` up to date, so both hold the best so far however this ends. One that does not fail is an
// InputError.
void shrink(Prepared prepared, const ShrinkOptions& options, Workers& workers, Shrunk& shrunk);

}  // namespace sametick::harness
