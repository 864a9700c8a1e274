// Describing types. Write these macros after the struct, in its namespace. A described struct can be a
// component, a singleton, an event, a system's state, a Buffer's element, or a field of another.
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
