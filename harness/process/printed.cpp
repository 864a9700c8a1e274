#include "process/printed.hpp"

#include <algorithm>
#include <cstdio>

#include "base/text.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kTailBytes = 2000;
constexpr std::ptrdiff_t kTailLines = 6;
constexpr std::size_t kReportBytes = 6000;
constexpr std::size_t kReportLines = 24;

// UndefinedBehaviorSanitizer begins "game.c:3:41: runtime error: ". The others begin
// "==12==ERROR: AddressSanitizer: " or "WARNING: ThreadSanitizer: ".
bool begins_report(std::string_view line) {
  const std::size_t words = line.find(": runtime error: ");
  if (words != std::string_view::npos) {
    const std::string_view place = line.substr(0, words);
    const std::string_view numbers = place.substr(place.find_last_not_of("0123456789:") + 1);
    return std::count(numbers.begin(), numbers.end(), ':') >= 2 || place.ends_with("<unknown>");
  }
  const std::size_t name_end = line.find("Sanitizer: ");
  return name_end != std::string_view::npos &&
         std::min(line.find("ERROR: "), line.find("WARNING: ")) < name_end;
}

std::string_view from_first_report(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    if (begins_report(text.substr(0, length))) break;
    text.remove_prefix(length);
  }
  return text;
}

}  // namespace

void Printed::add(std::string_view text) {
  if (echoes_) std::fwrite(text.data(), 1, text.size(), stderr);
  const std::size_t open_line = tail_.rfind('\n') + 1;
  tail_ += text;
  const std::string_view more =
      report_.empty() ? from_first_report(std::string_view(tail_).substr(open_line)) : text;
  report_ += more.substr(0, kReportBytes - report_.size());
  if (tail_.size() > kTailBytes) tail_.erase(0, tail_.size() - kTailBytes);
}

std::string Printed::last_lines() const {
  std::vector<std::string> lines = split(tail_, '\n');
  if (std::ssize(lines) > kTailLines) lines.erase(lines.begin(), lines.end() - kTailLines);
  return join(lines, "\n");
}

std::string Printed::sanitizer_report() const {
  std::vector<std::string> lines = split(report_, '\n');
  const auto summary = std::ranges::find_if(lines, [](auto& line) { return line.starts_with("SUMMARY: "); });
  if (summary != lines.end()) lines.erase(summary + 1, lines.end());
  lines.resize(std::min(lines.size(), kReportLines));
  return join(lines, "\n");
}

}  // namespace sametick::harness
