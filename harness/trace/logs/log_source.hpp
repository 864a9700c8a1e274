#pragma once

#include <memory>

#include "trace/logs/log_schemas.hpp"

namespace sametick::harness {

// The second pass over a log. `decimal_hashes`: hashes of digits only are decimal, and not hexadecimal.
[[nodiscard]] std::unique_ptr<TickSource> read_log(std::unique_ptr<LogSurvey> log, LogSchema schema,
                                                   bool decimal_hashes);

}  // namespace sametick::harness
