#pragma once

#include "sametick/detail/storage.hpp"

namespace sametick::detail {

// Destroys the roots that are alive, and each entity whose Parent leads to one of the roots. It uses up
// `roots`.
void destroy_families(Storage& storage, std::vector<Entity>& roots);

}  // namespace sametick::detail
