#include "commands/output_guard.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kTellingBytes = 1024;

// Every version must go on recognising what earlier ones wrote. A page, a summary or test results from any
// other source are the user's own.
struct Signature {
  const char* name;
  std::string_view start;
  std::string_view mark;  // Somewhere in the first bytes.
};

Signature signature_of(OutputKind kind) {
  switch (kind) {
    case OutputKind::kShrunkScenario:
      return {"a scenario that `shrink` wrote", kShrunkScenarioStart, ""};
    case OutputKind::kJunit:
      return {"a JUnit report of sametick's", "<?xml ", "<testsuites name=\"sametick "};
    case OutputKind::kMarkdown:
      return {"a Markdown report of sametick's", "## `sametick ", ""};
    case OutputKind::kHtml:
      return {"an HTML report of sametick's", "<!doctype html>", "<title>sametick</title>"};
    case OutputKind::kProfile:
      return {"a profile of sametick's", R"({"displayTimeUnit":"ns","traceEvents":[)", "process_name"};
    case OutputKind::kTrace:
      break;
  }
  return {"a trace", "", ""};
}

}  // namespace

bool is_earlier_output(const std::string& path, OutputKind kind) {
  if (!is_plain_file(path)) return false;
  std::string bytes(kTellingBytes, '\0');
  bytes.resize(InputFile(path).read(bytes.data(), bytes.size()));
  if (kind == OutputKind::kTrace) {
    // A damaged trace counts. A Git LFS pointer may stand for any file, so only its name can tell.
    return looks_like_trace(bytes) && (!bytes.starts_with("version ") || path.ends_with(".trace"));
  }
  const Signature signature = signature_of(kind);
  return bytes.starts_with(signature.start) && bytes.find(signature.mark) != std::string::npos;
}

OutputGuard::OutputGuard(const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) taken_.try_emplace(file_identity(input), "the input " + input);
}

void OutputGuard::check(const std::string& path, OutputKind kind) const {
  const std::string target = path_once_created(path);
  if (is_folder(target) || path.ends_with('/'))
    throw IoError(path, "an output needs the name of a file, not of a folder");
  if (is_device_or_pipe(target)) return;
  if (const auto taken = taken_.find(file_identity(target)); taken != taken_.end())
    throw IoError(path, "writing here would replace " + taken->second);
  if (!path_exists(target) || size_of_file(target) == 0 || is_earlier_output(target, kind)) return;
  throw IoError(path, fmt::format("writing here would replace a file that is not {}; write to another path, "
                                  "or remove this file first",
                                  signature_of(kind).name));
}

void OutputGuard::claim(const std::string& path, OutputKind kind) {
  check(path, kind);
  taken_.try_emplace(file_identity(path), "another output, " + path);
}

}  // namespace sametick::harness
