#include "commands/program_findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/self.hpp"
#include "checks/golden.hpp"
#include "compare/log_diff.hpp"
#include "compare/output_diff.hpp"
#include "launch/program.hpp"
#include "launch/program_process.hpp"
#include "launch/program_shim.hpp"

namespace sametick::harness {
namespace {

struct PiecePair {
  MaskedLine a;
  MaskedLine b;
};

class Restater {
 public:
  Restater(const Lab& lab, const ScenarioResult& result)
      : program_(*lab.options().launcher.program),
        baseline_(program_.baseline(lab.scenario().seed)),
        has_varied_clock_(std::ranges::any_of(result.checks, [](const CheckResult& check) {
          return check.id == CheckId::kClock && check.status != Status::kSkipped;
        })) {}

  void restate_runs(const CheckResult& check, Finding& finding) const {
    std::vector<std::string> folders;
    for (std::string& trace : finding.leads.traces) {
      trace = folders.emplace_back(program_.folder_of(open_trace(trace)->header())) + kOutputName;
      if (!path_exists(trace)) replace_file(trace, "");
    }
    OutputForm form = baseline_.form;
    PiecePair pieces;
    try {
      pieces = first_difference(folders.at(0), folders.at(1), form);
    } catch (const InputError& error) {
      finding.notes.push_back("that run's output cannot be read as the baseline's was: " +
                              Program::without_path(error.what(), folders[1]));
      form = OutputForm::kBytes;
      pieces = first_difference(folders[0], folders[1], form);
    }
    describe(pieces, form, finding);
    if (check.id == CheckId::kClock || (check.id == CheckId::kRepeat && !has_varied_clock_))
      advise_on_timestamps(pieces, form, finding);
  }

  // A golden has the digest of every piece, but may have the text of only some.
  void restate_golden(const std::string& path, Finding& finding) const {
    const Tick tick = finding.divergence->tick;
    const auto golden = open_trace(path);
    const TickRecord* record = golden->next();
    while (record != nullptr && record->tick < tick) record = golden->next();
    const bool has_text = record != nullptr && record->state;
    const std::string folder = program_.folder_of(open_trace(finding.leads.traces.at(0))->header());
    const auto output = program_.open(folder, baseline_.form);
    MaskedLine now;
    for (Tick piece = 0; piece < tick; ++piece) now = output->next();
    MaskedLine then = now;
    then.text = has_text ? Program::piece_in(golden->header(), *record->state) : "";
    describe({then, now}, baseline_.form, finding);
    finding.leads.traces = {folder + kOutputName};
    if (has_text || baseline_.form == OutputForm::kBytes) return;
    if (baseline_.form == OutputForm::kLines) finding.divergence->text_a = "(not kept)";
    finding.divergence->state = {};
    finding.notes.emplace_back("the golden holds only a digest of this part; see --golden-budget");
  }

  void add_warnings(const ShimReport& shim, std::vector<std::string>& warnings) const {
    warnings.insert(warnings.end(), baseline_.notes.begin(), baseline_.notes.end());
    const std::string& unreached = shim.unavailable.empty() ? shim.ineffective : shim.unavailable;
    if (!unreached.empty()) warnings.push_back(unreached + "; so only `repeat` can find a fault there");
    if (baseline_.noisy_folder.empty()) return;
    const auto [a, b] = first_difference(baseline_.folder, baseline_.noisy_folder, OutputForm::kLines);
    const Divergence lines = line_divergence(a, b);
    warnings.push_back(fmt::format(
        "the output was read as a log, whose ticks agree. Other text in it differs between runs, such as "
        "line {}: `{}` vs `{}`; --lines compares all of it",
        a.number, lines.text_a, lines.text_b));
  }

 private:
  [[nodiscard]] PiecePair first_difference(const std::string& folder_a, const std::string& folder_b,
                                           OutputForm form) const {
    const auto a = program_.open(folder_a, form);
    const auto b = program_.open(folder_b, form);
    for (;;) {
      PiecePair pieces{a->next(), b->next()};
      if (pieces.a.text != pieces.b.text || pieces.a.text.empty()) return pieces;
    }
  }

