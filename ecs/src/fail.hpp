#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "sametick/ecs/entity.hpp"

namespace sametick::detail {

using Words = std::initializer_list<std::string_view>;

std::string concat(Words parts);
// "entity 17", "entity 17 (generation 2)", and so on.
std::string name_of(Entity entity);

// Throws WorldError, naming the system that is running on this thread if there is one.
[[noreturn]] void fail(Words message);

[[noreturn]] void fail_assertion(const char* condition, const char* file, int line);

}  // namespace sametick::detail

// For bugs of ours, in every build, so keep it out of loops over entities. A user's mistake calls fail
// instead.
#define SAMETICK_ECS_ASSERT(condition) \
  ((condition) ? void() : ::sametick::detail::fail_assertion(#condition, __FILE__, __LINE__))
