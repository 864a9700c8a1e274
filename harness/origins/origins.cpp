#include "origins/origins.hpp"

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "origins/allocations.hpp"
#include "origins/hidden_state.hpp"
#include "symbols/debug_file.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kSourceFileBytesMax = 16 << 20;
constexpr std::size_t kSourceLineBytesMax = 200;

// Reports get published, so nothing is quoted from outside the working folder, not even through a link.
std::string source_line(const SourceLocation& location) {
  std::error_code error;
  const std::filesystem::path inside = std::filesystem::relative(location.file, error);
  if (location.line == 0 || inside.empty() || *inside.begin() == ".." || !is_plain_file(location.file))
    return {};
  std::string text;
  try {
    text = read_file(location.file, kSourceFileBytesMax);
  } catch (const InputError&) {
    return {};
  }
  std::size_t begin = 0;
  for (std::uint32_t line = 1; line < location.line; ++line) {
    begin = text.find('\n', begin);
    if (begin++ == std::string::npos) return {};
  }
  begin = std::min(text.find_first_not_of(" \t", begin), text.size());
  return text.substr(begin, std::min(text.find_first_of("\r\n", begin) - begin, kSourceLineBytesMax));
}

void add_calls(Finding& finding) {
  const bool are_singled_out = std::ranges::none_of(finding.diagnosis.notes, [](const Note& note) {
    return note.kind == Note::Kind::kCallsVariedTogether;
  });
  for (const GuiltyCall& call : finding.diagnosis.calls) {
    if (finding.origins.size() == kOriginsMax) return;
    Origin& origin = finding.origins.emplace_back(Origin{.proved = are_singled_out});
    origin.places.push_back({.role = Role::kCalled, .location = call.place});
    if (call.called_from) origin.places.push_back({.role = Role::kCalled, .location = *call.called_from});
  }
}

// Whether the fault can lie in a variable or a heap block, and comes back in every run.
bool can_be_searched(const CheckResult& check) {
  using enum CheckId;
  const Finding& finding = check.finding;
  if (check.explained_by || !finding.divergence || !finding.diagnosis.trial ||
      is_placed_by_chance(*finding.diagnosis.trial))
    return false;
  const Cause::Kind cause = finding.diagnosis.cause.kind;
  if (check.id == kMemory) return cause == Cause::Kind::kUnsetHeap || cause == Cause::Kind::kReadAfterFree;
  const CheckId always[] = {kRestore, kRollback, kReuse, kPresentation, kPacing, kAddress};
  return contains(always, check.id);
}

void search_for_origins(const Lab& lab, std::chrono::duration<double> budget, CheckResult& check) {
  Finding& finding = check.finding;
  if (!can_read_symbols()) {
    finding.unread.emplace_back("the program's variables, as sametick was built without libdw");
    return;
  }
  const bool can_pause = !lab.options().launcher.program;
  if ((can_pause && lab.description().revision < 2) || !lab.baseline().reply.shim.unavailable.empty()) {
    finding.unread.emplace_back("the program's variables, which takes this release's library, with its shim");
    return;
  }
  DivergingRuns runs{lab.options().launcher, lab.plan_for(lab.baseline_trial()),
                     lab.plan_for(*finding.diagnosis.trial)};
  runs.launcher.echo_output = false;
  runs.launcher.deadline = std::chrono::steady_clock::now() +
                           std::chrono::duration_cast<std::chrono::steady_clock::duration>(budget);
  lab.expect_baseline(runs.good);
  lab.expect_baseline(runs.bad);
  runs.tick = std::max(finding.divergence->tick, first_expected_tick(runs.bad));
  if (lab.options().on_run) lab.options().on_run();
  const Cause::Kind cause = finding.diagnosis.cause.kind;
  const auto give_up = [&](std::string_view why) {
    finding.unread.push_back(runs.launcher.is_past_deadline()
                                 ? "the rest, as the search ran out of time; --explain SECONDS gives it more"
                                 : "the rest, as the search stopped: " +
                                       std::string(why.substr(0, why.find('\n'))));
  };
  try {
    if (can_pause) find_hidden_state(runs, finding);
    if (cause == Cause::Kind::kHeapAddresses || (cause == Cause::Kind::kUnsetHeap && finding.origins.empty()))
      find_guilty_allocations(runs, finding);
    if (can_pause && finding.origins.empty())
      finding.unread.emplace_back(
          "the stack, thread-local variables and the C library; no other variable explains the divergence");
  } catch (const RunError& error) {
    give_up(error.what());
  } catch (const InputError& error) {
    give_up(error.what());
  }
}

}  // namespace

void find_origins(const Lab& lab, std::chrono::duration<double> budget, ScenarioResult& result) {
  for (CheckResult& check : result.checks) {
    if (check.status != Status::kFail) continue;
    Finding& finding = check.finding;
    if (can_be_searched(check)) search_for_origins(lab, budget, check);
    add_calls(finding);
    for (Origin& origin : finding.origins) {
      for (OriginPlace& place : origin.places) place.source = source_line(place.location);
    }
  }
}

}  // namespace sametick::harness
