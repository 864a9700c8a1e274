// Finds the members of a struct and the names of an enum's values, for which C++20 has no direct way.
//
// An aggregate has as many members as it takes initialisers, and a structured binding then refers to each. A
// wrong count cannot go unnoticed, as that binding would not compile. Names are read from the signature that
// the compiler prints for a template whose argument is a member's address, or an enum's value.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

// As a base of Tag, it lets a SAMETICK_FIELDS at global scope be found for a type of any namespace.
struct sametick_global_lookup_ {};

// Macros cannot call themselves, so each step leaves a call that the next of these scans expands.
#define SAMETICK_PARENS_ ()
#define SAMETICK_UNWRAP_(...) __VA_ARGS__
#define SAMETICK_SCAN_(...) \
  SAMETICK_SCAN16_(SAMETICK_SCAN16_(SAMETICK_SCAN16_(SAMETICK_SCAN16_(__VA_ARGS__))))
#define SAMETICK_SCAN16_(...) SAMETICK_SCAN4_(SAMETICK_SCAN4_(SAMETICK_SCAN4_(SAMETICK_SCAN4_(__VA_ARGS__))))
#define SAMETICK_SCAN4_(...) SAMETICK_SCAN1_(SAMETICK_SCAN1_(SAMETICK_SCAN1_(SAMETICK_SCAN1_(__VA_ARGS__))))
#define SAMETICK_SCAN1_(...) __VA_ARGS__

#define SAMETICK_NAMED_(member)              \
  ::sametick::engine::detail::named(#member, \
                                    [](auto& sametick_object) -> auto& { return sametick_object.member; })
#define SAMETICK_EACH_NAMED_(member, ...) \
  SAMETICK_NAMED_(member) __VA_OPT__(, SAMETICK_EACH_NAMED_AGAIN_ SAMETICK_PARENS_(__VA_ARGS__))
#define SAMETICK_EACH_NAMED_AGAIN_() SAMETICK_EACH_NAMED_

namespace sametick::engine::detail {

template <class T>
struct Tag : sametick_global_lookup_ {};

// get(object) refers to the member.
template <class Get>
struct NamedMember {
  std::string_view name;
  Get get;
};

template <class Get>
constexpr NamedMember<Get> named(std::string_view name, Get get) {
  return {name, get};
}

template <class T>
concept HasListedFields = requires { sametick_fields(Tag<T>{}); };

// The vectors of maths libraries, which mostly have constructors or unions. The size leaves room for no more.
template <class T, std::size_t kLanes>
concept HasLanes = requires(T vector) {
  requires std::is_arithmetic_v<decltype(vector.x)> && sizeof(T) == kLanes * sizeof vector.x;
  requires std::is_same_v<decltype(vector.x), decltype(vector.y)>;
  requires kLanes < 3 || requires {requires std::is_same_v<decltype(vector.x), decltype(vector.z)>;
};
requires kLanes < 4 || requires {requires std::is_same_v<decltype(vector.x), decltype(vector.w)>;
};
}
;

template <class T>
inline constexpr bool kIsPair = false;
template <class First, class Second>
inline constexpr bool kIsPair<std::pair<First, Second>> = true;

#if defined(__GNUC__) || defined(__clang__)

template <class T>
struct AnyBaseOf {
  template <class Base>
    requires(std::is_base_of_v<Base, T> && !std::is_same_v<Base, T>)
  operator Base() const;
};

template <class T>
concept SimpleAggregate = std::is_aggregate_v<T> && std::is_class_v<T> && requires { T{}; } &&
                          !requires(AnyBaseOf<T> base) { T{base}; };

// clang-format off
#define SAMETICK_BIND_(names, braces, next, ...) \
  if constexpr (!requires { T{SAMETICK_UNWRAP_ braces, {}}; }) { \
    auto& [SAMETICK_UNWRAP_ names] = object; \
    return std::tie(SAMETICK_UNWRAP_ names); \
  } __VA_OPT__(else SAMETICK_BIND_AGAIN_ SAMETICK_PARENS_((SAMETICK_UNWRAP_ names, next), (SAMETICK_UNWRAP_ braces, {}), __VA_ARGS__))
#define SAMETICK_BIND_AGAIN_() SAMETICK_BIND_

// Refers to each member of an aggregate.
template <class Object, class T = std::remove_const_t<Object>>
constexpr auto tie_members(Object& object) {
  SAMETICK_SCAN_(SAMETICK_BIND_((a0), ({}), a1, a2, a3, a4, a5, a6, a7, b0, b1, b2, b3, b4, b5, b6, b7, c0, c1, c2,
      c3, c4, c5, c6, c7, d0, d1, d2, d3, d4, d5, d6, d7, e0, e1, e2, e3, e4, e5, e6, e7, g0, g1, g2, g3, g4, g5, g6,
      g7, end))
  else {
    static_assert(sizeof(T) == 0, "a struct of more than 48 members must list them with SAMETICK_FIELDS");
  }
}
// clang-format on
#undef SAMETICK_BIND_
#undef SAMETICK_BIND_AGAIN_

// Gives the members of a T addresses that are constants, with no T being made.
template <class T>
union Unmade {
  char none;
  T value;
  constexpr Unmade() : none() {}
  ~Unmade() {}
};
template <class T>
inline const Unmade<T> kUnmade;

// Before version 18, Clang takes a member's address as a template argument only inside a struct.
template <class T>
struct Address {
  const T* pointer;
};

// Empty if the last word is a number, as it is for an enum's value that has no name.
constexpr std::string_view last_name_in(std::string_view text) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const auto is_in_name = [&](char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80) != 0;
  };
  while (!is_in_name(text.back())) text.remove_suffix(1);
  std::size_t start = text.size();
  while (is_in_name(text[start - 1])) --start;
  return is_digit(text[start]) ? std::string_view() : text.substr(start);
}

