#include "origins/paused_pair.hpp"

#include <algorithm>

#include "origins/program.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kSingleTrialsMax = 200;
constexpr std::size_t kRankedMembersMax = 32;
constexpr int kInstanceTrialsMax = 40;

Inspection in_order(Inspection pause) {
  pause.reverses_jobs = false;
  return pause;
}

}  // namespace

PausedPair::PausedPair(const Search& search, const Inspection& pause)
    : search_(search),
      good_(search.source.launcher, search.good, in_order(pause)),
      bad_(search.source.launcher, search.bad, pause),
      counterparts_(good_, bad_) {}

PausedPair::PausedPair(const Search& search, const Inspection& good, const Inspection& bad,
                       const Transplant& job_result)
    : search_(search),
      good_(search.source.launcher, search.good, good),
      bad_(search.source.launcher, search.bad, bad),
      counterparts_(good_, bad_),
      job_result_(job_result) {}

std::optional<std::uint64_t> PausedPair::outcome(PausedRun& run, std::span<const Transplant> transplants) {
  TickTrial trial = trial_of(transplants);
  if (job_result_)
    trial.job_result = {&run == &good_ ? job_result_->good : job_result_->bad, job_result_->size};
  return run.try_tick(std::move(trial)).digest;
}

// The good run is tried twice, as a fork may go another way by chance. That also times a trial.
bool PausedPair::diverges() {
  const auto began = std::chrono::steady_clock::now();
  good_digest_ = outcome(good_, {});
  const auto taken = std::chrono::steady_clock::now() - began;
  cpu_ms_ = 200 + 5 * std::chrono::duration_cast<std::chrono::milliseconds>(taken).count();
  return good_digest_ && outcome(good_, {}) == good_digest_ && outcome(bad_, {}) != good_digest_;
}

const std::vector<Difference>& PausedPair::differences() {
  if (!std::exchange(has_walked_, true))
    differences_ = walk_program(search_.types, good_, bad_, counterparts_, unread_).differences;
  return differences_;
}

TickTrial PausedPair::trial_of(std::span<const Transplant> transplants) const {
  TickTrial trial = counterparts_.trial_of(transplants);
  trial.cpu_ms = cpu_ms_;
  trial.last_tick = search_.tick;
  return trial;
}

bool PausedPair::is_cured_by(std::span<const Transplant> transplants) {
  SAMETICK_ASSERT(good_digest_.has_value());
  search_.on_trial();
  return outcome(bad_, transplants) == good_digest_;
}

std::vector<Transplant> PausedPair::transplants_of(const std::vector<Subset>& members) const {
  std::vector<Transplant> transplants;
  for (const Subset& member : members) {
    for (const std::size_t index : member) transplants.push_back(differences_[index].transplant);
  }
  return transplants;
}

std::vector<Subset> PausedPair::guilty_members() {
  if (differences().empty()) return {};
  std::vector<Subset> guilty = most_telling_first(least_members());
  for (std::size_t index = 0; index < std::min(guilty.size(), kOriginsMax); ++index)
    narrow_to_instances(guilty, index);
  const bool is_proved = !guilty.empty() && is_cured_by(guilty) && !is_cured_by(std::vector<Subset>());
  return is_proved ? guilty : std::vector<Subset>();
}

// Some members are needed only so that the others do not crash the trial, such as a count beside a list.
std::vector<Subset> PausedPair::most_telling_first(const std::vector<Subset>& members) {
  if (members.size() < 2 || members.size() > kRankedMembersMax) return members;
  std::multimap<std::pair<bool, bool>, Subset> ranked;
  for (std::size_t index = 0; index < members.size(); ++index) {
    std::vector<Subset> others = members;
    others[index].clear();
    const bool crashes = !outcome(bad_, transplants_of(others));
    ranked.emplace(std::pair(crashes, !differences_[members[index][0]].transplant.has_pointers),
                   members[index]);
  }
  std::vector<Subset> sorted;
  for (auto& [rank, member] : ranked) sorted.push_back(std::move(member));
  return sorted;
}

// Those with a type come first, so that halving prefers them.
std::vector<Subset> PausedPair::differences_by_member() const {
  std::vector<Subset> members;
  std::map<std::string_view, std::size_t> numbers;
  for (std::size_t index = 0; index < differences_.size(); ++index) {
    const auto [number, is_new] = numbers.try_emplace(differences_[index].spot.member, members.size());
    if (is_new) members.emplace_back();
    members[number->second].push_back(index);
  }
  std::ranges::stable_partition(
      members, [&](const Subset& member) { return differences_[member[0]].type != nullptr; });
  return members;
}

std::vector<Subset> PausedPair::least_members() {
  const std::vector<Subset> members = differences_by_member();
  const auto chosen = [&](const Subset& numbers) {
    std::vector<Subset> some;
    for (const std::size_t number : numbers) some.push_back(members[number]);
    return some;
  };
  const auto is_enough = [&](const Subset& numbers) { return is_cured_by(chosen(numbers)); };
  // A careless copy can crash the trial, so ever safer lists are tried: all, the typed, and the
  // pointerless.
  Subset suspects = first_numbers(members.size());
  std::size_t tried = 0;
  for (int caution = 0; caution < 3; ++caution) {
    std::erase_if(suspects, [&](std::size_t number) {
      const Difference& first = differences_[members[number][0]];
      return (caution > 0 && first.type == nullptr) || (caution > 1 && first.transplant.has_pointers);
    });
    if (suspects.empty() || std::exchange(tried, suspects.size()) == suspects.size() || !is_enough(suspects))
      continue;
    const Subset least = least_subset(suspects, is_enough);
    if (is_enough(least)) return without_spares(chosen(least));
  }
  for (std::size_t number = 0; number < std::min(members.size(), kSingleTrialsMax); ++number) {
    if (is_enough({number})) return {members[number]};
  }
  return {};
}

// Halving may keep a member only because some other, which it later dropped, crashed without it.
std::vector<Subset> PausedPair::without_spares(std::vector<Subset> members) {
  for (std::size_t index = members.size(); members.size() > 1 && index-- > 0;) {
    std::vector<Subset> fewer = members;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
    if (!is_cured_by(fewer)) continue;
    members = std::move(fewer);
    index = members.size();
  }
  return members;
}

// If many instances matter, this stops early, and leaves some that do not.
void PausedPair::narrow_to_instances(std::vector<Subset>& guilty, std::size_t index) {
  if (guilty[index].size() == 1 || differences_[guilty[index][0]].is_librarys) return;
  int trials = 0;
  std::vector<Subset> narrowed = guilty;
  narrowed[index] = least_subset(guilty[index], [&](const Subset& instances) {
    if (++trials > kInstanceTrialsMax) return true;
    narrowed[index] = instances;
    return is_cured_by(narrowed);
  });
  if (narrowed[index].empty()) return;
  if (is_cured_by(narrowed)) {
    guilty = std::move(narrowed);
  } else {
    // The last that halving kept is one that matters, so it is the one to name.
    std::iter_swap(guilty[index].begin(), std::ranges::find(guilty[index], narrowed[index].back()));
  }
}

}  // namespace sametick::harness
