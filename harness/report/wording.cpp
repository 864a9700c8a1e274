#include "report/wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compare/schedule.hpp"
#include "compare/topic.hpp"
#include "report/advice.hpp"
#include "report/origin_remarks.hpp"
#include "report/words.hpp"
#include "symbols/debug_file.hpp"
#include "symbols/places.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kCallsNamed = 8;
constexpr std::size_t kFilesNamed = 5;

std::string names_from(const std::vector<std::string>& names, std::ptrdiff_t first) {
  return in_words({names.begin() + first, names.end()});
}

const char* frame_timing(const Diagnosis& diagnosis) {
  return diagnosis.trial.value().variation.presented_player > 0 ? "in presentation" : "once a frame";
}

std::string frame_read(const std::vector<std::string>& names, const Diagnosis& diagnosis) {
  return fmt::format("{} reads {}, which {} writes {}", names.at(0), names_from(names, 2), names.at(1),
                     frame_timing(diagnosis));
}

std::string note_in_words(const Note& note, const Diagnosis& diagnosis) {
  const std::vector<std::string>& names = note.names;
  switch (note.kind) {
    case Note::Kind::kComesAndGoes:
      return "this does not show in every run";
    case Note::Kind::kSecondRunDiffered:
      return "it did not happen again in the same way, so these values are from the first run";
    case Note::Kind::kTraceDidNotReplay:
      return fmt::format("running the inputs of {} did not give its digests, so this is what the trace holds",
                         names.at(0));
    case Note::Kind::kCheckpointMisled:
      return fmt::format(
          "{} went another way from its checkpoint of tick {}, so it was run from its start; `verify "
          "--checks restore` looks into that",
          names.at(0), note.tick);
    case Note::Kind::kSystemInferred:
      return fmt::format(
          "the place is inferred, as `{}` has no record of each system: it is the first to write what "
          "differs{}",
          names.at(0),
          names.size() > 1 ? "; " + names_from(names, 1) + " may write it too, but did not here" : "");
    case Note::Kind::kSystemNotSingledOut:
      return "`" + names.at(0) + "` has no record of each system" +
             (names.size() > 1 ? "; what differs is written by " + names_from(names, 1)
                               : ", and no system writes what differs: look outside the systems");
    case Note::Kind::kReadsFrameSystem:
      return frame_read(names, diagnosis);
    case Note::Kind::kCallsVariedTogether:
      return "some of these calls were only varied together, so not all of them need matter";
    case Note::Kind::kDoubleIsRounded:
      return "the result is a double that is then rounded, which hides a difference between libraries in all "
             "but rare calls";
    case Note::Kind::kOnlyTogether:
      if (names.front() == names.back()) return "one earlier match does no harm; this takes several in a row";
      return "this shows only if " + in_words(names) + " are varied in the same run";
    case Note::Kind::kStaticsMoved:
      return "this system or container forbids turning address randomisation off, so stack and statics moved";
  }
  return {};
}

void word_calls(Finding& finding) {
  const std::vector<GuiltyCall>& calls = finding.diagnosis.calls;
  for (std::size_t index = 0; index < std::min(calls.size(), kCallsNamed); ++index) {
    const GuiltyCall& call = calls[index];
    finding.wording.callers.push_back(
        call.function + " at " + place_text(call.place) +
        (call.called_from ? ", called from " + place_text(*call.called_from) : ""));
  }
  if (calls.size() > kCallsNamed)
    finding.notes.push_back(counted(calls.size() - kCallsNamed, "more call") + " not shown");
  if (!calls.empty() && calls.front().place.file.empty() && calls.front().place != SourceLocation())
    finding.notes.emplace_back(can_read_symbols() ? "to see source lines, build with -g"
                                                  : "to see source lines, build sametick with libdw");
}

void word_unordered_systems(const std::vector<Phase>& phases, Finding& finding) {
  const PhaseTree tree({phases.begin(), phases.end() - static_cast<std::ptrdiff_t>(OwnPhase::kCount)});
  const PhasePair pair = finding.diagnosis.trial.value().swapped_phases.value();
  const std::optional<PhasePair> systems = tree.conflict_within(pair);
  finding.wording.systems = {tree.name(systems.value_or(pair).first),
                             tree.name(systems.value_or(pair).second)};
  finding.wording.cause =
      (systems ? tree.describe_conflict(*systems)
               : in_words(finding.wording.systems) + " share something that they do not declare") +
      ", and nothing orders them";
  finding.help = fmt::format("declare {} after {} to keep today's order, or before it",
                             tree.name(pair.second), tree.name(pair.first));
}

