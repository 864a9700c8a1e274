// The commands that work on many scenarios.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <chrono>
#include <map>
#include <mutex>

#include "cli/commands.hpp"
#include "cli/origin_options.hpp"
#include "cli/program_flags.hpp"
#include "commands/bench.hpp"
#include "commands/git_bisect.hpp"
#include "commands/goldens.hpp"
#include "commands/program_findings.hpp"
#include "commands/recordings.hpp"
#include "commands/suite.hpp"
#include "launch/program.hpp"
#include "report/result_store.hpp"
#include "report/tally.hpp"
#include "report/wording.hpp"

namespace sametick::harness {
namespace {

// A sweep prints a line only for so many failures, which its summary groups anyway.
constexpr std::uint64_t kSweepLinesMax = 20;

// One command's way from its selection to its reports.
class Session final : private SuiteWatcher {
 public:
  Session(const Options& options, Console& console)
      : selection(options.selection()),
        verifying(options.verify_options()),
        workers(options.workers()),
        found(options.has("--program") ? std::vector{scenario_of_program(options)}
                                       : find_scenarios(selection.paths)),
        files(select_scenarios(found, selection)),
        result{.command = options.command(), .scenarios = &store_},
        options_(options),
        console_(console) {
    open_recordings();
    verifying.afterwards = [this, leads = options.leads(),
                            shows_costs = options.has("--html") && !selection.seeds](Lab& lab,
                                                                                     ScenarioResult& each) {
      if (leads.is_of_program) {
        add_origins(lab, each);
        restate_for_program(lab, golden_path(verifying, lab.scenario()), each);
        return add_leads(leads, lab, each);
      }
      add_leads(leads, lab, each);
      add_origins(lab, each);
      if (is_as_recorded(lab.scenario())) compare_with_recording(lab, each);
      if (shows_costs)
        each.costs = sample_system_costs({lab.options().launcher, {lab.scenario(), lab.description()}});
    };
    verifying.after_crash = [leads = options.leads()](ScenarioResult& each) { add_crash_leads(leads, each); };
    verifying.lab.on_run = [this] {
      ++runs_;
      show_progress();
    };
    verifying.lab.on_progress = [this](double share) { tried_ += share; };
  }

  void keep_those_with_goldens() {
    const std::size_t others = std::erase_if(files, [](const ScenarioFile& file) {
      return !file.scenario.golden || file.scenario.skips.contains("golden");
    });
    if (files.empty())
      throw InputError(join(selection.paths, ", "),
                       "nothing is selected: no scenario here is meant to have a golden");
    if (others > 0)
      result.notes.push_back(fmt::format("left out {} meant to have no golden", counted(others, "scenario")));
    result.orphans = find_orphans(selection, found, verifying.golden_folder);
  }

  // Throws if a golden would replace something else than the scenario's own earlier one.
  void check_goldens_can_be_written() const {
    std::vector<std::string> scenarios;
    scenarios.reserve(found.size());
    for (const ScenarioFile& file : found) scenarios.push_back(file.scenario.path);
    OutputGuard guard(scenarios);
    for (const ScenarioFile& file : files)
      guard.claim(golden_path(verifying, file.scenario), OutputKind::kTrace);
  }

  void run(const ScenarioJob& job) {
    const ScenarioJob worded_job = [&](const Scenario& file, const Overrides& overrides) {
      ScenarioResult each = job(file, overrides);
      if (verifying.lab.launcher.program) verifying.lab.launcher.program->forget(each.seed);
      put_into_words(each);
      return each;
    };
    result.status = run_suite(files, selection, options_.overrides(), workers, worded_job, *this);
    result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  }

  const Selection selection;
  VerifyOptions verifying;
  Workers workers;
  const std::vector<ScenarioFile> found;
  std::vector<ScenarioFile> files;
  SuiteResult result;
  bool has_diverged = false;

 private:
  void open_recordings() {
    if (options_.has("--from") && std::ranges::none_of(files, &ScenarioFile::is_recording))
      throw InputError("--from", "it chooses among a trace's checkpoints, and no trace was given");
    for (ScenarioFile& file : files) {
      if (file.is_recording) open_recording(verifying.lab.launcher, options_.number("--from"), file);
    }
  }

  [[nodiscard]] bool is_as_recorded(const Scenario& scenario) const {
    return !options_.has("--set") && std::ranges::any_of(files, [&](const ScenarioFile& file) {
      return file.is_recording && file.scenario.name == scenario.name && file.scenario.seed == scenario.seed;
    });
  }

  // Reports show only the lowest seed of those that fail alike, and seeds do not end in order.
  void add_origins(const Lab& lab, ScenarioResult& each) {
    if (each.status == Status::kPass) return;
    {
      const std::scoped_lock lock(explaining_);
      std::uint64_t& lowest = explained_seeds_.try_emplace(kind_of(each), each.seed).first->second;
      if (lowest < each.seed) return;
      lowest = each.seed;
    }
    find_origins(lab, origin_options(options_, console_), each);
  }

  void begin(std::uint64_t results) override { total_ = results; }

  void add(const ScenarioResult& each) override {
    for (const std::string& surplus : store_.add(each)) remove_file(surplus);
    ++done_;
    for (const CheckResult& check : each.checks) has_diverged |= check.finding.divergence.has_value();
    const bool is_news = !selection.seeds || console_.style().verbose ||
                         (each.status != Status::kPass && ++sweep_lines_ <= kSweepLinesMax);
    if (is_news) console_.say(status_line(each, console_.style()));
    show_progress();
  }

  void show_progress() {
    if (done_ == total_) return;
    console_.show_progress(
        std::max(static_cast<double>(done_), tried_.load()) / static_cast<double>(total_),
        fmt::format("{} of {} done, after {}", done_.load(), total_, counted(runs_, "run")));
  }

