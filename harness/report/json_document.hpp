// What every JSON document of a command begins with.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "compare/result.hpp"
#include "report/json_writer.hpp"

namespace sametick::harness {

inline constexpr std::uint64_t kJsonFormat = 1;

// Opens its object. The exit code is that of the status, unless `code` gives another.
void begin_document(JsonWriter& json, std::string_view command, Status status, std::optional<int> code = {});

}  // namespace sametick::harness
