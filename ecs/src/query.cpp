// Matching goes from coarse to fine. The summary masks rule out or wholly accept 64 pages at a time, and only
// the pages that remain are matched word by word. Neighbouring full words join into one range, which is a
// plain loop.
#include <algorithm>

#include "fail.hpp"
#include "own_types.hpp"
#include "platform.hpp"
#include "scheduler.hpp"

namespace sametick::detail {
namespace {

using PageWords = std::array<std::uint64_t, kPageWords>;

class Matcher {
 public:
  Matcher(const Selection& selection, const Scope* scope, std::size_t side, std::vector<Run>& runs)
      : selection_(selection),
        scope_(scope),
        side_(side),
        alive_(selection.storage->entities->columns[side]),
        runs_(runs) {}

  void match_all(bool stamp_writes) {
    for (std::size_t word = 0; word < alive_.summary_words(); ++word) {
      const std::uint64_t matched = match_pages(word);
      if (matched != 0 && stamp_writes) stamp(word, matched);
    }
  }

  void match_one(Entity entity, bool stamp_writes) {
    const std::size_t slot = slot_of(entity);
    const std::size_t page = slot / kPageSlots;
    if ((summarize(page / 64).possible & bit_of(page)) == 0) return;
    if ((match_page(page)[slot / 64 % kPageWords] & bit_of(slot)) == 0) return;
    add_word(slot / 64, bit_of(slot));
    if (stamp_writes) stamp(page / 64, bit_of(page));
  }

 private:
  struct Summary {
    std::uint64_t possible;
    std::uint64_t whole;
  };

  [[nodiscard]] std::uint64_t changed_pages(const Table& table, std::size_t word) const {
    if (scope_ != nullptr && scope_->node != nullptr) {
      for (const Watch& watch : scope_->node->watches) {
        if (watch.watched != &table) continue;
        const auto& pending = read_own<Buffer<PageBits>>(*watch.pending, side_);
        return word < pending.size() ? pending[word].pages : 0;
      }
    }
    fail({"Changed<", table.name,
          "> works only among a system's parameters, since it needs that system's last run"});
  }

  [[nodiscard]] Summary summarize(std::size_t word) const {
    Summary pages{alive_.occupied[word], alive_.full[word]};
    for (const auto [table, role] : selection_.clauses) {
      if (role == Role::MaybeRead || role == Role::MaybeWrite) continue;
      const Column& column = table->columns[side_];
      const bool reaches = word < column.summary_words();
      const std::uint64_t occupied = reaches ? column.occupied[word] : 0;
      if (role == Role::Without) {
        pages.whole &= ~occupied;
      } else if (role == Role::AnyOf || role == Role::OrElse) {
        pages.whole = 0;
      } else {
        pages.possible &= role == Role::Changed ? occupied & changed_pages(*table, word) : occupied;
        pages.whole &= reaches ? column.full[word] : 0;
      }
    }
    pages.whole &= pages.possible;
    return pages;
  }

  [[nodiscard]] PageWords enabled_in(const Column& column, std::size_t page) const {
    PageWords words{};
    if (page < column.pages) std::copy_n(column.enabled + page * kPageWords, kPageWords, words.begin());
    return words;
  }

  [[nodiscard]] PageWords match_page(std::size_t page) const {
    PageWords matches = enabled_in(alive_, page);
    const std::span<const Clause> clauses = selection_.clauses;
    for (std::size_t i = 0; i < clauses.size(); ++i) {
      const Role role = clauses[i].role;
      if (role == Role::MaybeRead || role == Role::MaybeWrite) continue;
      PageWords words = enabled_in(clauses[i].table->columns[side_], page);
      while (i + 1 < clauses.size() && clauses[i + 1].role == Role::OrElse) {
        const PageWords alternative = enabled_in(clauses[++i].table->columns[side_], page);
        for (std::size_t w = 0; w < kPageWords; ++w) words[w] |= alternative[w];
      }
      const std::uint64_t flip = role == Role::Without ? kAllBits : 0;
      for (std::size_t w = 0; w < kPageWords; ++w) matches[w] &= words[w] ^ flip;
    }
    return matches;
  }

