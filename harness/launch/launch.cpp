#include "launch/launch.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/self.hpp"
#include "base/text.hpp"
#include "launch/program.hpp"
#include "launch/watchdog.hpp"
#include "process/death.hpp"
#include "process/process.hpp"
#include "protocol/progress.hpp"
#include "protocol/protocol.hpp"
#include "shim/client/start.hpp"
#include "state/hash.hpp"
#include "symbols/places.hpp"
#include "trace/container.hpp"
#include "trace/messages.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kPreambleBytesMax = 1 << 20;

std::vector<std::string> child_command(const Launcher& launcher, const Request& request) {
  const Variation& variation = request.plan().variation;
  std::vector<std::string> command = launcher.command;
  command.emplace_back(kChildFlag);
  command.push_back(std::to_string(variation.pinned ? std::uint64_t{variation.surroundings.layout} + 1 : 0));
  return command;
}

ProcessOptions child_options(const Launcher& launcher) {
  ProcessOptions options{.folder = launcher.start_folder, .echo_errors = launcher.echo_output};
  if (!options.folder.empty()) options.variables["PWD"] = options.folder;
  // These sanitizers would report a fault and go on. Stopping there fails the run, and gives us its tick.
  for (const char* name : {"UBSAN_OPTIONS", "TSAN_OPTIONS"})
    options.variables[name] = environment_variable(name).value_or("") + ":halt_on_error=1";
  return options;
}

// Null if the run is not pinned, or if the child is to load the shim itself.
std::unique_ptr<shim::PreloadedStart> preloaded_start(const Launcher& launcher, const Request& request) {
  const Variation& variation = request.plan().variation;
  if (!variation.pinned) return nullptr;
  const std::optional<Preloadable> files =
      launcher.builds->preloadable(launcher.command, launcher.start_folder);
  if (!files) return nullptr;
  return std::make_unique<shim::PreloadedStart>(*files, child_command(launcher, request),
                                                environment_plus(child_options(launcher).variables),
                                                shim::start_of(variation.surroundings.layout));
}

// Nothing for the empty record that ends a stack.
std::optional<CodeAddress> frame_in(std::string_view body) {
  FrameHeader header;
  if (body.size() < sizeof header) return std::nullopt;
  std::memcpy(&header, body.data(), sizeof header);
  body.remove_prefix(sizeof header);
  if (header.build_id_bytes > body.size()) return std::nullopt;
  return CodeAddress{.module = std::string(body.substr(header.build_id_bytes)),
                     .build_id = std::string(body.substr(0, header.build_id_bytes)),
                     .offset = header.offset};
}

std::string framed(RecordKind kind, const std::string& body) {
  StringSink sink;
  write_record(sink, kind, body);
  return std::move(sink.bytes);
}

}  // namespace

class ChildRun::Line final : private ByteSource {
 public:
  Line(const Launcher& launcher, const Request& request)
      : launcher_(launcher),
        preloaded_(preloaded_start(launcher, request)),
        process_(child_command(launcher, request), process_options()),
        watchdog_(launcher.timeout, process_.group()),
        takes_orders_(takes_orders(request.plan().work)) {
    process_.send(framed(RecordKind::kRequest, serialize(request)), !takes_orders_);
  }

  // The next piece of the trace; empty once the reply has come.
  std::string_view& piece() {
    if (!unread_.empty() || reply_) return unread_;
    watchdog_.reset();  // Time in which we did not read is not the child's.
    if (!is_greeted_) skip_to_greeting();
    while (unread_.empty() && !reply_) take_record();
    return unread_;
  }

  void send(RecordKind kind, const std::string& order) {
    SAMETICK_ASSERT(takes_orders_);
    process_.send(framed(kind, order), false);
  }

  Reply finish() {
    if (std::exchange(takes_orders_, false)) process_.send({}, true);
    while (!piece().empty()) unread_ = {};
    watchdog_.reset();
    const std::string end = await_end();
    if (!end.empty()) fail("ended its run, but then " + end);
    // Behind a launcher that drops our environment, a sanitizer does not stop the run.
    if (reply_->is_sanitized && !process_.printed().sanitizer_report().empty())
      fail("came to its end, but a sanitizer found a fault");
    return std::move(*reply_);
  }

