// Converts text in UTF-8, UTF-16 or UTF-32 to UTF-8.
#pragma once

#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace sametick::harness {

// Whether a file that begins with these bytes is UTF-16 or UTF-32, with or without a BOM.
[[nodiscard]] bool is_wide_text(std::string_view start);
// Leaves out a BOM, and passes on the bytes of UTF-8 unchecked. Stops, and returns false, at half a
// character.
[[nodiscard]] bool copy_as_utf8(ByteSource& source, ByteSink& out);
// With LF for each CRLF or CR.
[[nodiscard]] std::string with_line_feeds(std::string_view text);

}  // namespace sametick::harness
