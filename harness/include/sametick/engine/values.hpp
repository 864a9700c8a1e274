// Which C++ values can be shown as state, and the fields that they become.
//
//   a number, bool, enum or Id                   one field; reports name an enum's values from 0 to 255
//   std::string, string_view, const char*        text
//   char[N]                                      text, up to its first NUL
//   an array of numbers                          one field with that count
//   a struct                                     a field for each member: "position.x", "corners[2].y"
//   a container, span or std::optional           a list: "path.size()", and "path.x" with an item for each
//   element a container of std::byte                     a blob
//
// With GCC and Clang, a struct's members are found by themselves if it is an aggregate of up to 48 members
// that can each be initialised with {}, and has no base class or bit-field. So are those of a std::pair, and
// of a vector with x, y and perhaps z and w. Any other struct needs SAMETICK_FIELDS or ShownAs.
//
// An unordered container is shown in the order of its keys. A pointer does not compile: see Ids.
#pragma once

#include <sametick/sametick.h>

#include <cstdint>
#include <sametick/detail/reflection.hpp>

// Lists the members of a struct that are its state, in place of all of them: SAMETICK_FIELDS(Unit, hp,
// target). Put it before the first use, in the struct's namespace or at global scope; or for private members,
// after `friend` in the class.
#define SAMETICK_FIELDS(Type, ...)                                             \
  constexpr auto sametick_fields(::sametick::engine::detail::Tag<Type>) {      \
    return std::make_tuple(SAMETICK_SCAN_(SAMETICK_EACH_NAMED_(__VA_ARGS__))); \
  }

namespace sametick::engine {

// A field that refers to an entity.
enum class Id : std::uint64_t {};

// Refers to nothing. Reports show it as null.
inline constexpr Id kNullId{SAMETICK_NULL_ID};

// Specialise it, before the first use, to show a type as another value:
//
//   template <>
//   struct sametick::engine::ShownAs<Fixed> {
//     static std::int32_t convert(Fixed number) { return number.raw(); }
//   };
template <class T>
struct ShownAs {};

}  // namespace sametick::engine