 private:
  static ChildProcess::Deadline next_look() { return std::chrono::steady_clock::now() + Watchdog::kPeriod; }

  [[nodiscard]] ProcessOptions process_options() const {
    ProcessOptions options = child_options(launcher_);
    options.page = &page_;
    if (preloaded_) options.exact = &preloaded_->exact();
    return options;
  }

  std::size_t await_bytes() {
    for (;;) {
      if (launcher_.is_past_deadline()) throw RunError("the time is up");
      if (!is_dying_) read_page();
      if (watchdog_.has_run_out()) {
        if (is_dying_) return 0;
        hung();
      }
      if (const auto count = process_.read(buffer_, sizeof buffer_, next_look())) return *count;
    }
  }

  std::string await_end() {
    for (;;) {
      if (auto end = process_.wait(next_look())) return *end;
      if (watchdog_.has_run_out()) return "did not exit";
    }
  }

  // Returns whether the child keeps its progress on the page.
  bool read_page() {
    const auto* progress = static_cast<const Progress*>(page_.data());
    if (progress == nullptr || (progress->steps == 0 && progress->hook == Hook::kNone)) return false;
    char phase[Progress::kNameBytes];
    note_progress(progress->steps, progress->tick, progress->hook, {phase, progress->copy_phase(phase)});
    return true;
  }

  void note_progress(std::uint64_t steps, Tick tick, Hook hook, std::string_view phase) {
    if (std::exchange(steps_, steps) != steps) watchdog_.reset();
    tick_ = tick;
    hook_ = hook;
    phase_ = phase;
  }

  std::size_t read(char* into, std::size_t size) override {
    std::size_t filled = 0;
    while (filled < size) {
      if (buffered_.empty()) {
        buffered_ = {buffer_, await_bytes()};
        if (buffered_.empty()) break;
      }
      const std::size_t count = buffered_.copy(into + filled, size - filled);
      buffered_.remove_prefix(count);
      filled += count;
    }
    return filled;
  }

  void skip_to_greeting() {
    std::string seen;
    for (char next = 0; !seen.ends_with(kGreeting); seen += next) {
      const bool has_ended = read(&next, 1) == 0;
      if (!has_ended && seen.size() < kPreambleBytesMax) continue;
      const std::string end = has_ended ? await_end() : "printed more than 1 MiB";
      fail(fmt::format("{} without answering; it must be a program that calls sametick_main",
                       end.empty() ? "exited" : end));
    }
    is_greeted_ = true;
  }

  void take_record() {
    std::optional<Record> record = records_.next();
    if (!record && records_.ending().kind == Ending::kCorrupt)
      fail("sent rubbish: " + records_.ending().message);
    if (!record) {
      const std::string end = await_end();
      // The last heartbeat may be some ticks old.
      const char* preposition = read_page() ? " at" : " at or after";
      fail((end.empty() ? "exited" : end) + (tick_ ? place(preposition) : " as it began"));
    }
    switch (record->kind) {
      case RecordKind::kTraceBytes:
        piece_ = std::move(record->body);
        unread_ = piece_;
        break;
      case RecordKind::kHeartbeat:
        take_pulse(record->body);
        break;
      case RecordKind::kDeath: {
        const auto signal = static_cast<int>(take_pulse(record->body).signal);
        take_stack();
        if (signal != 0) fail(fmt::format("crashed{} ({})", place(" at"), signal_name(signal)));
        fail("called exit" + place(" at"));
      }
      case RecordKind::kReply:
        take_reply(record->body);
        break;
      default:
        fail("sent a record of an unknown kind");
    }
  }

