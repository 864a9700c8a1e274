#include "base/process.hpp"

#include <cstdio>

#include "base/text.hpp"

namespace sametick::harness {

void ChildProcess::keep_errors(std::string_view text) {
  constexpr std::size_t kLastWordsBytes = 2000;
  if (echo_errors_) std::fwrite(text.data(), 1, text.size(), stderr);
  last_errors_ += text;
  if (last_errors_.size() > kLastWordsBytes) last_errors_.erase(0, last_errors_.size() - kLastWordsBytes);
}

std::string ChildProcess::last_words() {
  for (int reads = 0; reads < 16 && read_errors(); ++reads) {
  }
  std::vector<std::string> lines = split(last_errors_, '\n');
  constexpr std::ptrdiff_t kLines = 6;
  if (std::ssize(lines) > kLines) lines.erase(lines.begin(), lines.end() - kLines);
  return join(lines, "\n");
}

}  // namespace sametick::harness
