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

}  // namespace sametick::detail