// For a check that could say no more than what the guilty code depends on.
std::string dependence_in_words(const char* dependence, const Divergence& divergence) {
  if (divergence.hook == Hook::kLoad) return advice_on(Cause::Kind::kLoadLosesState).what;
  if (divergence.hook == Hook::kPresent || divergence.hook == Hook::kSave)
    return fmt::format("the {} hook changes the game's state", hook_name(divergence.hook));
  if (divergence.hook == Hook::kFrame)
    return "the frame hook changes the game's state outside the fixed step";
  const char* whole = divergence.tick == 0 ? "set-up" : "the simulation";
  return fmt::format("{} depends on {}", divergence.system.empty() ? whole : divergence.system, dependence);
}

// Of the causes whose sentences hold names.
void word_named_cause(const std::vector<Phase>& phases, Finding& finding) {
  const std::vector<std::string>& names = finding.diagnosis.cause.names;
  std::string& cause = finding.wording.cause;
  switch (finding.diagnosis.cause.kind) {
    case Cause::Kind::kUnorderedSystems:
      return word_unordered_systems(phases, finding);
    case Cause::Kind::kFrameSystemWrites:
      cause = fmt::format("{} writes the game's state, but runs {}", names.at(0),
                          frame_timing(finding.diagnosis));
      return;
    case Cause::Kind::kReadsFrameSystem:
      cause = frame_read(names, finding.diagnosis);
      return;
    case Cause::Kind::kHomeFolder:
      cause = "the simulation depends on the user's home folder" +
              (names.empty() ? ": on its path, or on what it holds"
                             : ", where it reads " + some_in_words(names, kFilesNamed));
      return;
    case Cause::Kind::kHomeFile:
      cause = "the simulation depends on the user's file " + names.at(0);
      return;
    case Cause::Kind::kBuildsDifferInSchema:
      finding.message = "the two builds show different fields, so their digests cannot be compared";
      cause = "in the other build, " + in_words(names);
      return;
    case Cause::Kind::kScenarioChanged:
      cause = "the scenario has changed since its golden was made: " + names.at(0);
      return;
    case Cause::Kind::kEntityIdsMoved:
      finding.notes.emplace_back(
          "to keep the ids, spawn with the same components as before, and `add` the others afterwards");
      return;
    default:
      return;
  }
}

void word_finding(const Advice& of_check, const std::vector<Phase>& phases, Finding& finding) {
  const Diagnosis& diagnosis = finding.diagnosis;
  const Advice of_cause = advice_on(diagnosis.cause.kind);
  const auto take = [](std::string& text, const char* advice) {
    if (*advice != '\0') text = advice;
  };
  if (*of_check.what != '\0' && finding.divergence)
    finding.wording.cause = dependence_in_words(of_check.what, *finding.divergence);
  take(finding.wording.cause, of_cause.what);
  take(finding.wording.why, of_check.why);
  take(finding.wording.why, of_cause.why);
  if (finding.help.empty()) finding.help = help_for_origin(finding);
  if (finding.help.empty()) take(finding.help, *of_cause.help != '\0' ? of_cause.help : of_check.help);
  word_named_cause(phases, finding);
  for (const Note& note : diagnosis.notes) finding.notes.push_back(note_in_words(note, diagnosis));
  word_calls(finding);
}

void prefer_words_of(const Runtime& runtime, CheckResult& check) {
  const auto topic = std::ranges::find(runtime.topics, topic_of(check), &Topic::name);
  if (topic == runtime.topics.end()) return;
  Finding& finding = check.finding;
  if (!topic->varied.empty()) finding.wording.varied = topic->varied;
  if (!topic->cause.empty()) finding.wording.cause = topic->cause;
  if (!topic->why.empty()) finding.wording.why = topic->why;
  if (!topic->help.empty()) finding.help = topic->help;
}

}  // namespace

void put_into_words(ScenarioResult& result) {
  for (CheckResult& check : result.checks) {
    Finding& finding = check.finding;
    const Diagnosis& diagnosis = finding.diagnosis;
    word_finding(diagnosis.trial ? advice_on(check.id) : Advice(), result.phases, finding);
    if (diagnosis.trial) finding.wording.varied = trial_in_words(check.id, *diagnosis.trial, result.phases);
    prefer_words_of(result.runtime, check);
    if (check.status == Status::kSkipped) finding.help = how_to_turn_on(check);
    if (diagnosis.cause.kind != Cause::Kind::kUnexplained) continue;
    const std::vector<std::string>& why_not_pinned = diagnosis.cause.names;
    finding.wording.varied = why_not_pinned.empty()
                                 ? "nothing: both runs had the same clock, memory and randomness"
                                 : "nothing, but clock, entropy, memory and addresses were not held still";
    finding.notes.insert(finding.notes.end(), why_not_pinned.begin(), why_not_pinned.end());
  }
}

void put_into_words(ComparisonResult& result) { word_finding({}, result.phases, result.finding); }

}  // namespace sametick::harness
