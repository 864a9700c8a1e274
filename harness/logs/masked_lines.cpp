#include "logs/masked_lines.hpp"

#include <re2/re2.h>

#include "base/error.hpp"

namespace sametick::harness {

MaskedLines::MaskedLines(const LogFile& file, const LogOptions& options)
    : lines_(file),
      ticks_(compile_patterns(options.patterns, "--pattern")),
      masks_(compile_patterns(options.masks, "--mask")) {
  for (const auto& pattern : ticks_) {
    if (!pattern->NamedCapturingGroups().contains("tick"))
      throw InputError(
          "--pattern",
          R"(with --lines it only finds the tick, so it needs that group, as in 'frame (?P<tick>\d+)')");
  }
  if (file.is_trace()) file.refuse(0, "is a trace, and --lines compares text");
  for (advance(); !ticks_.empty() && has_line() && !tick;) advance();
}

MaskedLines::~MaskedLines() = default;

void MaskedLines::advance() {
  begins_tick = false;
  std::optional<std::string_view> line;
  do {
    number = lines_.place().line;
    line = lines_.next();
    text = line.value_or("");
    find_tick();
    for (const auto& mask : masks_) RE2::GlobalReplace(&text, *mask, "");
    text.erase(text.find_last_not_of(" \t") + 1);
  } while (line && text.empty());
}

void MaskedLines::find_tick() {
  for (const auto& pattern : ticks_) {
    const int group = pattern->NamedCapturingGroups().at("tick");
    std::vector<re2::StringPiece> groups(static_cast<std::size_t>(group) + 1);
    if (!pattern->Match(text, 0, text.size(), RE2::UNANCHORED, groups.data(), group + 1)) continue;
    const auto found = parse_moment(without_padding({groups.back().data(), groups.back().size()}), true);
    if (!found) continue;
    begins_tick = begins_tick || found != tick;
    tick = found;
  }
}

}  // namespace sametick::harness