  static void describe(const PiecePair& pieces, OutputForm form, Finding& finding) {
    const auto& [a, b] = pieces;
    if (form == OutputForm::kLines) {
      finding.divergence = line_divergence(a, b);
    } else if (form == OutputForm::kRecords) {
      finding.divergence = record_divergence(a, b);
      if (a.text.empty() != b.text.empty())
        finding.notes.push_back(fmt::format("the log of `{}` ends before this tick",
                                            a.text.empty() ? finding.name_a : finding.name_b));
    } else {
      const auto alike = static_cast<std::size_t>(std::ranges::mismatch(a.text, b.text).in1 - a.text.begin());
      finding.divergence = Divergence{.tick = a.number};
      finding.message = fmt::format("the output differs after its first {}",
                                    counted((a.number - 1) * kOutputBlockBytes + alike, "byte"));
    }
  }

  static void advise_on_timestamps(const PiecePair& pieces, OutputForm form, Finding& finding) {
    if (form == OutputForm::kBytes || pieces.a.text.empty() || pieces.b.text.empty()) return;
    std::vector<std::string> flags;
    if (form == OutputForm::kLines) flags = {"--mask", mask_for(pieces.a.text, pieces.b.text)};
    for (const FieldCount& count : finding.divergence->state.counts) {
      constexpr std::size_t kFlagWordsMax = 8;
      const std::string name = FieldDifference{.component = count.component, .field = count.field}.name();
      if (!name.empty() && flags.size() < kFlagWordsMax) flags.insert(flags.end(), {"--ignore", name});
    }
    if (flags.empty()) return;
    finding.notes.push_back("if that is only a timestamp or a timing, and no result, leave it out with " +
                            shell_line(flags));
  }

  const Program& program_;
  const Program::Baseline baseline_;
  const bool has_varied_clock_;
};

bool is_python_import(const Origin& origin) {
  const OriginPlace& place = origin.places.front();
  return place.location.file.ends_with(".py") &&
         (place.source.starts_with("import ") || place.source.starts_with("from "));
}

void advise_on_cause(CheckId check, Finding& finding) {
  std::vector<GuiltyCall>& calls = finding.diagnosis.calls;
  if (check == CheckId::kLibm && finding.diagnosis.trial) {
    finding.help =
        "compile the program with maths functions of its own; or if it need only repeat on one kind of "
        "machine, "
        "with the same CPU and libraries, leave this check out";
  }
  if (check == CheckId::kEntropy && std::ranges::any_of(finding.origins, is_python_import)) {
    finding.help =
        "a module that this line imports seeds its generator from the system; give it a seed of your own, as "
        "with random.seed(SEED)";
  }
  if (std::erase_if(calls, [](const GuiltyCall& call) { return call.function == kPythonsHashSeed; }) == 0)
    return;
  // Origins are only the user's own lines, and no line of a script makes this call.
  std::erase_if(finding.origins,
                [](const Origin& origin) { return origin.places.front().location.line == 0; });
  finding.diagnosis.cause.kind = Cause::Kind::kHashSeed;
  finding.help =
      "sort a set before going through it, or use a dict; or begin the command with PYTHONHASHSEED=0";
  if (environment_variable("PYTHONHASHSEED")) finding.help += ", as your environment's is not passed on";
}

}  // namespace

void restate_for_program(const Lab& lab, const std::string& golden_path, ScenarioResult& result) {
  const Restater restater(lab, result);
  result.ticks = lab.scenario().ticks - 1;
  result.phases.clear();
  restater.add_warnings(lab.baseline().reply.shim, result.warnings);
  for (CheckResult& check : result.checks) {
    Finding& finding = check.finding;
    if (check.id == CheckId::kActivity) check.covered.clear();
    check.covered = replaced(check.covered, counted(result.ticks + 1, "tick"), counted(result.ticks, "tick"));
    advise_on_cause(check.id, finding);
    if (!finding.divergence) {
      finding.leads.traces.clear();
      continue;
    }
    const std::string in_pieces = change_in_words(*finding.divergence);
    check.id == CheckId::kGolden ? restater.restate_golden(golden_path, finding)
                                 : restater.restate_runs(check, finding);
    const std::string in_output =
        finding.message.empty() ? change_in_words(*finding.divergence) : finding.message;
    if (result.change.ends_with(in_pieces)) result.change = replaced(result.change, in_pieces, in_output);
  }
}

}  // namespace sametick::harness
