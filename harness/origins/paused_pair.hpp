// The experiment that proves a variable guilty. Both runs pause at one place. What differs between them is
// copied from the good run into forks of the bad one, first all of it and then less and less, for as long as
// the ticks up to the divergence still come out right.
#pragma once

#include "origins/halving.hpp"
#include "origins/search.hpp"
#include "origins/walk.hpp"

namespace sametick::harness {

// Whatever makes a run throws as a PausedRun does.
class PausedPair {
 public:
  PausedPair(const Search& search, const Inspection& pause);
  // Pauses both runs before one job. A trial then runs that job alone, and comes out right if the job writes
  // what it does in the good run.
  PausedPair(const Search& search, const Inspection& good, const Inspection& bad,
             const Transplant& job_result);

  [[nodiscard]] PausedRun& good() { return good_; }
  [[nodiscard]] PausedRun& bad() { return bad_; }
  // Whether the two, untouched, go on to different states. Ask this before any other trial.
  [[nodiscard]] bool diverges();
  // The first call walks both runs.
  [[nodiscard]] const std::vector<Difference>& differences();
  // What that walk could not look into.
  [[nodiscard]] const std::vector<std::string>& unread() const { return unread_; }

  // The fewest members that it is enough to copy, each as the indices of its differences. Empty if none were
  // found.
  [[nodiscard]] std::vector<Subset> guilty_members();
  [[nodiscard]] TickTrial trial_of(std::span<const Transplant> transplants) const;
  [[nodiscard]] bool is_cured_by(std::span<const Transplant> transplants);
  [[nodiscard]] std::vector<Transplant> transplants_of(const std::vector<Subset>& members) const;

 private:
  [[nodiscard]] std::optional<std::uint64_t> outcome(PausedRun& run, std::span<const Transplant> transplants);
  [[nodiscard]] bool is_cured_by(const std::vector<Subset>& members) {
    return is_cured_by(transplants_of(members));
  }
  [[nodiscard]] std::vector<Subset> differences_by_member() const;
  [[nodiscard]] std::vector<Subset> least_members();
  [[nodiscard]] std::vector<Subset> most_telling_first(const std::vector<Subset>& members);
  [[nodiscard]] std::vector<Subset> without_spares(std::vector<Subset> members);
  void narrow_to_instances(std::vector<Subset>& guilty, std::size_t index);

  const Search& search_;
  PausedRun good_;
  PausedRun bad_;
  Counterparts counterparts_;
  std::optional<Transplant> job_result_;
  bool has_walked_ = false;
  std::vector<Difference> differences_;
  std::vector<std::string> unread_;
  std::optional<std::uint64_t> good_digest_;
  std::uint64_t cpu_ms_ = 0;
};

}  // namespace sametick::harness
