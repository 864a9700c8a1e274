#include "trace/magic.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kSniffedBytes = 64;

bool is_lfs_pointer(std::string_view start) { return start.starts_with("version https://git-lfs"); }

bool has_changed_line_ends(std::string_view start) {
  if (!start.starts_with("\x89sametick")) return false;
  const std::string_view rest = start.substr(9);
  return rest.starts_with("\n\x1a\n") || rest.starts_with("\r\n\x1a\r\n") || rest.starts_with("\r\r\n\x1a") ||
         rest.starts_with("\r\x1a\r") || rest.starts_with("\r\r\x1a\r") || rest.starts_with("\n\n\x1a\n");
}

// As UTF-8 or UTF-16, which moves the rest of the magic bytes.
bool was_reencoded(std::string_view start) {
  std::string text(start.substr(0, kSniffedBytes));
  std::erase_if(text, [](char byte) { return byte == '\0' || byte == '\r' || byte == '\n'; });
  return start.find("sametick") != 1 && text.find("sametick\x1a") != std::string::npos;
}

std::size_t wrong_magic_bytes(std::string_view start) {
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < kTraceMagic.size(); ++i) {
    wrong += i >= start.size() || start[i] != kTraceMagic[i] ? 1 : 0;
  }
  return wrong;
}

}  // namespace

bool looks_like_trace(std::string_view first_bytes) {
  if (first_bytes.empty()) return false;
  return kTraceMagic.starts_with(first_bytes) || first_bytes.starts_with("\x89sametick") ||
         wrong_magic_bytes(first_bytes) <= 2 || is_lfs_pointer(first_bytes) || was_reencoded(first_bytes);
}

std::optional<std::string> read_magic(ByteSource& source) {
  std::string start(kSniffedBytes, '\0');
  std::size_t size = source.read(start.data(), kTraceMagic.size());
  if (std::string_view(start.data(), size) == kTraceMagic) return std::nullopt;
  size += source.read(start.data() + size, start.size() - size);
  start.resize(size);

  if (start.empty()) return "the trace is truncated at byte 0: the file is empty";
  if (kTraceMagic.starts_with(start)) {
    return fmt::format("the trace is truncated at byte {}, inside its magic bytes", size);
  }
  if (is_lfs_pointer(start)) return "this is a Git LFS pointer, not a trace; run `git lfs pull`";
  if (has_changed_line_ends(start)) {
    return "the trace is corrupt: its line ends were converted, as if it were text; put `*.trace binary` in "
           ".gitattributes, or copy it in binary mode";
  }
  if (was_reencoded(start)) {
    return "the trace is corrupt: it was converted to a text encoding; copy it as a file, in binary mode";
  }
  if (!looks_like_trace(start)) return "this is not a sametick trace";
  const auto wrong = std::mismatch(start.begin(), start.end(), kTraceMagic.begin(), kTraceMagic.end());
  return fmt::format("the trace is corrupt at byte {}: its magic bytes are wrong",
                     wrong.first - start.begin());
}

}  // namespace sametick::harness
