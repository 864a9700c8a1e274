// The table of commands and flags, and the last stop for errors.
#include "cli/main.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/signals.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "report/json_document.hpp"
#include "scenario/limits.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kMany = SIZE_MAX;
constexpr int kInterruptedExitCode = 130;
constexpr int kOutputClosedExitCode = 141;
constexpr int kGitBisectSkip = 125;

std::vector<FlagSyntax> flag_table() {
  constexpr RealRange kSeconds{0.001, 1e7};
  return {
      {"--json", nullptr, "Print one JSON document, and nothing else, on standard output"},
      {"--color", "WHEN", "When to use colour; alone, always. auto honours NO_COLOR",
       Choices{"auto", "always", "never"}},
      {"--verbose,-v", nullptr, "Say more: every check, and every field that differs"},
      {"--exec", "CMD", "Make the runs with this program, such as another build"},
      {"--program", "CMD",
       "Check this unmodified program by what it writes. {log} is a new file, and {seed} the seed"},
      {"--log", "FILE", "With --program, the file that it writes, if not its standard output or {log}"},
      {"--name", "NAME", "With --program, the name of its golden"},
      {"--portable", nullptr, "With --program, also check that the maths library's last bits do not matter"},
      {"--timeout", "SECONDS", "A run that ends no tick for so long has hung (30)", kSeconds},
      {"--show-output", nullptr, "Pass on what the simulation prints, to standard error"},
      {"--seed", "N", "Use this seed, not the file's", WholeRange{}},
      {"--ticks", "N", "Run for so many ticks, not the file's", WholeRange{1, kTicksMax}},
      {"--set", "PARAM=VALUE", "Give a parameter this value; may be repeated", Repeated{}},
      {"--seeds", "A..B", "Run each scenario with every seed from A to B"},
      {"--filter", "GLOB", "Only the scenarios whose names match"},
      {"--shard", "K/N", "Only part K of N, from 1; `merge` joins their JSON"},
      {"--checks", "A,B", "Only these checks. One that has to be skipped is then an error", Repeated{}},
      {"--runs", "N", "How many unpinned runs `repeat` makes (3)", WholeRange{1, 100'000}},
      {"--explain", "SECONDS",
       "How long to look for the variable and the lines behind each finding; 0 for not at all (60)",
       RealRange{0, 1'000'000}},
      {"--against", "CMD", "Another build to compare with", Repeated{}},
      {"--jobs,-j", "N", "How many runs at a time (one for each core, if memory allows; with --program, 1)",
       WholeRange{1, 1024}},
      {"--golden-dir", "DIR", "Where the goldens are (golden)"},
      {"--golden-budget", "KIB", "A golden keeps as much state as fits in this size (256)",
       WholeRange{0, 1 << 22}},
      {"--artifacts", "DIR", "Where failing traces are kept (sametick-artifacts)"},
      {"--rerun-as", "CMD",
       "For a wrapper that writes the scenario: the command that findings give to rerun it"},
      {"--force", nullptr, "Write goldens although CI is set"},
      {"--prune", nullptr, "Remove the goldens that no scenario has"},
      {"--git-bisect", nullptr,
       "Exit as `git bisect run` expects: 1 for a divergence, 125 if it cannot tell"},
      {"--junit", "FILE", "Also write JUnit XML"},
      {"--markdown", "FILE", "Also write a Markdown summary"},
      {"--html", "FILE", "Also write a page that works offline"},
      {"--output,-o", "FILE", "The file to write"},
      {"--detail", "LEVEL", "How much the trace holds (digests)", Choices{"digests", "systems", "state"}},
      {"--unpinned", nullptr, "Leave the clock, entropy and memory as they are"},
      {"--repetitions", "N", "How many times to time each tick (12)", WholeRange{2, 10'000}},
      {"--workers", "N", "How many threads the simulation gets (1)", WholeRange{1, 256}},
      {"--max-regression", "PERCENT",
       "Fail if the tick or a system is slower by more than this and the noise", RealRange{0, 10'000}},
      {"--profile", "FILE", "Also write a timeline that Perfetto opens"},
      {"--exec-a", "CMD", "Run A with this program"},
      {"--exec-b", "CMD", "Run B with this program"},
      {"--from", "TICK", "Start from the trace's last checkpoint up to this tick", WholeRange{}},
      {"--break", "TICK[:SYSTEM]",
       "Run in this process, and stop a debugger just before that tick or system"},
      {"--budget", "SECONDS", "Stop after so long, and keep the smallest scenario so far (300)", kSeconds},
      {"--ignore", "GLOB", "Leave out the fields or columns that match; may be repeated", Repeated{}},
      {"--tick-column", "NAME", "The column or key of a log that holds ticks, or times"},
      {"--id-column", "NAME", "The column or key that says which entity a row is of"},
      {"--hash-column", "NAME", "The column or key that holds the hash of the state"},
      {"--pattern", "REGEX",
       "Read the lines that match, by the groups tick, id, hash and others; may be repeated", Repeated{}},
      {"--restart", "MEANING", "What it means when a log's ticks go back", Choices{"match", "rollback"}},
      {"--lines", nullptr, "Compare any text line by line"},
      {"--mask", "REGEX", "With --lines, text that may differ, such as a timestamp; may be repeated",
       Repeated{}},
      {"--jsonl", nullptr, "Export the state as JSON Lines"},
      {"--tick", "N", "Export the state of this tick only", WholeRange{}},
      {"--dot", nullptr, "Print a Graphviz drawing"},
      {"--c-api", nullptr, "Start from an engine of your own, in C, and not from sametick's ECS"},
  };
}

struct Command {
  CommandSyntax syntax;
  int (*run)(const Options&, Console&);
};

std::vector<Command> command_table() {
  const std::string output = " --json --color --verbose";
  const std::string running = " --exec --timeout --show-output";
  const std::string overrides = " --seed --ticks --set";
  const std::string reports = " --junit --markdown --html" + output;
  const std::string logs = " --tick-column --id-column --hash-column --pattern --restart";
  const std::string suite = " --filter --ignore --runs --explain --jobs --golden-dir --artifacts" + running +
                            reports + " --program --log --name --portable --lines --mask" + logs;
  return {
      {{"verify", "[PATH...]", 0, kMany,
        "Run every check on these scenarios, folders or recordings (scenarios)",
        "--checks --against --from --seeds --shard --git-bisect --rerun-as" + overrides + suite},
       verify_command},
      {{"review", "[PATH...]", 0, kMany, "Say how each scenario differs from its golden",
        "--golden-budget" + suite},
       review_command},
      {{"accept", "[PATH...]", 0, kMany, "Write the goldens that have changed, if every other check passes",
        "--force --prune --golden-budget --checks --against" + suite},
       accept_command},
      {{"record", "SCENARIO -o TRACE", 1, 1, "Make one run, and write its trace",
        "--output --detail --unpinned" + overrides + running + output},
       record_command},
      {{"diff", "A B [C...]", 2, kMany, "Compare traces or text logs",
        "--ignore --lines --mask" + logs + reports},
       diff_command},
      {{"bench", "SCENARIO", 1, 1, "Measure what a tick costs, or compare that with another build",
        "--against --max-regression --repetitions --workers --profile" + overrides + running + reports},
       bench_command},
      {{"replay", "TRACE...", 1, kMany, "Run each trace's own inputs again, and compare",
        "--from --ignore --explain --break --git-bisect --unpinned" + overrides + running + reports},
       replay_command},
      {{"bisect", "A [B]", 1, 2,
        "Run scenarios, traces or builds again, down to the system, entity and field",
        "--exec-a --exec-b --from --ignore --explain --git-bisect --artifacts" + overrides + running +
            reports},
       bisect_command},
      {{"shrink", "SCENARIO|TRACE -o SCENARIO", 1, 1,
        "Write a smallest scenario that still fails in the same way",
        "--output --budget --from --ignore --checks --against --runs --jobs" + overrides + running + output},
       shrink_command},
      {{"inspect", "TRACE", 1, 1, "Describe a trace or log, or export its state",
        "--jsonl --tick" + logs + output},
       inspect_command},
      {{"schedule", "SCENARIO", 1, 1, "Print the order of groups and systems, and what the lint finds",
        "--dot" + overrides + running + output},
       schedule_command},
      {{"merge", "RESULT...", 1, kMany, "Join the JSON results of shards into one verdict", reports},
       merge_command},
      {{"list", "[PATH...]", 0, kMany, "List scenarios and simulations", "--filter" + running + output},
       list_command},
      {{"init", "DIR", 1, 1, "Write a starter project", "--c-api" + output}, init_command},
  };
}

// `--color` alone means always, and never takes a path for its value.
void spell_out_color(std::vector<std::string>& words) {
  for (std::size_t at = 1; at < words.size() && words[at] != "--"; ++at) {
    const std::string next = at + 1 < words.size() ? words[at + 1] : "";
    if (words[at] == "--color" && next != "auto" && next != "always" && next != "never")
      words[at] += "=always";
  }
}

// One command line. Its console outlives an error, so that the error can be reported there.
class Invocation {
 public:
  Invocation(CallingProgram& caller, std::vector<std::string> words)
      : caller_(caller), words_(std::move(words)) {}

  int run() {
    std::vector<std::string> words = words_;
    spell_out_color(words);
    const std::vector<Command> commands = command_table();
    std::vector<CommandSyntax> syntax;
    syntax.reserve(commands.size());
    for (const Command& command : commands) syntax.push_back(command.syntax);
    SAMETICK_ASSERT(std::ranges::equal(syntax, kCommandNames, {}, &CommandSyntax::name));
    Arguments arguments = parse_arguments(words, syntax, flag_table());
    if (arguments.command.empty()) {
      Stream(1).write(arguments.text);
      return 0;
    }
    const Options& options = options_.emplace(caller_, std::move(arguments));
    const auto command = std::find_if(commands.begin(), commands.end(), [&](const Command& each) {
      return each.syntax.name == options.command();
    });
    Console& console = console_.emplace(options);
    const int code = command->run(options, console);
    console.flush();
    return code;
  }

  int fail(Status status, const std::string& message, std::optional<Tick> tick = {}) {
    // Ctrl-C also ends whatever feeds a pipe of ours, so an error that follows it is only its echo.
    if (was_interrupted()) return stop();
    print_error(message, exit_code(status), tick);
    save_error_reports(status, message);
    return exit_code(status);
  }

  int stop() {
    print_error(Interrupted().what(), kInterruptedExitCode);
    return kInterruptedExitCode;
  }

  void save_error_reports(Status status, const std::string& message) {
    if (was_interrupted()) return;
    try {
      if (console_) return console_->save_error_reports(status, message);
      replace_earlier_reports(words_, {.command = command_word(), .status = status, .error = message});
    } catch (const Interrupted&) {
      return;  // While a report waited for its pipe. The error has been printed.
    }
  }

 private:
  [[nodiscard]] std::string command_word() const {
    return words_.size() > 1 && contains(kCommandNames, words_[1]) ? words_[1] : "";
  }

  void print_error(const std::string& message, int code, std::optional<Tick> tick = {}) {
    const bool has_room_for_document = !console_ || console_->give_up();
    std::string text = "error: ";
    for (const std::string& line : split(message, '\n')) text += printable(line) + "\n";
    static_cast<void>(Stream(2).write_raw(text));
    if (!contains(words_, "--json") || !has_room_for_document) return;
    StringSink document;
    JsonWriter json(document);
    begin_document(json, command_word(), Status::kBroken, code);
    json.key("error").text(message);
    if (tick) json.key("error_tick").number(*tick);
    json.end_object();
    static_cast<void>(Stream(1).write_raw(document.bytes));
  }

  CallingProgram& caller_;
  std::vector<std::string> words_;
  std::optional<Options> options_;
  std::optional<Console> console_;
};

}  // namespace

int run_command(CallingProgram& caller, const std::vector<std::string>& words) {
  const CaughtSignals caught;
  Invocation invocation(caller, words);
  int code = 0;
  try {
    code = invocation.run();
  } catch (const Interrupted&) {
    code = invocation.stop();
  } catch (const OutputClosed& closed) {
    invocation.save_error_reports(Status::kBroken, closed.what());
    return kOutputClosedExitCode;
  } catch (const InputError& error) {
    code = invocation.fail(Status::kBadInput, error.what());
  } catch (const RunFailure& failure) {
    code = invocation.fail(Status::kBroken, failure.what(), failure.tick);
  } catch (const std::exception& error) {
    code = invocation.fail(Status::kBroken, error.what());
  }
  if (code == kInterruptedExitCode) return code;
  return code > 1 && contains(words, "--git-bisect") ? kGitBisectSkip : code;
}

}  // namespace sametick::harness
