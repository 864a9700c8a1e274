// Decides whether a command may write to a path. A flag whose value was forgotten takes the next operand for
// it, so what an output would replace may be anything of the user's.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace sametick::harness {

enum class OutputKind : std::uint8_t { kTrace, kShrunkScenario, kJunit, kMarkdown, kHtml, kProfile };

// How a scenario from `shrink` begins, which tells it from one that a person wrote.
constexpr std::string_view kShrunkScenarioStart = "# Shrunk from `";

// Whether this is a plain file that sametick wrote as that kind, judged by its first bytes.
[[nodiscard]] bool is_earlier_output(const std::string& path, OutputKind kind);

class OutputGuard {
 public:
  OutputGuard() = default;
  explicit OutputGuard(const std::vector<std::string>& inputs);

  // Allows a new path, a device, a pipe, an empty file and an earlier output of this kind. Anything else is
  // an IoError, and so is an input, whatever it holds and whichever link leads to it.
  void check(const std::string& path, OutputKind kind) const;
  // Checks the path, and from then on refuses it to other outputs.
  void claim(const std::string& path, OutputKind kind);

 private:
  std::map<std::string, std::string> taken_;  // From a file's identity to its role: "the input a.toml".
};

}  // namespace sametick::harness
