#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace sametick::harness {

// Any conversion of line ends or encoding changes one of these bytes, so such damage is recognised.
constexpr std::string_view kTraceMagic = "\x89sametick\r\n\x1a\n";

// Reads the magic bytes. If they are wrong, says what the file is instead, or what was done to it.
[[nodiscard]] std::optional<std::string> read_magic(ByteSource& source);

}  // namespace sametick::harness
