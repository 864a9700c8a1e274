#include "child/child.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstdio>
#include <thread>

#include "base/error.hpp"
#include "base/stream.hpp"
#include "child/serve.hpp"
#include "process/arguments.hpp"
#include "process/call_stack.hpp"
#include "process/death.hpp"
#include "process/modules.hpp"
#include "process/shared_page.hpp"
#include "protocol/protocol.hpp"
#include "scenario/number_text.hpp"
#include "shim/client/link.hpp"
#include "trace/container.hpp"

namespace sametick::harness {
namespace {

constexpr std::chrono::milliseconds kHeartbeatPeriod(50);

// The line to the parent. Threads and signal handlers use it until the process is gone, so it is never freed.
class ParentLine final : public ByteSink {
 public:
  Stream input = take_standard_input();
  Stream output = take_standard_output();
  void* const page = SharedPage::inherited();
  Progress& progress = page != nullptr ? *static_cast<Progress*>(page) : *new Progress;

  void write(std::string_view trace_bytes) override {
    constexpr std::size_t kPieceBytes = 1 << 20;
    for (std::size_t at = 0; at < trace_bytes.size(); at += kPieceBytes) {
      send(RecordKind::kTraceBytes, trace_bytes.substr(at, kPieceBytes));
    }
  }

  void send(RecordKind kind, std::string_view body) {
    const std::scoped_lock lock(sending_);
    StringSink record;
    write_record(record, kind, body);
    send_raw(record.bytes);
    has_replied_ = kind == RecordKind::kReply;
  }

  void send_heartbeat() {
    const std::scoped_lock lock(sending_);
    if (!has_replied_) send_pulse(RecordKind::kHeartbeat, 0);
  }

  // Safe in a signal handler. `signal` is 0 for a call of exit.
  void send_death(int signal);

  // Safe in a signal handler. A frame that does not fit is left out.
  void send_frame(std::string_view module, std::string_view build_id, std::uint64_t offset) const {
    constexpr std::size_t kTextBytesMax = 4200;
    if (module.size() + build_id.size() > kTextBytesMax) return;
    const FrameHeader header{offset, build_id.size()};
    char body[sizeof header + kTextBytesMax];
    std::memcpy(body, &header, sizeof header);
    std::size_t size = sizeof header + build_id.copy(body + sizeof header, build_id.size());
    size += module.copy(body + size, module.size());
    char record[sizeof body + kRecordFrameBytesMax];
    send_raw({record, frame_record(record, RecordKind::kStackFrame, {body, size})});
  }

 private:
  void send_raw(std::string_view record) const {
    if (!output.write_raw(record)) end_own_group();
  }

  void send_pulse(RecordKind kind, int signal) {
    const Pulse pulse{progress.steps, progress.tick, static_cast<std::uint32_t>(signal),
                      static_cast<std::uint32_t>(progress.hook.load())};
    char body[sizeof pulse + Progress::kNameBytes];
    std::memcpy(body, &pulse, sizeof pulse);
    const std::size_t size = sizeof pulse + progress.copy_phase(body + sizeof pulse);
    char record[sizeof body + kRecordFrameBytesMax];
    send_raw({record, frame_record(record, kind, {body, size})});
  }

  const std::string program_ = program_module_path();
  std::mutex sending_;
  std::atomic<bool> has_replied_ = false;
};

ParentLine* parent_line;

void ParentLine::send_death(int signal) {
  if (has_replied_) return;
  send_pulse(RecordKind::kDeath, signal);
  walk_own_stack(program_, signal != 0,
                 [](std::string_view module, std::string_view id, std::uint64_t offset, FrameRegisters) {
                   parent_line->send_frame(module, id, offset);
                 });
  char record[kRecordFrameBytesMax];
  send_raw({record, frame_record(record, RecordKind::kStackFrame, "")});
}

// Standard output and error share one pipe. Fully buffered, old output would arrive after the fatal message
// and push it out of the last lines, or be lost in a crash. A timed run must not pay for the extra writes.
void print_line_by_line(Work work) {
  if (work != Work::kTrace && !takes_orders(work)) return;
#ifdef _WIN32
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // It has no line buffering.
#else
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
#endif
  std::fflush(stdout);
}

// A heartbeat that cannot be written also tells the child that its parent is gone.
void keep_in_touch() {
  survive_broken_pipes();
  on_death([](int signal) { parent_line->send_death(signal); });
  if (parent_line->page != nullptr) return;
  std::thread([] {
    for (;;) {
      std::this_thread::sleep_for(kHeartbeatPeriod);
      parent_line->send_heartbeat();
    }
  }).detach();
}

Request read_request() {
  const std::optional<Record> record = RecordReader(parent_line->input).next();
  Request request;
  if (!record || record->kind != RecordKind::kRequest || !parse(record->body, request)) {
    throw RunError("the request did not arrive whole");
  }
  if (request.protocol != kProtocolVersion) {
    throw RunError(fmt::format("this build speaks protocol {}, not {}", kProtocolVersion, request.protocol));
  }
  return request;
}

bool ends_with_child_flag(const std::vector<std::string>& words) {
  return words.size() >= 3 && words[words.size() - 2] == kChildFlag;
}

int serve_parent(const std::vector<std::string>& words) {
  const std::uint64_t number = parse_unsigned(words.back()).value_or(0);
  if (number > 0) load_shim(words, static_cast<unsigned>(number - 1));
  parent_line = new ParentLine;
  parent_line->output.write(kGreeting);
  Reply reply{.protocol = kProtocolVersion};
  try {
    const Request request = read_request();
    shim::require_sound_installation();
    print_line_by_line(request.plan().work);
    keep_in_touch();
    reply = serve(request, parent_line->input, *parent_line, parent_line->progress);
    reply.preloadable = shim::preloadable();
    parent_line->send_heartbeat();  // Only from here on does an error belong to a tick.
  } catch (const std::exception& error) {
    reply.error = error.what();
  }
  parent_line->send(RecordKind::kReply, serialize(reply));
  // A simulation that failed was not torn down, and its threads may still run.
  if (!reply.error.empty()) std::_Exit(0);
  return 0;
}

}  // namespace

// The process's own arguments count too. A `main` that drops them would otherwise take each child for the
// user's command, and start children of its own without end.
bool is_child(int argc, char** argv) {
  return ends_with_child_flag({argv, argv + argc}) || ends_with_child_flag(process_arguments());
}

int child_main(int argc, char** argv) {
  const std::vector<std::string> given(argv, argv + argc);
  const std::vector<std::string> own = process_arguments();
  const int exit_code = serve_parent(ends_with_child_flag(own) ? own : given);
  // The caller believes that it ran another command, and may go on to run more.
  if (!ends_with_child_flag(given)) std::exit(exit_code);
  return exit_code;
}

}  // namespace sametick::harness