  // Gives those of the 64 pages that have a match.
  std::uint64_t match_pages(std::size_t word) {
    auto [possible, whole] = summarize(word);
    std::uint64_t matched = whole;
    while (possible != 0) {
      const int bit = std::countr_zero(possible);
      const std::size_t page = word * 64 + static_cast<std::size_t>(bit);
      if (const int whole_pages = std::countr_one(whole >> bit); whole_pages != 0) {
        add_range(page * kPageSlots, static_cast<std::size_t>(whole_pages) * kPageSlots);
        possible = bit + whole_pages == 64 ? 0 : possible & kAllBits << (bit + whole_pages);
        continue;
      }
      const PageWords matches = match_page(page);
      for (std::size_t w = 0; w < kPageWords; ++w) {
        if (matches[w] == 0) continue;
        add_word(page * kPageWords + w, matches[w]);
        matched |= bit_of(page);
      }
      possible &= possible - 1;
    }
    return matched;
  }

  void stamp(std::size_t word, std::uint64_t pages) const {
    for (const auto [table, role] : selection_.clauses) {
      const Column& column = table->columns[side_];
      if ((role != Role::Write && role != Role::MaybeWrite) || word >= column.summary_words()) continue;
      set_shared_bits(column.fresh[word], pages & column.occupied[word]);
    }
  }

  [[nodiscard]] std::uint32_t index_of(std::size_t slot) const {
    return static_cast<std::uint32_t>(slot) | (side_ == 0 ? 0 : kPresentationBit);
  }

  void add_range(std::size_t first_slot, std::size_t count) {
    const std::uint32_t begin = index_of(first_slot);
    if (runs_.empty() || runs_.back().bits != 0 || runs_.back().end != begin)
      runs_.push_back({begin, begin, 0});
    runs_.back().end += static_cast<std::uint32_t>(count);
  }

  void add_word(std::size_t word, std::uint64_t bits) {
    if (bits == kAllBits) return add_range(word * 64, 64);
    runs_.push_back({index_of(word * 64), index_of(word * 64) + 64, bits});
  }

  const Selection& selection_;
  const Scope* scope_;
  std::size_t side_;
  const Column& alive_;
  std::vector<Run>& runs_;
};

// Hands the kernel the runs of each side in turn.
void run_kernel(const Selection& selection, std::span<const Run> runs, std::size_t job, Kernel kernel,
                void* context) {
  std::size_t split = runs.size();
  while (split > 0 && (runs[split - 1].begin & kPresentationBit) != 0) --split;
  if (const Scheduler& scheduler = *selection.storage->scheduler; scheduler.watching())
    scheduler.observer->visiting();
  if (split != 0) kernel(context, {selection, 0, runs.first(split), job});
  if (split != runs.size()) kernel(context, {selection, 1, runs.subspan(split), job});
}

// Cuts the runs into jobs of equally many words, in place, and notes where each job begins.
struct Jobs {
  explicit Jobs(std::vector<Run>& runs) {
    std::size_t words = 0;
    for (const Run& run : runs) words += (run.end - run.begin) / 64;
    const std::size_t words_each = (words + kJobsMax - 1) / kJobsMax;
    const std::size_t uncut = runs.size();
    std::size_t room = 0;
    for (std::size_t i = 0; i < uncut; ++i) {
      for (Run rest = runs[i]; rest.begin != rest.end;) {
        if (room == 0) {
          first_run[count++] = runs.size();
          room = words_each;
        }
        const std::size_t taken = std::min<std::size_t>(room, (rest.end - rest.begin) / 64);
        const auto end = static_cast<std::uint32_t>(rest.begin + taken * 64);
        runs.push_back({rest.begin, end, rest.bits});
        rest.begin = end;
        room -= taken;
      }
    }
    first_run[count] = runs.size();
    all = runs;
  }

