#include "commands/bisect.hpp"

#include <fmt/format.h>

#include "base/workers.hpp"
#include "commands/debugger.hpp"
#include "explain/probe.hpp"
#include "explain/suspects.hpp"
#include "trace/messages.hpp"
#include "trace/trace_reader.hpp"
#include "trace/trace_writer.hpp"

namespace sametick::harness {
namespace {

// A second, closer look at one side.
struct Look {
  const RunSide& side;
  Rerun rerun;
  std::optional<Checkpoint> checkpoint;  // Left only if the run from it gave the same digests.
  bool is_wanted = true;
  bool came_back = false;
  std::vector<std::string> notes;
  [[nodiscard]] const std::string& evidence() const { return came_back ? rerun.trace_path : side.trace_path; }
};

Look prepare_look(const RunSide& side, Tick tick, Hunt& hunt) {
  Look look{side, {.launcher = side.launcher, .plan = side.plan, .trace_path = hunt.scratch_path()}};
  const auto trace = open_trace(side.trace_path, {.state = false});
  for (const TickRecord* record = trace->next(); record != nullptr && record->tick <= tick;
       record = trace->next()) {
    // A load may leave derived state for the next tick to work out.
    const bool is_of_use = record->tick > side.first_tick() && record->tick + 1 < tick;
    if (record->checkpoint && is_of_use) look.checkpoint = record->checkpoint;
    if (record->tick + 1 == tick && tick > side.first_tick()) look.rerun.digest_before = record->digest;
    if (record->tick == tick) look.rerun.digest = record->digest;
  }
  if (!side.prepared.description.has_hook("load")) look.checkpoint.reset();
  // A run that relies on stamps gives its own digests again only if it is digested all along.
  if (tick > 0 && !side.plan.variation.trust_stamps) look.rerun.plan.recording.first_tick = tick - 1;
  look.is_wanted = tick >= side.first_tick();
  return look;
}

void take_look(Look& look, Tick tick, bool pictures) {
  if (!look.is_wanted) return;
  if (look.checkpoint) {
    look.rerun.plan.start = *look.checkpoint;
    look.came_back = probe(look.rerun, tick, pictures);
    if (look.came_back) return;
    look.rerun.plan.start.reset();
    if (look.side.plan.start.has_value()) look.rerun.plan.start = look.side.plan.start;
  }
  look.came_back = probe(look.rerun, tick, pictures);
  if (look.came_back && look.checkpoint) {
    look.notes.push_back(fmt::format(
        "{} went another way from its checkpoint of tick {}, so it was run from tick {}; `verify --checks "
        "restore` looks into that",
        look.side.name, look.checkpoint->tick, look.side.first_tick()));
  }
  look.checkpoint.reset();
}

std::optional<Tick> next_state_in(const std::string& path, Tick tick) {
  const auto trace = open_trace(path);
  while (const TickRecord* record = trace->next()) {
    if (record->tick >= tick && record->state) return record->tick;
  }
  return std::nullopt;
}

// A golden may have state only at a later tick, and values can then come from there.
void reach_for_state(Look& look, const Look& other, Tick tick, Hunt& hunt) {
  const std::optional<Tick> later = next_state_in(other.side.trace_path, tick);
  if (!later || *later == tick || *later > look.side.plan.last_tick) return;
  Rerun longer = look.rerun;
  longer.trace_path = hunt.scratch_path();
  longer.later_state = later;
  if (probe(longer, tick, hunt.pictures)) look.rerun = std::move(longer);
}

// The first pass stops its runs, which leaves their traces without an end.
std::string whole_copy(const std::string& path, Tick last, Hunt& hunt) {
  const auto trace = open_trace(path);
  std::string copy = hunt.scratch_path();
  OutputFile file(copy);
  TraceWriter writer(file, trace->header());
  for (const TickRecord* record = trace->next(); record != nullptr && record->tick <= last;
       record = trace->next()) {
    writer.add(*record);
  }
  writer.finish();
  file.close();
  return copy;
}

class Bisector {
 public:
  Bisector(const RunSide& a, const RunSide& b, ComparisonResult& result, Hunt& hunt)
      : result_(result),
        finding_(result.finding),
        hunt_(hunt),
        tick_(finding_.divergence->tick),
        looks_{prepare_look(a, tick_, hunt), prepare_look(b, tick_, hunt)} {
    // If `b` is this very plan on this very build, it has shown already that the trace does not come back.
    if (a.is_given() && a.path == b.path && a.launcher.command == b.launcher.command)
      looks_[0].is_wanted = false;
  }