  // The first release sends no stack, and a child may die before it has sent all of its own.
  void take_stack() {
    is_dying_ = true;
    std::vector<CodeAddress> frames;
    while (frames.size() < kStackFramesMax) {
      const std::optional<Record> record = records_.next();
      if (record && record->kind == RecordKind::kHeartbeat) continue;
      if (!record || record->kind != RecordKind::kStackFrame) break;
      std::optional<CodeAddress> frame = frame_in(record->body);
      if (!frame) break;
      frames.push_back(std::move(*frame));
    }
    stack_ = users_frames(frames);
  }

  Pulse take_pulse(const std::string& body) {
    Pulse pulse;
    if (body.size() < sizeof pulse) fail("sent a heartbeat that is too short");
    std::memcpy(&pulse, body.data(), sizeof pulse);
    note_progress(pulse.steps, pulse.tick, static_cast<Hook>(pulse.hook),
                  std::string_view(body).substr(sizeof pulse));
    return pulse;
  }

  void take_reply(const std::string& body) {
    Reply reply;
    try {
      if (!parse(body, reply) || reply.protocol == 0) fail("sent a reply that cannot be read");
    } catch (const InputError& error) {
      fail(fmt::format("sent a description that cannot be used: {}", error.what()));
    }
    if (!reply.error.empty()) {
      if (hook_ != Hook::kTeardown) hook_ = Hook::kNone;  // The error says what went wrong.
      fail(fmt::format("failed{}: {}", place(" at"), reply.error),
           reply.is_unplayable ? RunFailure::Kind::kUnplayable : RunFailure::Kind::kBroke);
    }
    launcher_.builds->note_run(launcher_.command, reply);
    locate_sites(reply.shim);
    reply_ = std::move(reply);
  }

  [[nodiscard]] std::string place(const char* preposition) const {
    if (!tick_) return {};
    if (hook_ == Hook::kTeardown)
      return fmt::format(" in the teardown hook, {}",
                         *tick_ == 0 ? "right after set-up" : fmt::format("after tick {}", *tick_));
    std::string text = fmt::format("{} tick {}", preposition, *tick_);
    const bool is_in_step = hook_ == Hook::kTick || hook_ == Hook::kFrame || *hook_name(hook_) == '\0';
    if (!phase_.empty()) return text + ", in system " + phase_;
    return is_in_step ? text : fmt::format("{}, in the {} hook", text, hook_name(hook_));
  }

  [[noreturn]] void hung() {
    fail(fmt::format("hung{}: no progress for {:g} s (see --timeout)", place(" at"),
                     launcher_.timeout.count()),
         RunFailure::Kind::kHung);
  }

  [[noreturn]] void fail(const std::string& what, RunFailure::Kind kind = RunFailure::Kind::kBroke) {
    std::string message = (is_greeted_ ? "the run " : "`" + shell_line(launcher_.command) + "` ") + what;
    const Printed& printed = process_.printed();
    if (!printed.sanitizer_report().empty()) {
      message += "\nIt reported:\n" + printed.sanitizer_report();
    } else if (!printed.last_lines().empty()) {
      message += "\nIt last printed:\n" + printed.last_lines();
    }
    const bool ran_no_tick = hook_ == Hook::kTeardown && tick_ == 0;
    throw RunFailure(message, ran_no_tick ? std::nullopt : tick_, phase_, kind, stack_);
  }

  const Launcher launcher_;
  static_assert(sizeof(Progress) <= SharedPage::kBytes);
  SharedPage page_;
  std::unique_ptr<shim::PreloadedStart> preloaded_;  // It outlives the process.
  ChildProcess process_;
  Watchdog watchdog_;
  bool takes_orders_;
  char buffer_[1 << 16];
  std::string_view buffered_;
  RecordReader records_{*this};
  bool is_greeted_ = false;
  std::string piece_;
  std::string_view unread_;
  std::uint64_t steps_ = 0;
  std::optional<Tick> tick_;
  Hook hook_ = Hook::kNone;
  std::string phase_;
  bool is_dying_ = false;
  std::vector<SourceLocation> stack_;
  std::optional<Reply> reply_;
};

// An unmodified program sends nothing, so its whole trace is made once it has ended.
class ChildRun::ProgramLine {
 public:
  ProgramLine(Launcher launcher, Plan plan) : launcher_(std::move(launcher)), plan_(std::move(plan)) {}

