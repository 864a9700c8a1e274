#include "origins/source_text.hpp"

#include <re2/re2.h>

#include <filesystem>
#include <map>

#include "base/files.hpp"
#include "symbols/debug_file.hpp"
#include "symbols/places.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kSourceFileBytesMax = 16 << 20;
constexpr std::size_t kSourceLineBytesMax = 200;

// By their numbers, without indentation. None if the file cannot be read.
std::vector<std::string> lines_of(const std::string& path) {
  std::string text;
  try {
    if (is_plain_file(path)) text = read_file(path, kSourceFileBytesMax);
  } catch (const InputError&) {
    return {};
  }
  std::vector<std::string> lines(1);
  for (std::size_t begin = 0; begin < text.size();
       begin = std::min(text.find('\n', begin), text.size()) + 1) {
    const std::size_t first = std::min(text.find_first_not_of(" \t", begin), text.size());
    lines.push_back(text.substr(first, text.find_first_of("\r\n", first) - first));
  }
  return lines;
}

// Unless the line itself has `mention`, moves to the nearest within `reach` that has `wanted`.
void move_to_line_with(SourceLocation& location, const RE2& mention, const RE2& wanted, std::uint32_t reach) {
  const std::vector<std::string> lines = lines_of(location.file);
  if (location.line >= lines.size() || RE2::PartialMatch(lines[location.line], mention)) return;
  for (std::uint32_t distance = 1; distance <= reach; ++distance) {
    for (const std::uint32_t line : {location.line + distance, location.line - distance}) {
      if (line >= lines.size() || !RE2::PartialMatch(lines[line], wanted)) continue;
      location.line = line;
      return;
    }
  }
}

// "hp" of "world->units[3].hp". Empty if the path ends in no name.
std::string last_name_in(const std::string& variable) {
  std::string name;
  RE2::PartialMatch(variable, R"(([A-Za-z_]\w*)(?:\[[^\]]*\])*$)", &name);
  return name;
}

}  // namespace

void correct_merged_call(GuiltyCall& call) {
  const RE2 sine(R"(\b(sin|cos|sincos)[fl]?\s*\()");
  if (call.function.starts_with("sincos")) move_to_line_with(call.place, sine, sine, 8);
}

void correct_merged_writes(Origin& origin) {
  const std::string name = last_name_in(origin.variable);
  if (name.empty()) return;
  const RE2 mention("\\b" + name + "\\b");
  const RE2 assignment("\\b" + name + R"((\[[^\]]*\])*\s*([-+*/%|&^]?=[^=]|\+\+|--))");
  for (OriginPlace& place : origin.places) {
    if (place.role == Role::kWritten && !place.frees)
      move_to_line_with(place.location, mention, assignment, 3);
  }
}

void correct_moved_load(CodeAddress& address, const std::string& variable) {
  constexpr std::uint64_t kCodeBytesMax = 1024;
  const std::string name = last_name_in(variable);
  const std::vector<SourceLocation> load = look_up(address);
  if (name.empty() || load.front().line != 0 || load.front().file.empty()) return;
  const RE2 mention("\\b" + name + "\\b");
  std::map<std::string, std::vector<std::string>> files;
  for (CodeAddress later = address; ++later.offset < address.offset + kCodeBytesMax;) {
    if (look_up(later).back().function != load.back().function) return;
    const std::vector<SourceLocation> frames = users_frames({later});
    if (frames.empty() || frames.front().line == 0) continue;
    const auto [lines, is_new] = files.try_emplace(frames.front().file);
    if (is_new) lines->second = lines_of(lines->first);
    const std::uint32_t line = frames.front().line;
    if (line >= lines->second.size() || !RE2::PartialMatch(lines->second[line], mention)) continue;
    address = later;
    return;
  }
}

void quote_lines(Finding& finding) {
  for (Origin& origin : finding.origins) {
    for (OriginPlace& place : origin.places) {
      std::error_code error;
      const std::filesystem::path inside = std::filesystem::relative(place.location.file, error);
      if (inside.empty() || *inside.begin() == "..") continue;
      const std::vector<std::string> lines = lines_of(place.location.file);
      if (place.location.line < lines.size())
        place.source = lines[place.location.line].substr(0, kSourceLineBytesMax);
    }
  }
}

}  // namespace sametick::harness
