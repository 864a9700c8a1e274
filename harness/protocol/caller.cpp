#include "protocol/caller.hpp"

#include <fmt/format.h>

#include <charconv>

#include "base/text.hpp"

namespace sametick::harness {

static void fields(Codec& codec, Caller& caller) {
  codec(1, caller.version);
  codec(2, caller.purpose);
  codec(3, caller.typed);
  codec(4, caller.command);
  codec(5, caller.start_folder);
  codec(6, caller.exchange_folder);
}

void fields(Codec& codec, ToolResult& result) {
  codec(1, result.error);
  codec(2, result.is_io_error);
  codec(3, result.scenarios);
  codec(4, result.ticks);
  codec(5, result.nanoseconds);
}

std::string caller_as_word(const Caller& caller) {
  std::string word;
  for (const char byte : serialize(caller)) word += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return word;
}

Caller caller_from_word(std::string_view word) {
  std::string bytes;
  for (; word.size() >= 2; word.remove_prefix(2)) {
    unsigned char byte = 0;
    std::from_chars(word.data(), word.data() + 2, byte, 16);
    bytes += static_cast<char>(byte);
  }
  Caller caller;
  if (parse(bytes, caller) && caller.version == version()) return caller;
  throw RunError(
      fmt::format("the installation is broken: the tool is of version {}, and the library of version {}",
                  version(), caller.version));
}

}  // namespace sametick::harness