  const Options& options_;
  Console& console_;
  ResultStore store_;
  std::mutex explaining_;
  std::map<std::string, std::uint64_t> explained_seeds_;  // By the kind of failure.
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::uint64_t total_ = 0;
  std::uint64_t sweep_lines_ = 0;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<std::uint64_t> runs_ = 0;
  std::atomic<double> tried_ = 0;  // In scenarios, and parts of those that are running.
};

std::uint64_t golden_budget(const Options& options) {
  return options.number("--golden-budget").value_or(kGoldenBudgetBytes >> 10) << 10;
}

enum class Choice : std::uint8_t { kAccept, kSkip, kQuit };

Choice ask_about(const ScenarioResult& reviewed, Console& console) {
  console.say("\n" + status_line(reviewed, console.style()));
  for (;;) {
    const std::optional<std::string> line = console.ask("[a]ccept, [s]kip, [d]etails or [q]uit? ");
    if (!line) return Choice::kQuit;
    std::string answer = join(split(*line, ' '), " ");
    for (char& letter : answer) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    // Not any word with that letter first: "abort" must not accept.
    const auto is = [&](std::string_view word) { return !answer.empty() && word.starts_with(answer); };
    if (is("accept")) return Choice::kAccept;
    if (is("skip")) return Choice::kSkip;
    if (is("quit")) return Choice::kQuit;
    if (is("details")) console.say(details_text(reviewed, console.style()));
  }
}

Status accept_reviewed(const std::string& name, Session& session, std::uint64_t budget, Console& console) {
  const auto file = std::find_if(session.files.begin(), session.files.end(),
                                 [&](const ScenarioFile& each) { return each.scenario.name == name; });
  session.check_goldens_can_be_written();
  console.say("running every check first\n");
  ScenarioResult accepted = accept_scenario(file->scenario, session.verifying, budget, session.workers);
  put_into_words(accepted);
  console.say(status_line(accepted, console.style()) + details_text(accepted, console.style()));
  return accepted.status;
}

// Returns the suite's status after the user has chosen.
Status offer_changes(Session& session, std::uint64_t budget, Console& console) {
  Status worst = Status::kPass;
  std::uint64_t changes = 0;
  std::uint64_t accepted = 0;
  Choice choice = Choice::kSkip;
  session.result.scenarios->for_each([&](const ScenarioResult& each) {
    Status status = each.status;
    if (is_acceptable_change(each)) {
      ++changes;
      if (choice != Choice::kQuit) choice = ask_about(each, console);
      if (choice == Choice::kAccept) status = accept_reviewed(each.name, session, budget, console);
      if (status == Status::kPass) ++accepted;
    }
    worst = std::max(worst, status);
  });
  if (changes > 0) console.say(fmt::format("\naccepted {} of {}\n", accepted, counted(changes, "change")));
  return worst;
}

}  // namespace

int verify_command(const Options& options, Console& console) {
  Session session(options, console);
  const auto has_golden = [](const ScenarioFile& file) { return file.scenario.golden; };
  if (options.has("--git-bisect") && !options.has("--against") &&
      std::ranges::none_of(session.files, has_golden)) {
    session.result.notes.emplace_back(
        "with no golden and no --against, a commit is bad only if it disagrees with itself");
  }
  if (options.has("--git-bisect")) judge_by_behaviour(session.verifying);
  if (options.has("--shard"))
    session.result.shard =
        identify_shard(session.files, session.selection, options.overrides(), session.verifying);
  session.run([&](const Scenario& file, const Overrides& overrides) {
    return verify_scenario(file, overrides, session.verifying, session.workers);
  });
  const int code = console.report(session.result);
  return options.has("--git-bisect") && session.has_diverged ? 1 : code;
}

int review_command(const Options& options, Console& console) {
  const std::uint64_t budget = golden_budget(options);
  Session session(options, console);
  session.keep_those_with_goldens();
  session.run([&](const Scenario& file, const Overrides& /*none*/) {
    return review_scenario(file, session.verifying, session.workers);
  });
  if (!console.can_ask() || is_under_ci() || options.has("--ignore")) return console.report(session.result);
  console.omit_changes();
  console.report(session.result);
  return exit_code(offer_changes(session, budget, console));
}

int accept_command(const Options& options, Console& console) {
  if (options.has("--ignore"))
    throw InputError("--ignore", "a golden covers all of the state, so all of it must pass the checks first");
  if (is_under_ci() && !options.has("--force")) {
    throw InputError(
        "CI is set, and a golden that CI writes has been reviewed by nobody; accept it on your own machine, "
        "or add --force");
  }
  const std::uint64_t budget = golden_budget(options);
  Session session(options, console);
  if (options.has("--prune") && !options.has("--golden-dir")) refuse_pruning_for_strays(session.selection);
  session.keep_those_with_goldens();
  session.check_goldens_can_be_written();
  session.run([&](const Scenario& file, const Overrides& /*none*/) {
    return accept_scenario(file, session.verifying, budget, session.workers);
  });
  if (options.has("--prune")) {
    for (const std::string& orphan : std::exchange(session.result.orphans, {})) {
      if (!is_earlier_output(orphan, OutputKind::kTrace) && is_plain_file(orphan) &&
          size_of_file(orphan) > 0) {
        session.result.notes.push_back(fmt::format("kept {}, which is not a trace", orphan));
        continue;
      }
      remove_file(orphan);
      session.result.notes.push_back(fmt::format("removed {}, which no scenario has", orphan));
    }
  }
  return console.report(session.result);
}

int merge_command(const Options& options, Console& console) {
  ResultStore store;
  return console.report(merge_shards(options.operands(), store));
}

}  // namespace sametick::harness