  void run() {
    if (hunt_.show_progress) hunt_.show_progress(1, fmt::format("looking into tick {}", tick_));
    Workers(2).for_each(2, [&](std::size_t i) { take_look(looks_[i], tick_, hunt_.pictures); });
    const bool is_one_sided = looks_[0].came_back != looks_[1].came_back;
    const int probed = looks_[0].came_back ? 0 : 1;
    if (is_one_sided) reach_for_state(looks_[probed], looks_[1 - probed], tick_, hunt_);
    add_detail(*finding_.divergence, looks_[0].evidence(), looks_[1].evidence(), hunt_.pictures);
    const Divergence& divergence = *finding_.divergence;
    const bool is_blamed = !divergence.system.empty() || !divergence.hook.empty();
    if (is_one_sided && !is_blamed && divergence.exact && tick_ > 0)
      name_suspects(looks_[0].evidence(), looks_[1].evidence(), probed == 0, finding_);
    if (looks_[0].is_wanted || looks_[1].is_wanted) result_.reproduced = true;
    for (Look& look : looks_) account_for(look);
    keep_evidence();
    add_debugger_command();
  }

 private:
  void account_for(Look& look) {
    finding_.notes.insert(finding_.notes.end(), look.notes.begin(), look.notes.end());
    if (look.came_back) return;
    if (look.is_wanted) result_.reproduced = false;
    const char* flag = &look == looks_ ? "--exec-a" : "--exec-b";
    if (!look.side.is_given()) {
      finding_.notes.push_back(fmt::format(
          "{} gave other digests the second time, so this is what the first time kept", look.side.name));
      finding_.help = "`verify` disturbs a run on purpose, which can make such a fault show every time";
      return;
    }
    if (look.is_wanted) {
      finding_.notes.push_back(
          fmt::format("running the inputs of {} did not give its digests, so this is what the trace holds",
                      look.side.name));
    }
    const Divergence& divergence = *finding_.divergence;
    const bool says_too_little =
        divergence.state.empty() || (divergence.system.empty() && divergence.hook.empty());
    if (says_too_little && finding_.help.empty()) {
      finding_.help = fmt::format("to learn more, give {} the build that recorded {}{}", flag, look.side.name,
                                  divergence.state.empty() ? ", or record with state" : "");
    }
  }

  // What cannot be made again would otherwise be lost.
  void keep_evidence() {
    const auto is_fleeting = [](const Look& look) { return !look.came_back && !look.side.is_given(); };
    if (!is_fleeting(looks_[0]) && !is_fleeting(looks_[1])) return;
    for (const Look& look : looks_) {
      if (!look.side.is_given()) finding_.traces.push_back(whole_copy(look.evidence(), tick_, hunt_));
    }
  }

  void add_debugger_command() {
    for (const Look* look : {&looks_[1], &looks_[0]}) {
      if (!look->came_back) continue;
      const bool can_skip = look->checkpoint && look->side.is_given();
      const std::string command =
          debugger_command(look->side, hunt_, *finding_.divergence,
                           can_skip ? std::optional(look->checkpoint->tick) : std::nullopt);
      if (finding_.debug.empty()) {
        finding_.debug = command;
      } else if (!command.empty() && looks_[0].side.launcher.command != looks_[1].side.launcher.command) {
        finding_.notes.push_back(fmt::format("to stop {} there instead: {}", look->side.name, command));
      }
    }
  }

  ComparisonResult& result_;
  Finding& finding_;
  Hunt& hunt_;
  Tick tick_;
  Look looks_[2];
};

}  // namespace

ComparisonResult bisect(RunSide& a, RunSide& b, Hunt& hunt) {
  // What an unpinned run finds may never come back, so it must know the digests to expect.
  if (a.trace_path.empty() && b.trace_path.empty() && !b.plan.variation.pinned) record_first(a, hunt);
  ComparisonResult result = scan(a, b, hunt, true);
  result.command = "bisect";
  if (result.finding.divergence) Bisector(a, b, result, hunt).run();
  return result;
}

}  // namespace sametick::harness
