#include "origins/hidden_state.hpp"

#include <algorithm>

#include "origins/guilty_variable.hpp"

namespace sametick::harness {
namespace {

constexpr int kStepsBackMax = 2;

Guilty search_at(const Search& search, const Inspection& pause, const std::string& reading_system) {
  PausedPair pair(search, pause);
  return find_guilty(search, pair, reading_system);
}

bool differs_before(const Search& search, Tick tick, const Spot& spot) {
  search.on_trial();
  PausedPair pair(search, {.tick = tick});
  return std::ranges::any_of(pair.differences(), [&](const Difference& each) {
    return each.spot.path == spot.path && each.spot.member == spot.member;
  });
}

// Whether the very thing that the bad run does differently has written the variable.
bool is_written_by_variation(const Origin& origin) {
  return std::ranges::any_of(origin.places, [](const OriginPlace& place) {
    return place.role == Role::kWritten && (place.pass != Pass::kKept || place.hook == Hook::kPresent ||
                                            place.hook == Hook::kFrame || place.hook == Hook::kSave);
  });
}

// The first tick that follows what the bad run does differently.
Tick first_varied_tick(const Plan& bad) {
  for (const auto* ticks :
       {&bad.variation.rollback_ticks, &bad.variation.reload_ticks, &bad.variation.save_ticks}) {
    if (!ticks->empty()) return ticks->front() + 1;
  }
  return start_tick(bad) + 1;
}

// A guilty variable may itself have gone wrong in an ordinary tick, because of another. So this finds the
// tick in which it began to differ, and searches again before that one. `pause` is where it is known to
// differ.
Guilty search_earlier(const Search& search, const Guilty& known, Tick& pause) {
  if (is_written_by_variation(known.origins.front())) return {};
  Tick same = first_varied_tick(search.bad);
  if (same >= pause || differs_before(search, same, known.first.spot)) {
    // Only an earlier match comes before set-up.
    if (search.bad.variation.abandoned_ticks == 0 || std::exchange(pause, 0) == 0) return {};
    return search_at(search, {.tick = 0}, {});
  }
  const Tick known_pause = pause;
  while (pause - same > 1) {
    const Tick middle = same + (pause - same) / 2;
    (differs_before(search, middle, known.first.spot) ? pause : same) = middle;
  }
  Guilty earlier = search_at(search, {.tick = same}, {});
  if (!earlier.origins.empty()) pause = same;
  // Otherwise it went wrong between two ticks, and that write is the one to show.
  if (earlier.origins.empty() && pause < known_pause) earlier = search_at(search, {.tick = pause}, {});
  return earlier;
}

void put_first(std::vector<Origin> earlier, std::vector<Origin>& origins) {
  for (Origin& origin : origins) {
    const bool is_repeated = std::ranges::find(earlier, origin.variable, &Origin::variable) != earlier.end();
    if (!is_repeated && earlier.size() < kOriginsMax) earlier.push_back(std::move(origin));
  }
  origins = std::move(earlier);
}

}  // namespace

void find_hidden_state(const Search& search) {
  const std::string system = search.finding.divergence ? search.finding.divergence->system : "";
  Guilty guilty = search_at(search, {.tick = search.tick}, system);
  search.finding.origins = guilty.origins;
  try {
    Tick pause = search.tick;
    for (int step = 0; step < kStepsBackMax && !guilty.origins.empty(); ++step) {
      guilty = search_earlier(search, guilty, pause);
      put_first(guilty.origins, search.finding.origins);
    }
    // A later pause also sees what the tick's earlier systems left.
    if (search.finding.origins.empty() && !system.empty() && system != "script")
      search.finding.origins = search_at(search, {.tick = search.tick, .system = system}, system).origins;
  } catch (const NeverPaused&) {  // NOLINT(bugprone-empty-catch): one of the runs never comes by that place.
  }
}

}  // namespace sametick::harness