  std::string_view take_piece() {
    if (reply_) return {};
    reply_ = launcher_.program->run(launcher_, plan_, trace_);
    return trace_.bytes;
  }

  Reply finish() {
    take_piece();
    return std::move(*reply_);
  }

 private:
  Launcher launcher_;
  Plan plan_;
  StringSink trace_;
  std::optional<Reply> reply_;
};

ChildRun::ChildRun(const Launcher& launcher, const Plan& plan) : ChildRun(launcher, Request{.run = plan}) {}

ChildRun::ChildRun(const Launcher& launcher, Request request) {
  if (launcher.program) {
    program_line_ = std::make_unique<ProgramLine>(launcher, std::move(request.run.value()));
    return;
  }
  request.protocol = kProtocolVersion;
  if (!launcher.start_folder.empty()) request.working_folder = working_folder();
  line_ = std::make_unique<Line>(launcher, request);
}

ChildRun::~ChildRun() = default;

std::size_t ChildRun::read(char* into, std::size_t size) {
  SAMETICK_ASSERT(line_ != nullptr);
  std::size_t filled = 0;
  while (filled < size) {
    std::string_view& piece = line_->piece();
    if (piece.empty()) break;
    const std::size_t count = piece.copy(into + filled, size - filled);
    piece.remove_prefix(count);
    filled += count;
  }
  return filled;
}

std::string_view ChildRun::take_piece() {
  return line_ ? std::exchange(line_->piece(), {}) : program_line_->take_piece();
}

void ChildRun::send(const LoadOrder& order) { line_->send(RecordKind::kLoadOrder, serialize(order)); }

void ChildRun::send(const InspectOrder& order) { line_->send(RecordKind::kInspectOrder, serialize(order)); }

Reply ChildRun::finish() { return line_ ? line_->finish() : program_line_->finish(); }

Reply run_to_file(const Launcher& launcher, const Plan& plan, const std::string& path) {
  OutputFile file(path);
  ChildRun run(launcher, plan);
  for (std::string_view piece = run.take_piece(); !piece.empty(); piece = run.take_piece()) file.write(piece);
  Reply reply = run.finish();
  file.close();
  return reply;
}

Plan baseline_plan(const Scenario& scenario) {
  Plan plan;
  plan.scenario = scenario;
  plan.variation.pinned = true;
  plan.start = scenario.start;
  plan.last_tick = scenario.ticks;
  plan.recording.restrict_to = scenario.digested;
  return plan;
}

void add_state_range(Plan& plan, Tick first, Tick last) {
  plan.recording.state_ranges.push_back(first);
  plan.recording.state_ranges.push_back(last);
}

void keep_states_as_in(const std::string& trace_path, Plan& plan) {
  const auto trace = open_trace(trace_path);
  while (const TickRecord* record = trace->next()) {
    if (record->state) add_state_range(plan, record->tick, record->tick);
  }
}

std::uint64_t Digests::chained() const {
  std::uint64_t digest = 0;
  for (const std::uint64_t value : values) digest = chain(digest, value);
  return digest;
}

void require_whole(const Ending& ending) {
  if (ending.kind != Ending::kComplete) throw RunError("the run sent a damaged trace: " + ending.message);
}

Digests read_digests(const std::string& path) {
  Digests digests;
  try {
    const auto trace = open_trace(path, {.state = false});
    while (const TickRecord* record = trace->next()) {
      if (digests.values.empty()) digests.first = record->tick;
      digests.values.push_back(*record->digest);
    }
    require_whole(trace->ending());
  } catch (const InputError& error) {
    require_whole({Ending::kCorrupt, error.what()});
  }
  if (digests.values.empty()) throw RunError("the run sent a trace without ticks");
  return digests;
}

bool holds_whole_trace(const std::string& path) {
  try {
    return !read_digests(path).values.empty();
  } catch (const RunError&) {
    return false;
  }
}

}  // namespace sametick::harness
