// With a probe, the state after every phase is known. The runs are lined up at the last moment at which their
// states were equal, and what ran next is guilty. Otherwise only each phase's digest of its own writes is
// known, and blame walks back from what differs at the end of the tick.
#include "compare/blame.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"

namespace sametick::harness {
namespace {

// A step, with the same step of the other run: the one of that name, and the same number in its turn.
struct PairedStep {
  const Phase* phase = nullptr;
  const Step* step = nullptr;
  const Step* twin = nullptr;
  [[nodiscard]] bool differs() const { return twin == nullptr || twin->digest != step->digest; }
  [[nodiscard]] bool queued_differs() const { return step->queued != (twin != nullptr ? twin->queued : 0); }
};

std::vector<PairedStep> pair_steps(TickOfTrace own, TickOfTrace other) {
  std::multimap<std::pair<std::string, bool>, const Step*> unpaired;
  for (const Step& step : other.record.steps) {
    const Phase& phase = other.header.phases[step.phase];
    unpaired.insert({{phase.name, phase.is_hook}, &step});
  }
  std::vector<PairedStep> steps;
  for (const Step& step : own.record.steps) {
    PairedStep& paired = steps.emplace_back(PairedStep{&own.header.phases[step.phase], &step});
    const auto [twin, end] = unpaired.equal_range({paired.phase->name, paired.phase->is_hook});
    if (twin == end) continue;
    paired.twin = twin->second;
    unpaired.erase(twin);
  }
  return steps;
}

// Playback only carries out what was queued, so the first to queue something else is guilty in its place.
const PairedStep* queuer_before(const std::vector<PairedStep>& steps, const PairedStep& playback) {
  if (!playback.phase->playback) return nullptr;
  for (const PairedStep& each : steps) {
    if (each.step == playback.step) break;
    if (each.queued_differs()) return &each;
  }
  return nullptr;
}

// The steps that changed the state.
std::vector<PairedStep> changes(const std::vector<PairedStep>& steps, std::uint64_t digest) {
  std::vector<PairedStep> changing;
  for (const PairedStep& each : steps) {
    if (std::exchange(digest, each.step->state_digest) != each.step->state_digest) changing.push_back(each);
  }
  return changing;
}

// How many changes of each run lie before the last moment at which their states were equal.
std::pair<std::size_t, std::size_t> last_meeting(const std::vector<PairedStep>& a,
                                                 const std::vector<PairedStep>& b, std::uint64_t start) {
  const auto digest = [&](const std::vector<PairedStep>& steps, std::size_t done) {
    return done == 0 ? start : steps[done - 1].step->state_digest;
  };
  std::map<std::uint64_t, std::size_t> latest_in_b;
  for (std::size_t j = 0; j <= b.size(); ++j) latest_in_b[digest(b, j)] = j;
  std::pair<std::size_t, std::size_t> best;
  for (std::size_t i = 0; i <= a.size(); ++i) {
    const auto found = latest_in_b.find(digest(a, i));
    if (found != latest_in_b.end() && i + found->second > best.first + best.second) best = {i, found->second};
  }
  return best;
}

// Each run's first change after the runs last met is made by another phase. Picks the one to blame.
const PairedStep& likelier_suspect(const std::vector<PairedStep>& a, std::size_t i,
                                   const std::vector<PairedStep>& b, std::size_t j) {
  if (i == a.size()) return b[j];
  if (j == b.size()) return a[i];
  const auto comes_later = [](const PairedStep& step, const std::vector<PairedStep>& others,
                              std::size_t from) {
    return std::any_of(others.begin() + static_cast<std::ptrdiff_t>(from), others.end(),
                       [&](const PairedStep& other) { return other.phase->name == step.phase->name; });
  };
  const bool a_is_late_in_b = comes_later(a[i], b, j);
  const bool b_is_late_in_a = comes_later(b[j], a, i);
  if (a_is_late_in_b && b_is_late_in_a) return b[j].differs() || !a[i].differs() ? b[j] : a[i];  // Reordered.
  if (a_is_late_in_b != b_is_late_in_a) return a_is_late_in_b ? b[j] : a[i];
  // Each changed something in one run only. The earlier one led to the other.
  const bool a_is_earlier = a[i].twin != nullptr && a[i].twin < b[j].step;
  return a_is_earlier ? a[i] : b[j];
}

// The first moment, from the guilty step on, by which both runs have done the same steps: as an index into
// the steps of each. In runs of the same order, that is the guilty step itself.
std::pair<std::size_t, std::size_t> caught_up(const std::vector<PairedStep>& own,
                                              const std::vector<PairedStep>& other, const PairedStep& guilty,
                                              const Step* other_at_meeting) {
  const Step* own_last = guilty.step;
  // In another order, the twin may have run long before the runs met.
  const Step* other_last = std::max(guilty.twin, other_at_meeting, std::less<>());
  const auto cover = [](const std::vector<PairedStep>& steps, const Step* last, const Step*& twins_last) {
    const Step* before = twins_last;
    for (const PairedStep& each : steps) {
      if (each.step <= last && each.twin != nullptr && !each.phase->is_hook)
        twins_last = std::max(twins_last, each.twin);
    }
    return twins_last != before;
  };
  for (bool has_grown = true; has_grown;) {
    has_grown = cover(own, own_last, other_last);
    has_grown = cover(other, other_last, own_last) || has_grown;
  }
  return {own_last - own.front().step, other_last - other.front().step};
}

void blame_by_states(TickOfTrace a, TickOfTrace b, const Before* before, Divergence& divergence) {
  const std::vector<PairedStep> all_a = pair_steps(a, b);
  const std::vector<PairedStep> all_b = pair_steps(b, a);
  const std::uint64_t start = before != nullptr ? before->digest : 0;
  const std::vector<PairedStep> steps_a = changes(all_a, start);
  const std::vector<PairedStep> steps_b = changes(all_b, start);
  const auto [i, j] = last_meeting(steps_a, steps_b, start);
  if (i == steps_a.size() && j == steps_b.size()) return;
  const PairedStep& guilty = likelier_suspect(steps_a, i, steps_b, j);
  const bool is_of_a = i < steps_a.size() && &guilty == &steps_a[i];
  const PairedStep* queuer = queuer_before(is_of_a ? all_a : all_b, guilty);
  name_phase(*(queuer != nullptr ? queuer : &guilty)->phase, divergence);

  const Snapshot* met = i > 0                                ? &*steps_a[i - 1].step->state
                        : before != nullptr && before->state ? &*before->state
                                                             : nullptr;
  const Schema& schema = a.header.schema;
  const auto diff = [&](const Snapshot& state_a, const Snapshot& state_b, std::vector<std::string> first) {
    const std::optional<StateRef> earlier =
        met != nullptr ? std::optional(StateRef{schema, *met}) : std::nullopt;
    return diff_states({schema, state_a}, {b.header.schema, state_b},
                       {.components_first = std::move(first), .before = earlier ? &*earlier : nullptr});
  };
  // The values are those right after the guilty step, and not what later steps made of them.
  const std::vector<std::string> written = guilty.phase->writes.value_or(std::vector<std::string>());
  const std::vector<PairedStep>& own = is_of_a ? all_a : all_b;
  const std::vector<PairedStep>& other = is_of_a ? all_b : all_a;
  const std::vector<PairedStep>& other_changes = is_of_a ? steps_b : steps_a;
  const std::size_t next = is_of_a ? j : i;
  const Step* other_at_meeting = next > 0 ? other_changes[next - 1].step : nullptr;
  const Snapshot* own_state = &*guilty.step->state;
  const Snapshot* other_state = met;  // If the other run has no such step, it stays as it was.
  if (guilty.twin != nullptr && (next == other_changes.size() || guilty.twin <= other_changes[next].step)) {
    other_state = &*std::max(guilty.twin, other_at_meeting, std::less<>())->state;
  } else if (guilty.twin != nullptr) {
    const auto [own_index, other_index] = caught_up(own, other, guilty, other_at_meeting);
    own_state = &*own[own_index].step->state;
    other_state = &*other[other_index].step->state;
  }
  StateDiff values;
  if (other_state != nullptr)
    values = diff(*(is_of_a ? own_state : other_state), *(is_of_a ? other_state : own_state), written);
  if (values.empty() && a.record.state && b.record.state)
    values = diff(*a.record.state, *b.record.state, written);
  if (guilty.phase->is_hook) put_lasting_first(values, divergence.state);
  if (!values.empty()) divergence.state = std::move(values);
}

// Whether it swapped places with a phase that it conflicts with. Its digest then differs even if they
// commute.
bool was_reordered(const std::vector<PairedStep>& steps, const PairedStep& step) {
  return step.twin != nullptr && std::any_of(steps.begin(), steps.end(), [&](const PairedStep& other) {
           return other.twin != nullptr && (other.step < step.step) != (other.twin < step.twin) &&
                  conflict(*other.phase, *step.phase);
         });
}

// The first step that wrote something which still differs at the end, or the earliest that led to it.
const PairedStep* first_by_digests(const std::vector<PairedStep>& steps, const Divergence& divergence) {
  const auto is_guilty = [&](const PairedStep& step) {
    return step.differs() && (divergence.components.empty() ||
                              !shared_access(step.phase->writes, divergence.components).empty());
  };
  const auto first = std::find_if(steps.begin(), steps.end(), is_guilty);
  if (first == steps.end()) return nullptr;
  const PairedStep* guilty = &*first;
  if (const PairedStep* queuer = queuer_before(steps, *guilty)) guilty = queuer;
  for (const PairedStep* earlier = guilty; earlier != steps.data();) {
    --earlier;
    if (earlier->twin != nullptr && earlier->differs() && !was_reordered(steps, *earlier) &&
        !shared_access(earlier->phase->writes, guilty->phase->reads).empty()) {
      guilty = earlier;
    }
  }
  return guilty;
}

const Phase* guilty_by_digests(const std::vector<PairedStep>& a, const std::vector<PairedStep>& b,
                               const Divergence& divergence) {
  const PairedStep* of_a = first_by_digests(a, divergence);
  const PairedStep* of_b = first_by_digests(b, divergence);
  if (of_b == nullptr) return of_a != nullptr ? of_a->phase : nullptr;
  // A step that only `a` has, such as a script's, is guilty if it came earlier.
  const bool is_earlier =
      of_a != nullptr && of_a->twin == nullptr && of_b->twin != nullptr && of_a->step < of_b->twin;
  return (is_earlier ? of_a : of_b)->phase;
}

// Only a probe records what the hooks did between phases, so the other run's lack of it means little.
std::vector<PairedStep> without_gaps(std::vector<PairedStep> steps) {
  std::erase_if(steps, [](const PairedStep& each) { return each.phase->is_hook && each.twin == nullptr; });
  return steps;
}

void blame_by_digests(TickOfTrace a, TickOfTrace b, Divergence& divergence) {
  const std::vector<PairedStep> steps_a = pair_steps(a, b);
  const std::vector<PairedStep> steps_b = pair_steps(b, a);
  const Phase* guilty = guilty_by_digests(without_gaps(steps_a), without_gaps(steps_b), divergence);
  if (guilty == nullptr) guilty = guilty_by_digests(steps_a, steps_b, divergence);
  if (guilty == nullptr) return;
  name_phase(*guilty, divergence);
  if (a.record.state && b.record.state && guilty->writes) {
    divergence.state = diff_states({a.header.schema, *a.record.state}, {b.header.schema, *b.record.state},
                                   {.components_first = *guilty->writes});
  }
}

void compare_draws(TickOfTrace a, TickOfTrace b, Divergence& divergence) {
  std::vector<DrawDifference> draws;
  const auto add = [&](TickOfTrace tick, std::uint64_t DrawDifference::* side) {
    for (const Step& step : tick.record.steps) {
      const std::string& system = tick.header.phases[step.phase].name;
      for (const auto& drawn : step.draws) {
        auto entry = std::find_if(draws.begin(), draws.end(), [&](const DrawDifference& each) {
          return each.stream == drawn.first && each.system == system;
        });
        if (entry == draws.end()) entry = draws.insert(entry, {drawn.first, system});
        (*entry).*side += drawn.second;
      }
    }
  };
  add(a, &DrawDifference::a);
  add(b, &DrawDifference::b);
  std::erase_if(draws, [](const DrawDifference& each) { return each.a == each.b; });
  divergence.draws = std::move(draws);
}

// Whether the record has the state after each of its steps. One with no steps, such as a golden's of a game
// without phases, accounts for the whole tick only if nothing changed in it.
bool is_probe(const TickRecord& record, const Before* before) {
  if (record.steps.empty() && before != nullptr) return record.digest == before->digest;
  return std::all_of(record.steps.begin(), record.steps.end(),
                     [](const Step& step) { return step.state.has_value(); });
}

}  // namespace

std::vector<std::string> shared_access(const std::optional<std::vector<std::string>>& writer,
                                       const std::optional<std::vector<std::string>>& other) {
  if (!writer || !other) return writer ? *writer : other ? *other : std::vector<std::string>{"everything"};
  std::vector<std::string> shared = *writer;
  std::erase_if(shared, [&](const std::string& name) { return !contains(*other, name); });
  return shared;
}

bool conflict(const Phase& a, const Phase& b) {
  using Names = std::optional<std::vector<std::string>>;
  // As shared_access, without making the list: this is asked of every pair of systems.
  const auto share = [](const Names& x, const Names& y) {
    if (!x || !y) return !(x && x->empty()) && !(y && y->empty());
    return std::ranges::find_first_of(*x, *y) != x->end();
  };
  return share(a.writes, b.writes) || share(a.writes, b.reads) || share(b.writes, a.reads);
}

void blame(TickOfTrace a, TickOfTrace b, const Before* before, Divergence& divergence) {
  const auto has_detail = [](const TickRecord& record) { return !record.component_digests.empty(); };
  if (!has_detail(a.record) || !has_detail(b.record)) return;
  if (is_probe(a.record, before) && is_probe(b.record, before)) {
    blame_by_states(a, b, before, divergence);
  } else {
    blame_by_digests(a, b, divergence);
  }
  // A golden has no build, and holds no draws.
  if (!a.header.build.empty() && !b.header.build.empty()) compare_draws(a, b, divergence);
}

std::string blame_in_words(const std::string& system, Hook hook) {
  if (!system.empty()) return system == "script" ? "in the script" : "in system " + system;
  return hook == Hook::kNone ? "" : "in the " + std::string(hook_name(hook)) + " hook";
}

void name_phase(const Phase& phase, Divergence& divergence) {
  if (phase.is_hook) {
    divergence.hook = hook_named(phase.name);
  } else {
    divergence.system = phase.name;
  }
}

void put_lasting_first(StateDiff& diff, const StateDiff& later) {
  std::set<std::pair<std::string, std::string>> lasting;
  for (const FieldCount& count : later.counts) lasting.emplace(count.component, count.field);
  for (const FieldDifference& each : later.first) lasting.emplace(each.component, each.field);
  const auto lasts = [&](const auto& each) { return lasting.contains({each.component, each.field}); };
  std::ranges::stable_partition(diff.first, lasts);
  std::ranges::stable_partition(diff.counts, lasts);
}

}  // namespace sametick::harness
