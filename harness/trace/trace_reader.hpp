#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "trace/trace.hpp"

namespace sametick::harness {

struct ReadOptions {
  bool state = true;  // False leaves state out of the records, which is much quicker.
};

// Damage up to the end of the header is an InputError. Later damage ends the ticks early.
[[nodiscard]] std::unique_ptr<TickSource> open_trace(const std::string& path, ReadOptions options = {});
// `source` outlives the result.
[[nodiscard]] std::unique_ptr<TickSource> read_trace(ByteSource& source, const std::string& name,
                                                     ReadOptions options = {});

// Whether a file that begins with these bytes was meant as a trace, even if it is damaged or was replaced by
// a Git LFS pointer.
[[nodiscard]] bool looks_like_trace(std::string_view first_bytes);

}  // namespace sametick::harness
