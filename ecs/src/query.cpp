// Matching goes from coarse to fine. The summary masks rule out or wholly accept 64 pages at a time, and only
// the pages that remain are matched word by word. Neighbouring full words join into one range, which is a
// plain loop.
#include <algorithm>

#include "fail.hpp"
#include "own_types.hpp"
#include "pieces.hpp"
#include "platform.hpp"
#include "scheduler.hpp"

namespace sametick::detail {
namespace {

using PageWords = std::array<std::uint64_t, kPageWords>;
using PageMasks = std::array<PageWords, 64>;  // For the pages of one summary word.

constexpr bool is_required(Role role) {
  return role == Role::Read || role == Role::Write || role == Role::With || role == Role::Changed;
}

// The runs of 64 pages, gathered where adding one needs no check for room.
class RunList {
 public:
  void add_range(std::uint32_t begin, std::uint32_t count) {
    if (size_ == 0 || runs_[size_ - 1].bits != 0 || runs_[size_ - 1].end != begin)
      runs_[size_++] = {begin, begin, 0};
    runs_[size_ - 1].end += count;
  }
  // Has no branch on whether the word is empty, which cannot be predicted when matches are scattered.
  void add_word(std::uint32_t begin, std::uint64_t bits) {
    if (bits == kAllBits) return add_range(begin, 64);
    runs_[size_] = {begin, begin + 64, bits};
    size_ += bits != 0 ? 1 : 0;
  }
  void append_to(std::vector<Run>& all) const { all.insert(all.end(), runs_, runs_ + size_); }

 private:
  Run runs_[64 * kPageWords];
  std::ptrdiff_t size_ = 0;
};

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
      const Summary pages = summarize(word);
      if (pages.possible == 0) continue;
      const std::uint64_t matched = match_pages(word, pages);
      if (stamp_writes) stamp(word, matched);
    }
  }

  void match_one(Entity entity, bool stamp_writes) {
    const std::size_t slot = slot_of(entity);
    const std::size_t page = slot / kPageSlots;
    if ((summarize(page / 64).possible & bit_of(page)) == 0) return;
    PageMasks matches;
    match_slots(page / 64, bit_of(page), matches);
    if ((matches[page % 64][slot / 64 % kPageWords] & bit_of(slot)) == 0) return;
    const std::uint32_t begin = index_of(slot / 64 * 64);
    runs_.push_back({begin, begin + 64, bit_of(slot)});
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

  // Calls combine(mask, enabled) for each word of those `pages` that the column occupies.
  template <class Combine>
  static void merge(PageMasks& masks, const Column& column, std::size_t word, std::uint64_t pages,
                    Combine combine) {
    if (word >= column.summary_words()) return;
    const std::uint64_t* enabled = column.enabled + word * 64 * kPageWords;
    for_each_bit(pages & column.occupied[word], 0, [&](std::size_t page) {
      PageWords words;
      std::copy_n(enabled + page * kPageWords, kPageWords, words.begin());
      for (std::size_t w = 0; w < kPageWords; ++w) combine(masks[page][w], words[w]);
    });
  }

  // Fills in the masks of `pages`, which the summary found possible, one clause at a time.
  void match_slots(std::size_t word, std::uint64_t pages, PageMasks& matches) const {
    merge(matches, alive_, word, pages, [](auto& mask, auto alive) { mask = alive; });
    const std::span<const Clause> clauses = selection_.clauses;
    for (std::size_t i = 0; i < clauses.size(); ++i) {
      const Column& column = clauses[i].table->columns[side_];
      if (is_required(clauses[i].role)) {
        merge(matches, column, word, pages & ~column.full[word], [](auto& mask, auto has) { mask &= has; });
      } else if (clauses[i].role == Role::Without) {
        merge(matches, column, word, pages, [](auto& mask, auto has) { mask &= ~has; });
      } else if (clauses[i].role == Role::AnyOf) {
        match_any(clauses.subspan(i), word, pages, matches);
      }
    }
  }

  // For the first clause and the alternatives that follow it.
  void match_any(std::span<const Clause> clauses, std::size_t word, std::uint64_t pages,
                 PageMasks& matches) const {
    PageMasks any{};
    for (std::size_t i = 0; i == 0 || (i < clauses.size() && clauses[i].role == Role::OrElse); ++i)
      merge(any, clauses[i].table->columns[side_], word, pages, [](auto& mask, auto has) { mask |= has; });
    for_each_bit(pages, 0, [&](std::size_t page) {
      for (std::size_t w = 0; w < kPageWords; ++w) matches[page][w] &= any[page][w];
    });
  }

  // Gives those of the 64 pages that have a match.
  std::uint64_t match_pages(std::size_t word, Summary pages) {
    auto [possible, whole] = pages;
    PageMasks matches;
    if (possible != whole) match_slots(word, possible & ~whole, matches);
    RunList found;
    std::uint64_t matched = whole;
    const std::uint32_t first = index_of(word * 64 * kPageSlots);
    while (possible != 0) {
      const auto page = static_cast<std::uint32_t>(std::countr_zero(possible));
      const std::uint32_t begin = first + page * std::uint32_t{kPageSlots};
      if ((whole & bit_of(page)) != 0) {
        const auto count = static_cast<std::uint32_t>(std::countr_one(whole >> page));
        found.add_range(begin, count * std::uint32_t{kPageSlots});
        possible = page + count == 64 ? 0 : possible & kAllBits << (page + count);
        continue;
      }
      const auto [a, b, c, d] = matches[page];
      found.add_word(begin, a);
      found.add_word(begin + 64, b);
      found.add_word(begin + 128, c);
      found.add_word(begin + 192, d);
      matched |= std::uint64_t{(a | b | c | d) != 0} << page;
      possible &= possible - 1;
    }
    found.append_to(runs_);
    return matched;
  }

  void stamp(std::size_t word, std::uint64_t pages) const {
    for (const auto [table, role] : selection_.clauses) {
      const Column& column = table->columns[side_];
      if ((role != Role::Write && role != Role::MaybeWrite) || word >= column.summary_words()) continue;
      const std::uint64_t given = pages & column.occupied[word];
      if (selection_.storage->in_system) {
        set_shared_bits(column.fresh[word], given);
      } else {
        for_each_bit(given, word * 64,
                     [&](std::size_t page) { selection_.storage->lend_page(*table, side_, page); });
      }
    }
  }

  [[nodiscard]] std::uint32_t index_of(std::size_t slot) const {
    return static_cast<std::uint32_t>(slot) | (side_ == 0 ? 0 : kPresentationBit);
  }

  const Selection& selection_;
  const Scope* scope_;
  std::size_t side_;
  const Column& alive_;
  std::vector<Run>& runs_;
};

