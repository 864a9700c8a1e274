#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "compare/log_diff.hpp"
#include "logs/rows.hpp"

namespace sametick::harness {
namespace {

using Patterns = std::vector<std::unique_ptr<RE2>>;

// The lines of one file, without what the masks match. Blank lines and spaces at a line's end mean nothing.
class MaskedLines {
 public:
  MaskedLines(const LogFile& file, const Patterns& ticks, const Patterns& masks)
      : lines_(file), ticks_(ticks), masks_(masks) {
    if (file.is_trace()) file.refuse(0, "is a trace, and --lines compares text");
    for (advance(); !ticks.empty() && has_line && !tick;) advance();
    if (!has_line)
      file.refuse(0, ticks.empty() ? "the log is empty, or --mask leaves nothing of it"
                                   : "no line matches --pattern");
  }

  void advance() {
    begins_tick = false;
    do {
      number = lines_.place().line;
      const auto line = lines_.next();
      has_line = line.has_value();
      text = line.value_or("");
      find_tick();
      for (const auto& mask : masks_) RE2::GlobalReplace(&text, *mask, "");
      text.erase(text.find_last_not_of(" \t") + 1);
    } while (has_line && text.empty());
  }

  bool has_line = false;
  std::string text;
  std::uint64_t number = 0;
  std::optional<Moment> tick;
  bool begins_tick = false;

 private:
  void find_tick() {
    for (const auto& pattern : ticks_) {
      const int group = pattern->NamedCapturingGroups().at("tick");
      groups_.resize(static_cast<std::size_t>(group) + 1);
      if (!pattern->Match(text, 0, text.size(), RE2::UNANCHORED, groups_.data(), group + 1)) continue;
      const auto found = parse_moment(without_padding({groups_.back().data(), groups_.back().size()}), true);
      if (!found) continue;
      begins_tick = begins_tick || found != tick;
      tick = found;
    }
  }

  LineReader lines_;
  const Patterns& ticks_;
  const Patterns& masks_;
  std::vector<re2::StringPiece> groups_;
};

Divergence line_divergence(const MaskedLines& a, const MaskedLines& b) {
  Divergence divergence{.line_a = a.number, .line_b = b.number};
  // Of a long line, the part around the first difference.
  constexpr std::size_t kBefore = 60;
  constexpr std::size_t kShown = 140;
  const auto alike = static_cast<std::size_t>(std::ranges::mismatch(a.text, b.text).in1 - a.text.begin());
  std::size_t from = alike > kShown - kBefore / 2 ? alike - kBefore : 0;
  while (from > 0 && (a.text[from] & 0xC0) == 0x80) --from;
  const auto excerpt = [&](const std::string& text) {
    return text.empty() ? ""
                        : (from > 0 ? "..." : "") + text.substr(from, kShown) +
                              (text.size() > from + kShown ? "..." : "");
  };
  divergence.text_a = excerpt(a.text);
  divergence.text_b = excerpt(b.text);
  divergence.has_tick = a.tick && b.tick;
  if (divergence.has_tick) {
    // If only one line begins a tick, the other log has more in the tick before.
    const Moment tick = a.begins_tick == b.begins_tick ? std::min(*a.tick, *b.tick)
                        : a.begins_tick                ? *b.tick
                                                       : *a.tick;
    divergence.tick = tick.whole;
    if (tick.nanos != 0) divergence.time = tick.text();
  }
  return divergence;
}

}  // namespace

ComparisonResult diff_lines(const LogFile& a, const LogFile& b, const LogOptions& options) {
  const Patterns ticks = compile_patterns(options.patterns, "--pattern");
  const Patterns masks = compile_patterns(options.masks, "--mask");
  for (const auto& pattern : ticks) {
    if (!pattern->NamedCapturingGroups().contains("tick"))
      throw InputError(
          "--pattern",
          R"(with --lines it only finds the tick, so it needs that group, as in 'frame (?P<tick>\d+)')");
  }
  ComparisonResult result{
      .command = "diff", .paths = {a.name(), b.name()}, .finding = {.name_a = a.name(), .name_b = b.name()}};
  MaskedLines in_a(a, ticks, masks);
  MaskedLines in_b(b, ticks, masks);
  // With ticks, one log may begin later or end sooner than the other.
  std::uint64_t outside = 0;
  MaskedLines& earlier = in_a.tick < in_b.tick ? in_a : in_b;
  for (const auto start = std::max(in_a.tick, in_b.tick); earlier.tick < start; ++outside) {
    earlier.advance();
    if (!earlier.has_line)
      throw InputError(printable(fmt::format(
          "there is no tick in common: one of {} and {} ends before the other begins", a.name(), b.name())));
  }
  const std::optional<Moment> first = in_a.tick;
  std::optional<Moment> last = first;
  std::uint64_t lines = 0;
  for (; in_a.has_line && in_a.text == in_b.text; ++lines) {
    last = in_a.tick;
    in_a.advance();
    in_b.advance();
  }
  MaskedLines& longer = in_a.has_line ? in_a : in_b;
  if ((in_a.has_line && in_b.has_line) || (longer.has_line && !longer.begins_tick)) {
    result.status = Status::kFail;
    result.finding.divergence = line_divergence(in_a, in_b);
    if (lines == 0 && masks.empty())
      result.finding.help = "if that is a timestamp or a name, hide it with --mask REGEX";
    return result;
  }
  for (; longer.has_line; ++outside) longer.advance();
  result.compared = {first.value_or(Moment()).whole, last.value_or(Moment()).whole};
  result.extent = counted(lines, "line") +
                  (first ? fmt::format(", from tick {} to {}", first->text(), last->text()) : "");
  if (outside >= lines) result.extent += fmt::format(" (of {} in all)", lines + outside);
  if (outside > 0)
    result.finding.notes.push_back(counted(outside, "line belongs", "lines belong") +
                                   " to ticks before or after those of the other log");
  return result;
}

}  // namespace sametick::harness
