// What the targets do with traces and logs: all that `diff` and `inspect` do.
#pragma once

#include <optional>

#include "base/error.hpp"
#include "base/files.hpp"
#include "compare/diff.hpp"
#include "logs/inspect.hpp"
#include "report/report.hpp"
#include "report/trace_outline.hpp"
#include "target.hpp"

namespace sametick::fuzz {

using namespace harness;

inline std::string saved(const std::string& name, std::string_view bytes) {
  static const TempFolder folder;
  std::string path = folder.path() + '/' + name;
  OutputFile file(path);
  file.write(bytes);
  file.close();
  return path;
}

// The tick at which they diverge, if they do and neither is refused.
inline std::optional<Tick> diff(const std::string& a, const std::string& b, const LogOptions& logs = {}) try {
  const ComparisonResult result = diff_files({a, b}, {.pictures = true, .logs = logs});
  StringSink text;
  write_text(result, {}, text);
  write_json(result, text);
  claim(text.bytes.find('\x1B') == std::string::npos, "no escape reaches the terminal");
  return result.finding.divergence ? std::optional(result.finding.divergence->tick) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

// Whether the file is whole and valid.
inline bool inspect(const std::string& path) {
  StringSink text;
  StringSink exported;
  bool is_valid = false;
  try {
    const auto source = open_source(path);
    write_outline_text(*source, true, text);
    claim(text.bytes.find('\x1B') == std::string::npos, "no escape reaches the terminal");
    is_valid = source->ending().kind == Ending::kComplete;
    export_jsonl(path, {}, std::nullopt, exported);
  } catch (const InputError&) {
    return is_valid;
  }
  claim(!diff(path, saved("export", exported.bytes)), "a file does not diverge from its export");
  return true;
}

}  // namespace sametick::fuzz
