// Describing types. Write these macros straight after the type, in its namespace or the global one. A
// described struct can be a component, a singleton, an event, a system's state, a Buffer's element, or a
// field of another.
//
// These need no description to be fields: numbers, enums, Entity, arrays, std::optional,
// std::chrono::duration, List and Text, and vectors, quaternions and matrices such as GLM's.
#pragma once

#include "sametick/detail/shape.hpp"

// SAMETICK_COMPONENT(Velocity, x, y, z). Leaving a field out does not compile.
#define SAMETICK_COMPONENT(Type, ...) SAMETICK_DETAIL_DESCRIBE(Type, false, __VA_ARGS__)

// A component without fields. An event or a Buffer's element needs one.
#define SAMETICK_TAG(Type) SAMETICK_DETAIL_TAG(Type, false)

// Local data may differ between players (a camera, say), and is left out of digests.
#define SAMETICK_LOCAL_COMPONENT(Type, ...) SAMETICK_DETAIL_DESCRIBE(Type, true, __VA_ARGS__)
#define SAMETICK_LOCAL_TAG(Type) SAMETICK_DETAIL_TAG(Type, true)

// Marks some fields as local. Write it straight after the type's SAMETICK_COMPONENT.
#define SAMETICK_LOCAL_FIELDS(Type, ...) \
  SAMETICK_DETAIL_FIELDS(sametick_local_fields, Type, true, __VA_ARGS__)

// As SAMETICK_COMPONENT, but written inside the class, so it serves a template and reaches private members:
// SAMETICK_MEMBERS(Span, low_, high_).
#define SAMETICK_MEMBERS(Type, ...)                                                               \
  friend constexpr auto sametick_describe(::sametick::detail::Tag<Type>) {                        \
    [[maybe_unused]] const auto bind = [](const Type& every_field_must_be_listed) {               \
      [[maybe_unused]] const auto& [SAMETICK_DETAIL_EACH(SAMETICK_DETAIL_BINDING, __VA_ARGS__)] = \
          every_field_must_be_listed;                                                             \
    };                                                                                            \
    SAMETICK_DETAIL_LIST_FIELDS(Type, false, __VA_ARGS__);                                        \
  }                                                                                               \
  static_assert(true)

// Makes a field of a class that holds one number and nothing else, such as a fixed-point class, count as that
// number: SAMETICK_NUMBER(std::int32_t, Fixed<int, 16>). For all instances of a template, write
// template <class T, int Bits> SAMETICK_NUMBER(T, Fixed<T, Bits>).
#define SAMETICK_NUMBER(Number, ...)                                             \
  [[maybe_unused]] constexpr ::sametick::detail::Tag<Number> sametick_number_in( \
      ::sametick::detail::Tag<__VA_ARGS__>) {                                    \
    return {};                                                                   \
  }                                                                              \
  static_assert(true)

// Lets scenarios and reports use the names of an enum's values: SAMETICK_ENUM(Stance, Idle, Guard). It
// changes no digest. Write it before the description of any struct that has such a field.
#define SAMETICK_ENUM(Type, ...)                                                                          \
  [[maybe_unused]] constexpr auto sametick_name_values(::sametick::detail::Tag<Type>) {                   \
    using Self = Type;                                                                                    \
    return ::sametick::detail::enum_names(#Type,                                                          \
                                          SAMETICK_DETAIL_EACH(SAMETICK_DETAIL_ENUMERATOR, __VA_ARGS__)); \
  }                                                                                                       \
  static_assert(::std::is_enum_v<Type>, "SAMETICK_ENUM is for an enum")