template <auto kValue>
constexpr auto name_of() {
  return last_name_in(__PRETTY_FUNCTION__);
}

template <auto kValue>
struct Constant {};

template <class T, std::size_t kIndex>
constexpr auto aggregate_member() {
  using Member = std::remove_cvref_t<decltype(std::get<kIndex>(tie_members(kUnmade<T>.value)))>;
  constexpr std::string_view kName =
      name_of<Address<Member>{__builtin_addressof(std::get<kIndex>(tie_members(kUnmade<T>.value)))}>();
  return named(kName, [](auto& object) -> auto& { return std::get<kIndex>(tie_members(object)); });
}

template <class T>
constexpr auto aggregate_members() {
  return []<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    return std::make_tuple(aggregate_member<T, kIndex>()...);
  }(std::make_index_sequence<std::tuple_size_v<decltype(tie_members(std::declval<T&>()))>>());
}

template <class Enum, std::size_t kValue>
constexpr std::string_view enumerator_name() {
  using Number = std::underlying_type_t<Enum>;
  if constexpr (kValue <= static_cast<std::size_t>((std::numeric_limits<Number>::max)())) {
    // A static_cast outside the range of an old-style enum is no constant.
    if constexpr (requires { typename Constant<__builtin_bit_cast(Enum, Number{kValue})>; })
      return name_of<__builtin_bit_cast(Enum, Number{kValue})>();
  }
  return {};
}

#else

template <class T>
concept SimpleAggregate = false;
template <class T>
constexpr auto aggregate_members();
template <class Enum, std::size_t kValue>
constexpr std::string_view enumerator_name() {
  return {};
}

#endif

// Of the values 0 to 255; empty for one that has no name.
template <class Enum>
inline constexpr auto kEnumeratorNames = []<std::size_t... kValue>(std::index_sequence<kValue...>) {
  return std::array<std::string_view, sizeof...(kValue)>{enumerator_name<Enum, kValue>()...};
}(std::make_index_sequence<256>());

// A struct whose members are known.
template <class T>
concept Reflected = HasListedFields<T> || std::is_empty_v<T> || kIsPair<T> || HasLanes<T, 2> ||
                    HasLanes<T, 3> || HasLanes<T, 4> || SimpleAggregate<T>;

// Calls visit(NamedMember) for each member, in order.
template <Reflected T, class Visit>
constexpr void for_each_member(Visit&& visit) {
  const auto visit_all = [&](const auto&... members) { (visit(members), ...); };
  if constexpr (HasListedFields<T>) {
    std::apply(visit_all, sametick_fields(Tag<T>{}));
  } else if constexpr (kIsPair<T>) {
    visit_all(SAMETICK_NAMED_(first), SAMETICK_NAMED_(second));
  } else if constexpr (HasLanes<T, 2> || HasLanes<T, 3> || HasLanes<T, 4>) {
    visit_all(SAMETICK_NAMED_(x), SAMETICK_NAMED_(y));
    if constexpr (!HasLanes<T, 2>) visit(SAMETICK_NAMED_(z));
    if constexpr (HasLanes<T, 4>) visit(SAMETICK_NAMED_(w));
  } else if constexpr (!std::is_empty_v<T>) {
    std::apply(visit_all, aggregate_members<T>());
  }
}

}  // namespace sametick::engine::detail
