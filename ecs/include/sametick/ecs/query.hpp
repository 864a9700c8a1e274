#pragma once

#include <array>
#include <iterator>
#include <tuple>
#include <utility>

#include "sametick/detail/terms.hpp"

namespace sametick {

// The entities that have certain components. A term is one of:
//   T, const T       must be there; given as T& or const T&
//   T*, const T*     may be there; null if it is not
//   Entity           the entity itself
//   With<...>, Without<...>, AnyOf<...>, Changed<T>      filters, which give nothing
// It visits the entities that matched when the visit began, in ascending order of index.
template <class... Terms>
class Query {
  using Clauses = detail::Clauses<Terms...>;

  static constexpr std::size_t kYieldCount = (std::size_t{0} + ... + detail::Term<Terms>::kYields);
  using Yields = std::make_index_sequence<kYieldCount>;

  // The source of the n-th term that gives something.
  template <std::size_t N>
  static auto source(const detail::Selection& selection, std::size_t side) {
    constexpr std::size_t kTerm = [] {
      constexpr bool kYields[] = {detail::Term<Terms>::kYields...};
      std::size_t term = 0;
      for (std::size_t seen = 0; !kYields[term] || seen++ < N;) ++term;
      return term;
    }();
    return detail::Term<std::tuple_element_t<kTerm, std::tuple<Terms...>>>::source(
        selection, Clauses::kOffsets[kTerm], side);
  }

  template <class F, std::size_t... N>
  static void visit(F& function, const detail::Batch& batch, std::index_sequence<N...>) {
    detail::for_each_match(function, batch.runs, source<N>(batch.selection, batch.side)...);
  }

 public:
  // Gives a tuple for structured bindings, or the thing itself if the query gives only one.
  class Iterator {
    template <std::size_t... N>
    decltype(auto) row(std::index_sequence<N...>) const {
      const std::size_t side = index_ >> 31;
      const std::size_t slot = index_ & ~detail::kPresentationBit;
      if constexpr (sizeof...(N) == 1) {
        return source<0>(selection_, side)[slot];
      } else {
        return std::tuple<decltype(source<N>(selection_, side)[slot])...>(
            source<N>(selection_, side)[slot]...);
      }
    }

   public:
    explicit Iterator(const detail::Selection& selection) : selection_(selection), matches_(selection, true) {
      enter_run();
    }
    decltype(auto) operator*() const { return row(Yields{}); }
    bool operator==(std::default_sentinel_t) const { return run_ == matches_.runs.size(); }
    Iterator& operator++() {
      const detail::Run& run = matches_.runs[run_];
      const bool is_run_over = run.bits == 0 ? ++index_ == run.end : (bits_ &= bits_ - 1) == 0;
      if (is_run_over) {
        ++run_;
        enter_run();
      } else if (run.bits != 0) {
        index_ = run.begin + static_cast<std::uint32_t>(std::countr_zero(bits_));
      }
      return *this;
    }

   private:
    void enter_run() {
      if (run_ == matches_.runs.size()) return;
      bits_ = matches_.runs[run_].bits;
      index_ =
          matches_.runs[run_].begin + (bits_ == 0 ? 0 : static_cast<std::uint32_t>(std::countr_zero(bits_)));
    }

    detail::Selection selection_;
    detail::Matches matches_;
    std::size_t run_ = 0;
    std::uint64_t bits_ = 0;
    std::uint32_t index_ = 0;
  };

  // Ask for one as a system's parameter, or from World::query. In a system, each use throws WorldError if the
  // system has not declared the terms. So does a structural change during a visit.
  explicit Query(detail::Storage& storage) : storage_(&storage), clauses_(storage) {}

  // Calls function(terms...) for each match, on this thread. It is the quickest way through, because whole
  // pages become plain loops.
  template <class F>
  void each(F&& function) const {
    detail::walk(selection(), detail::Split::Not,
                 [&](const detail::Batch& batch) { visit(function, batch, Yields{}); });
  }

  // As `each`, but in jobs on the world's workers. The function may write only to the entity that it is
  // given. If jobs throw, the first one's exception is rethrown once all have ended.
  template <class F>
  void parallel_each(const F& function) const {
    detail::walk(selection(), detail::Split::Freely,
                 [&](const detail::Batch& batch) { visit(function, batch, Yields{}); });
  }

  // Folds the matches into one result, in parallel. Each job folds its entities into its own copy of `zero`,
  // with accumulate(Result&, terms...). The copies are then folded in order with combine(Result, Result). The
  // jobs are the same for any number of workers, so the result is too.
  template <class Result, class Accumulate, class Combine>
  [[nodiscard]] Result reduce(Result zero, const Accumulate& accumulate, const Combine& combine) const {
    std::array<Result, detail::kJobsMax> parts;
    parts.fill(zero);
    const std::size_t jobs = detail::walk(selection(), detail::Split::Fixed, [&](const detail::Batch& batch) {
      Result part = parts[batch.job];
      auto fold = [&](auto&&... terms) { accumulate(part, terms...); };
      visit(fold, batch, Yields{});
      parts[batch.job] = part;
    });
    for (std::size_t job = 0; job < jobs; ++job) zero = combine(zero, parts[job]);
    return zero;
  }

  // These two count the matches, or say whether there is none. Neither marks anything as changed.
  [[nodiscard]] std::size_t count() const { return detail::Matches(selection(), false).count(); }
  [[nodiscard]] bool empty() const { return detail::Matches(selection(), false).runs.empty(); }
  // For a range-based for loop. The visit lasts until the iterator is destroyed.
  [[nodiscard]] Iterator begin() const { return Iterator(selection()); }
  [[nodiscard]] std::default_sentinel_t end() const { return {}; }

 private:
  // Checked at each use, since a query can be made in one place and captured by a system.
  [[nodiscard]] detail::Selection selection() const {
    if (storage_->guarded) detail::check_query(*storage_, clauses_.list);
    return {storage_, clauses_.list};
  }

  detail::Storage* storage_;
  Clauses clauses_;
};

}  // namespace sametick
