#include "run/launch.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/signals.hpp"
#include "base/text.hpp"
#include "run/protocol.hpp"
#include "state/hash.hpp"
#include "trace/container.hpp"
#include "trace/messages.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kPreambleBytesMax = 1 << 20;
constexpr std::chrono::milliseconds kWaitSlice(250);

std::vector<std::string> child_command(const Launcher& launcher, const pb::Request& request) {
  const pb::Variation& variation = (request.has_run() ? request.run() : request.describe()).variation();
  std::vector<std::string> command = launcher.command;
  command.emplace_back(kChildFlag);
  command.push_back(
      std::to_string(variation.pinned() ? std::uint64_t{variation.surroundings().layout()} + 1 : 0));
  return command;
}

std::string framed_request(const pb::Request& request) {
  StringSink sink;
  write_record(sink, RecordKind::kRequest, request.SerializeAsString());
  return std::move(sink.bytes);
}

pb::Request run_request(const pb::Plan& plan) {
  pb::Request request;
  *request.mutable_run() = plan;
  return request;
}

}  // namespace

class ChildRun::Line final : private ByteSource {
 public:
  Line(const Launcher& launcher, const pb::Request& request)
      : launcher_(launcher),
        process_(child_command(launcher, request), framed_request(request), launcher.echo_output) {}

  // The next piece of the trace; empty once the reply has come.
  std::string_view& piece() {
    if (!unread_.empty() || reply_) return unread_;
    renew_deadline();  // Time in which we did not read is not the child's.
    if (!is_greeted_) skip_to_greeting();
    while (unread_.empty() && !reply_) take_record();
    return unread_;
  }

  pb::Reply finish() {
    while (!piece().empty()) unread_ = {};
    renew_deadline();
    const std::string end = process_.wait(deadline_);
    if (!end.empty()) fail("ended its run, but then " + end);
    return std::move(*reply_);
  }

 private:
  void renew_deadline() {
    last_awake_ = std::chrono::steady_clock::now();
    deadline_ =
        last_awake_ + std::chrono::duration_cast<std::chrono::steady_clock::duration>(launcher_.timeout);
  }

  // Waits in slices, so that the time for which a whole job or container was suspended makes no hang.
  std::size_t await_bytes() {
    for (;;) {
      const auto now = std::chrono::steady_clock::now();
      const auto gap = now - std::exchange(last_awake_, now);
      if (gap > 2 * kWaitSlice) deadline_ += gap;
      if (now >= deadline_) hung();
      const auto count = process_.read(buffer_, sizeof buffer_, std::min(deadline_, now + kWaitSlice));
      if (count) return *count;
    }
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
      const std::string end = has_ended ? process_.wait(deadline_) : "printed more than 1 MiB";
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
      const std::string end = process_.wait(deadline_);
      fail(fmt::format("{} {}{}", end.empty() ? "exited" : end, tick_ ? "at or after" : "as it began",
                       place("")));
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

  Pulse take_pulse(const std::string& body) {
    Pulse pulse;
    if (body.size() < sizeof pulse) fail("sent a heartbeat that is too short");
    std::memcpy(&pulse, body.data(), sizeof pulse);
    if (std::exchange(progress_, pulse.progress) != pulse.progress) renew_deadline();
    tick_ = pulse.tick;
    phase_ = body.substr(sizeof pulse);
    return pulse;
  }

  void take_reply(const std::string& body) {
    pb::Reply reply;
    if (!reply.ParseFromString(body) || reply.protocol() == 0) fail("sent a reply that cannot be read");
    if (!reply.error().empty()) {
      fail(fmt::format("failed{}: {}", place(" at"), reply.error()),
           reply.is_unplayable() ? RunFailure::Kind::kUnplayable : RunFailure::Kind::kBroke);
    }
    reply_ = std::move(reply);
  }

  [[nodiscard]] std::string place(const char* preposition) const {
    if (!tick_) return {};
    return fmt::format("{} tick {}{}", preposition, *tick_, phase_.empty() ? "" : ", in system " + phase_);
  }

  [[noreturn]] void hung() {
    fail(fmt::format("hung{}: no progress for {:g} s (see --timeout)", place(" at"),
                     launcher_.timeout.count()),
         RunFailure::Kind::kHung);
  }

  [[noreturn]] void fail(const std::string& what, RunFailure::Kind kind = RunFailure::Kind::kBroke) {
    std::string message = (is_greeted_ ? "the run " : "`" + shell_line(launcher_.command) + "` ") + what;
    const std::string printed = process_.last_words();
    if (!printed.empty()) message += "\nIt last printed:\n" + printed;
    throw RunFailure(message, tick_, phase_, kind);
  }

  const Launcher launcher_;
  ChildProcess process_;
  ChildProcess::Deadline deadline_;
  ChildProcess::Deadline last_awake_;
  char buffer_[1 << 16];
  std::string_view buffered_;
  RecordReader records_{*this};
  bool is_greeted_ = false;
  std::string piece_;
  std::string_view unread_;
  std::uint64_t progress_ = 0;
  std::optional<Tick> tick_;
  std::string phase_;
  std::optional<pb::Reply> reply_;
};

ChildRun::ChildRun(const Launcher& launcher, const pb::Plan& plan) : ChildRun(launcher, run_request(plan)) {}

ChildRun::ChildRun(const Launcher& launcher, pb::Request request) {
  request.set_protocol(kProtocolVersion);
  line_ = std::make_unique<Line>(launcher, request);
}

ChildRun::~ChildRun() = default;

std::size_t ChildRun::read(char* into, std::size_t size) {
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

std::string_view ChildRun::take_piece() { return std::exchange(line_->piece(), {}); }

pb::Reply ChildRun::finish() { return line_->finish(); }

pb::Reply run_to_file(const Launcher& launcher, const pb::Plan& plan, const std::string& path) {
  OutputFile file(path);
  ChildRun run(launcher, plan);
  for (std::string_view piece = run.take_piece(); !piece.empty(); piece = run.take_piece()) file.write(piece);
  pb::Reply reply = run.finish();
  file.close();
  return reply;
}

pb::Plan baseline_plan(const Scenario& scenario) {
  pb::Plan plan;
  encode(scenario, *plan.mutable_scenario());
  plan.mutable_variation()->set_pinned(true);
  plan.set_last_tick(scenario.ticks);
  return plan;
}

void add_state_range(pb::Plan& plan, Tick first, Tick last) {
  plan.add_state_ranges(first);
  plan.add_state_ranges(last);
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
