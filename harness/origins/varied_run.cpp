#include "origins/varied_run.hpp"

#include "checks/trials.hpp"

namespace sametick::harness {

VariedRun::VariedRun(const Search& search) : search_(search), plan_(search.bad) {
  plan_.last_tick = search.tick;
  plan_.recording = {.restrict_to = search.bad.recording.restrict_to};
  if (!plan_.expected.empty()) return;
  plan_.expected_from = std::max(first_expected_tick(plan_), start_tick(search.good));
  Execution good(search.source, search.good);
  for (const TickRecord* record = good.next(); record != nullptr && record->tick <= search.tick;
       record = good.next()) {
    if (record->tick >= plan_.expected_from) plan_.expected.push_back(record->digest.value());
  }
}

bool VariedRun::goes_wrong() {
  search_.on_trial();
  try {
    Execution execution(search_.source, plan_);
    execution.finish();
    return execution.diverged().has_value();
  } catch (const RunFailure&) {
    return true;
  }
}

ShimReport VariedRun::report(bool name_callers) {
  Plan plan = plan_;
  plan.name_callers = name_callers;
  return Execution(search_.source, plan).finish().shim;
}

std::optional<shim::LastFill> VariedRun::narrow_fills(std::uint64_t bytes) {
  shim::FillChoice& choice = surroundings().only_fills;
  choice = {.end = UINT64_MAX};
  const std::uint64_t fills = report().fills;
  if (fills == 0 || goes_wrong()) return std::nullopt;
  const auto goes_wrong_with = [&](std::uint64_t& bound) {
    return [&](std::uint64_t value) {
      bound = value;
      return goes_wrong();
    };
  };
  // Most objects and frames are small, so the search starts low.
  std::uint64_t enough = std::min<std::uint64_t>(256, bytes);
  while (!goes_wrong_with(choice.end_byte)(enough)) {
    if (enough == bytes) return std::nullopt;
    enough = std::min(enough * 64, bytes);
  }
  choice.end_byte = least_failing(enough, goes_wrong_with(choice.end_byte));
  choice.first_byte = choice.end_byte - std::min<std::uint64_t>(choice.end_byte, 8);
  if (!goes_wrong()) choice.first_byte = 0;
  choice.end = least_failing(fills, goes_wrong_with(choice.end));
  choice.first = choice.end - 1;
  if (!goes_wrong()) choice.first = 0;
  if (!goes_wrong()) return std::nullopt;

  // With no byte filled the run cannot crash, and all lies where it did.
  const shim::FillChoice guilty = choice;
  choice.first_byte = choice.end_byte;
  const shim::LastFill fill = report().last_fill;
  choice = guilty;
  return fill;
}

}  // namespace sametick::harness
