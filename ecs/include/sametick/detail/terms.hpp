// How each term of a query becomes clauses for the matcher, and then an argument for the user's function.
#pragma once

#include <array>
#include <vector>

#include "sametick/detail/access.hpp"

namespace sametick {

// Filters. Each can be a term of a Query, or an unnamed parameter of a system. A disabled component counts as
// absent.
template <class... Ts>
struct With {};
template <class... Ts>
struct Without {};
template <class... Ts>
struct AnyOf {};
// Entities with T, on the pages of 256 where, since this system last ran, another system had write access to
// T, or other code changed a T.
template <class T>
struct Changed {};

namespace detail {

inline constexpr std::size_t kJobsMax = 128;

// Matching indices, side bit included: all of [begin, end) if `bits` is 0, or else those bits of the word at
// `begin`.
struct Run {
  std::uint32_t begin;
  std::uint32_t end;
  std::uint64_t bits;
};

struct Selection {
  Storage* storage;
  std::span<const Clause> clauses;
  Entity only{};
};

// The entities that match now. While it lives, structural changes are refused.
class Matches {
 public:
  Matches(const Selection& selection, bool stamp_writes);
  Matches(const Matches&) = delete;
  Matches& operator=(const Matches&) = delete;
  ~Matches();

  [[nodiscard]] std::size_t count() const;

  std::vector<Run> runs;

 private:
  std::vector<std::vector<Run>>* pool_;
  int* iterations_ = nullptr;
};

// Some runs of one side.
struct Batch {
  const Selection& selection;
  std::size_t side;
  std::span<const Run> runs;
  std::size_t job;
};

using Kernel = void (*)(void* context, const Batch& batch);

enum class Split : std::uint8_t {
  Not,
  Fixed,   // Into jobs that decide the result, as the parts of a sum of floats do.
  Freely,  // Into jobs whose entities must not depend on each other, so that a tool may split them further.
};

// Calls the kernel on every match. Gives the number of jobs, which depends on the matches alone.
std::size_t walk(const Selection& selection, Split split, Kernel kernel, void* context);

template <class F>
std::size_t walk(const Selection& selection, Split split, F kernel) {
  return walk(
      selection, split, [](void* context, const Batch& batch) { (*static_cast<F*>(context))(batch); },
      &kernel);
}

// Sources are taken by value, so that the compiler knows that writing a component cannot change them.
template <class F, class... Sources>
void for_each_match(F& function, std::span<const Run> runs, Sources... sources) {
  for (const Run run : runs) {
    const std::size_t begin = run.begin & ~kPresentationBit;
    if (run.bits == 0) {
      const std::size_t end = run.end & ~kPresentationBit;
      for (std::size_t i = begin; i < end; ++i) function(sources[i]...);
    } else {
      for (std::uint64_t bits = run.bits; bits != 0; bits &= bits - 1) {
        [[maybe_unused]] const std::size_t i = begin + static_cast<std::size_t>(std::countr_zero(bits));
        function(sources[i]...);
      }
    }
  }
}

// A source that gives the same thing for every entity.
template <class T>
struct Same {
  T value;
  T& operator[](std::size_t) { return value; }
};

template <class T>
struct Term {
  static constexpr std::size_t kClauses = 1;
  static constexpr bool kYields = true;
  static void describe(Storage& storage, Clause* out) {
    *out = {&storage.table(type_of<T>()), std::is_const_v<T> ? Role::Read : Role::Write};
  }
  struct Source {
    T* data;
    T& operator[](std::size_t i) const { return data[std::is_empty_v<T> ? 0 : i]; }
  };
  static Source source(const Selection& selection, std::size_t clause, std::size_t side) {
    return {reinterpret_cast<T*>(selection.clauses[clause].table->columns[side].data)};
  }
};

template <class T>
struct Term<T*> {
  static constexpr std::size_t kClauses = 1;
  static constexpr bool kYields = true;
  static void describe(Storage& storage, Clause* out) {
    *out = {&storage.table(type_of<T>()), std::is_const_v<T> ? Role::MaybeRead : Role::MaybeWrite};
  }
  struct Source {
    const Column* column;
    T* operator[](std::size_t i) const {
      return column->is_enabled(i) ? reinterpret_cast<T*>(column->at(i)) : nullptr;
    }
  };
  static Source source(const Selection& selection, std::size_t clause, std::size_t side) {
    return {&selection.clauses[clause].table->columns[side]};
  }
};

template <>
struct Term<Entity> {
  static constexpr std::size_t kClauses = 0;
  static constexpr bool kYields = true;
  static void describe(Storage&, Clause*) {}
  struct Source {
    const std::uint32_t* generations;
    std::uint32_t side_bit;
    Entity operator[](std::size_t i) const {
      return {static_cast<std::uint32_t>(i) | side_bit, generations[i]};
    }
  };
  static Source source(const Selection& selection, std::size_t, std::size_t side) {
    return {selection.storage->generations(side), side == 0 ? 0 : kPresentationBit};
  }
};

template <class Filter, Role First, Role Rest, class... Ts>
struct FilterTerm {
  static constexpr std::size_t kClauses = sizeof...(Ts);
  static constexpr bool kYields = false;
  static void describe([[maybe_unused]] Storage& storage, [[maybe_unused]] Clause* out) {
    [[maybe_unused]] std::size_t next = 0;
    ((out[next] = {&storage.table(type_of<Ts>()), next == 0 ? First : Rest}, ++next), ...);
  }
  static Same<Filter> source(const Selection&, std::size_t, std::size_t) { return {}; }
};

template <class... Ts>
struct Term<With<Ts...>> : FilterTerm<With<Ts...>, Role::With, Role::With, Ts...> {};
template <class... Ts>
struct Term<Without<Ts...>> : FilterTerm<Without<Ts...>, Role::Without, Role::Without, Ts...> {};
template <class... Ts>
struct Term<AnyOf<Ts...>> : FilterTerm<AnyOf<Ts...>, Role::AnyOf, Role::OrElse, Ts...> {};
template <class T>
struct Term<Changed<T>> : FilterTerm<Changed<T>, Role::Changed, Role::Changed, T> {};

// The clauses of a list of terms, and where each term's clauses begin.
template <class... Terms>
struct Clauses {
  static constexpr std::array<std::size_t, sizeof...(Terms) + 1> kOffsets = [] {
    std::array<std::size_t, sizeof...(Terms) + 1> offsets{0, Term<Terms>::kClauses...};
    for (std::size_t i = 1; i < offsets.size(); ++i) offsets[i] += offsets[i - 1];
    return offsets;
  }();

  explicit Clauses([[maybe_unused]] Storage& storage) {
    [[maybe_unused]] std::size_t term = 0;
    (Term<Terms>::describe(storage, list.data() + kOffsets[term++]), ...);
  }

  std::array<Clause, kOffsets.back()> list;
};

// Refuses a query that the running system has not declared.
void check_query(Storage& storage, std::span<const Clause> clauses);

}  // namespace detail
}  // namespace sametick
