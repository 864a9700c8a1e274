// A check is a list of trials that must all give the baseline's trace.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "checks/lab.hpp"

namespace sametick::harness {

struct Trials {
  std::vector<Trial> list;  // Empty: the check is skipped.
  std::string summary;      // What the list covers; or why it is empty.
  std::map<std::size_t, RecordedRun>
      done;  // The runs that planning has made already, by their trials' indices.

  void add_done(Trial trial, RecordedRun run) {
    done.emplace(list.size(), std::move(run));
    list.push_back(std::move(trial));
  }
};

struct Check {
  CheckId id = CheckId::kRepeat;
  // The baseline has run by now, and is stable.
  Trials (*plan)(Lab& lab) = nullptr;
  // Optional. Why a trial that agreed proves nothing, or nothing if it does. If none proves anything, the
  // check is skipped.
  std::string (*had_no_effect)(const Lab& lab, const Trial& trial, const Reply& reply) = nullptr;
  // Optional. Narrows the trial that failed to a smallest one that still does, which is then explained. It
  // adds what it learns on the way to the diagnosis: the cause, or the guilty calls.
  void (*narrow)(Lab& lab, Trial& failed, Diagnosis& diagnosis) = nullptr;
  // Optional. A less specific check, and the trials that tell whether its failure is really this one's.
  std::optional<CheckId> prompted_by;
  std::vector<Trial> (*look_closer)(Lab& lab, const Trial& its_failed, Tick diverged) = nullptr;
  bool portable_only = false;
  bool counts_every_run = false;  // Goes on after a failed trial.
};

}  // namespace sametick::harness
