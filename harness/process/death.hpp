// How a process dies.
#pragma once

#include <string>

namespace sametick::harness {

// Calls `last_words` once, as the process dies of a signal (or with 0, as it exits). It must be signal-safe.
// A process that this one forks dies in silence, unless it calls report_death_of_this_fork.
void on_death(void (*last_words)(int signal));
void report_death_of_this_fork();
[[nodiscard]] std::string signal_name(int signal);
// From now on, writing to a closed pipe fails, and does not end the process.
void survive_broken_pipes();
// Ends this process, and the others of its group if it leads one.
[[noreturn]] void end_own_group();

}  // namespace sametick::harness