  [[nodiscard]] std::span<const Run> runs_of(std::size_t job) const {
    return all.subspan(first_run[job], first_run[job + 1] - first_run[job]);
  }

  std::span<const Run> all;
  std::array<std::size_t, kJobsMax + 1> first_run;
  std::size_t count = 0;
};

void run_jobs(const Selection& selection, const Jobs& jobs, Kernel kernel, void* context) {
  Storage& storage = *selection.storage;
  const Scope* caller = Scope::current(storage);
  Node* node = caller != nullptr ? caller->node : nullptr;
  Work& work = node != nullptr ? node->work : storage.scheduler->outside_work;
  if (work.jobs.size() < jobs.count) work.jobs.resize(jobs.count);
  const std::span<Lane> lanes(work.jobs.data(), jobs.count);
  for (Lane& lane : lanes) {
    lane.sort_key = work.lane.sort_key;
    lane.serial = ++work.lanes_opened;
    lane.spawns = 0;
  }

  std::optional<Override<bool>> guard;
  if (caller == nullptr) guard.emplace(storage.guarded, true);
  storage.scheduler->run_jobs(jobs.count, [&](std::size_t job) {
    const Scope scope(storage, node, lanes[job], caller != nullptr ? caller->time : nullptr, true);
    try {
      run_kernel(selection, jobs.runs_of(job), job, kernel, context);
    } catch (...) {
      lanes[job].failure = std::current_exception();
    }
  });

  std::exception_ptr first_failure;
  for (Lane& lane : lanes) {
    work.lane.absorb(lane);
    if (!first_failure) first_failure = lane.failure;
    lane.failure = nullptr;
  }
  if (node == nullptr) storage.scheduler->collect_lines(work.lane);
  if (first_failure) std::rethrow_exception(first_failure);
}

}  // namespace

Matches::Matches(const Selection& selection, bool stamp_writes) {
  Storage& storage = *selection.storage;
  const Scope* scope = Scope::current(storage);
  pool_ = &(scope != nullptr ? *scope->lane : storage.scheduler->outside_work.lane).spare_runs;
  if (pool_->empty()) {
    // Room for the destructor to give the runs back.
    pool_->reserve(pool_->capacity() + 1);
  } else {
    runs = std::move(pool_->back());
    pool_->pop_back();
    runs.clear();
  }
  const bool in_tick = scope != nullptr && scope->node != nullptr && !scope->node->per_frame();
  if (selection.only) {
    if (storage.alive(selection.only))
      Matcher(selection, scope, side_of(selection.only), runs).match_one(selection.only, stamp_writes);
  } else {
    for (std::size_t side = 0; side < (in_tick ? 1 : kSides); ++side)
      Matcher(selection, scope, side, runs).match_all(stamp_writes);
  }
  if (scope == nullptr || scope->alone()) ++*(iterations_ = &storage.iterations);
}

Matches::~Matches() {
  if (iterations_ != nullptr) --*iterations_;
  if (pool_->size() < pool_->capacity()) pool_->push_back(std::move(runs));
}

std::size_t Matches::count() const {
  std::size_t total = 0;
  for (const Run& run : runs)
    total += run.bits == 0 ? run.end - run.begin : static_cast<std::size_t>(std::popcount(run.bits));
  return total;
}

std::size_t walk(const Selection& selection, bool parallel, Kernel kernel, void* context) {
  Matches matches(selection, true);
  if (matches.runs.empty()) return 0;
  if (!parallel) {
    run_kernel(selection, matches.runs, 0, kernel, context);
    return 1;
  }
  const Jobs jobs(matches.runs);
  if (const Scope* scope = Scope::current(*selection.storage); scope != nullptr && scope->job) {
    for (std::size_t job = 0; job < jobs.count; ++job)
      run_kernel(selection, jobs.runs_of(job), job, kernel, context);
  } else {
    run_jobs(selection, jobs, kernel, context);
  }
  return jobs.count;
}

}  // namespace sametick::detail
