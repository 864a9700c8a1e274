#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "compare/log_diff.hpp"

namespace sametick::harness {

Divergence line_divergence(const MaskedLine& a, const MaskedLine& b) {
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

ComparisonResult diff_lines(const LogFile& a, const LogFile& b, const LogOptions& options) {
  ComparisonResult result{
      .command = "diff", .paths = {a.name(), b.name()}, .finding = {.name_a = a.name(), .name_b = b.name()}};
  MaskedLines in_a(a, options);
  MaskedLines in_b(b, options);
  if (!in_a.has_line() || !in_b.has_line()) {
    (in_a.has_line() ? b : a)
        .refuse(0, options.patterns.empty() ? "the log is empty, or --mask leaves nothing of it"
                                            : "no line matches --pattern");
  }
  // With ticks, one log may begin later or end sooner than the other.
  std::uint64_t outside = 0;
  MaskedLines& earlier = in_a.tick < in_b.tick ? in_a : in_b;
  for (const auto start = std::max(in_a.tick, in_b.tick); earlier.tick < start; ++outside) {
    earlier.advance();
    if (!earlier.has_line())
      throw InputError(printable(fmt::format(
          "there is no tick in common: one of {} and {} ends before the other begins", a.name(), b.name())));
  }
  const std::optional<Moment> first = in_a.tick;
  std::optional<Moment> last = first;
  std::uint64_t lines = 0;
  for (; in_a.has_line() && in_a.text == in_b.text; ++lines) {
    last = in_a.tick;
    in_a.advance();
    in_b.advance();
  }
  MaskedLines& longer = in_a.has_line() ? in_a : in_b;
  if ((in_a.has_line() && in_b.has_line()) || (longer.has_line() && !longer.begins_tick)) {
    result.status = Status::kFail;
    result.finding.divergence = line_divergence(in_a, in_b);
    if (lines == 0 && options.masks.empty())
      result.finding.help = "if that is a timestamp or a name, hide it with --mask REGEX";
    return result;
  }
  for (; longer.has_line(); ++outside) longer.advance();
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