// Calls the kernel with the runs of simulated entities, and then with those of presentation entities.
void run_sides(const Selection& selection, std::span<const Run> runs, std::size_t job, Kernel kernel,
               void* context) {
  std::size_t split = runs.size();
  while (split > 0 && (runs[split - 1].begin & kPresentationBit) != 0) --split;
  if (split != 0) kernel(context, {selection, 0, runs.first(split), job});
  if (split != runs.size()) kernel(context, {selection, 1, runs.subspan(split), job});
}

void announce_visit(const Selection& selection) {
  if (const Scheduler& scheduler = *selection.storage->scheduler; scheduler.observation.watching)
    scheduler.observation.observer->visiting();
}

void run_kernel(const Selection& selection, std::span<const Run> runs, std::size_t job, Kernel kernel,
                void* context) {
  announce_visit(selection);
  run_sides(selection, runs, job, kernel, context);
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

void run_jobs(const Selection& selection, const Jobs& jobs, Split split, Kernel kernel, void* context) {
  Storage& storage = *selection.storage;
  const Scope* caller = Scope::current(storage);
  Node* node = caller != nullptr ? caller->node : nullptr;
  Work& work = node != nullptr ? node->work : storage.scheduler->workers.outside_work;
  if (work.jobs.size() < jobs.count) work.jobs.resize(jobs.count);
  const std::span<Lane> lanes(work.jobs.data(), jobs.count);
  for (Lane& lane : lanes) {
    lane.sort_key = work.lane.sort_key;
    lane.serial = ++work.lanes_opened;
    lane.spawns = 0;
  }

  std::optional<Override<bool>> guard;
  if (caller == nullptr) guard.emplace(storage.guarded, true);
  storage.scheduler->workers.run(jobs.count, [&](std::size_t job) {
    const Scope scope(storage, node, lanes[job], caller != nullptr ? caller->time : nullptr, true);
    try {
      if (split == Split::Freely && storage.scheduler->workers.splits_jobs) {
        announce_visit(selection);
        run_in_pieces(scope, jobs.runs_of(job), jobs.count,
                      [&](std::span<const Run> piece) { run_sides(selection, piece, job, kernel, context); });
      } else {
        run_kernel(selection, jobs.runs_of(job), job, kernel, context);
      }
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
  if (node == nullptr) storage.scheduler->systems.collect_lines(work.lane);
  if (first_failure) std::rethrow_exception(first_failure);
}

}  // namespace

Matches::Matches(const Selection& selection, bool stamp_writes) {
  Storage& storage = *selection.storage;
  const Scope* scope = Scope::current(storage);
  pool_ = &(scope != nullptr ? *scope->lane : storage.scheduler->workers.outside_work.lane).spare_runs;
  if (pool_->empty()) {
    // Reserves room now, so that the destructor can return the runs to the pool without allocating.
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

std::size_t walk(const Selection& selection, Split split, Kernel kernel, void* context) {
  Matches matches(selection, true);
  if (matches.runs.empty()) return 0;
  if (split == Split::Not) {
    run_kernel(selection, matches.runs, 0, kernel, context);
    return 1;
  }
  const Jobs jobs(matches.runs);
  if (const Scope* scope = Scope::current(*selection.storage); scope != nullptr && scope->job) {
    for (std::size_t job = 0; job < jobs.count; ++job)
      run_kernel(selection, jobs.runs_of(job), job, kernel, context);
  } else {
    run_jobs(selection, jobs, split, kernel, context);
  }
  return jobs.count;
}

}  // namespace sametick::detail
