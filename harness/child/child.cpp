#include "child/child.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstdio>
#include <thread>

#include "base/error.hpp"
#include "base/stream.hpp"
#include "child/serve.hpp"
#include "process/arguments.hpp"
#include "process/death.hpp"
#include "process/shared_page.hpp"
#include "protocol/protocol.hpp"
#include "scenario/number_text.hpp"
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
    if (!output.write_raw(record.bytes)) end_own_group();
    has_replied_ = kind == RecordKind::kReply;
  }

  void send_heartbeat() {
    const std::scoped_lock lock(sending_);
    send_pulse(RecordKind::kHeartbeat, 0);
  }

  // Safe in a signal handler.
  void send_pulse(RecordKind kind, int signal) {
    if (has_replied_) return;
    const Pulse pulse{progress.steps, progress.tick, static_cast<std::uint32_t>(signal),
                      static_cast<std::uint32_t>(progress.hook.load())};
    char body[sizeof pulse + Progress::kNameBytes];
    std::memcpy(body, &pulse, sizeof pulse);
    const std::size_t size = sizeof pulse + progress.copy_phase(body + sizeof pulse);
    char record[sizeof body + kRecordFrameBytesMax];
    if (!output.write_raw({record, frame_record(record, kind, {body, size})})) end_own_group();
  }

 private:
  std::mutex sending_;
  std::atomic<bool> has_replied_ = false;
};

ParentLine* parent_line;

// A heartbeat that cannot be written also tells the child that its parent is gone.
void keep_in_touch() {
  survive_broken_pipes();
  on_death([](int signal) { parent_line->send_pulse(RecordKind::kDeath, signal); });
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

bool ends_as_a_childs(const std::vector<std::string>& words) {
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
    keep_in_touch();
    reply = serve(request, parent_line->input, *parent_line, parent_line->progress);
  } catch (const std::exception& error) {
    reply.error = error.what();
  }
  parent_line->send_heartbeat();
  parent_line->send(RecordKind::kReply, serialize(reply));
  // A simulation that failed was not torn down, and its threads may still run.
  if (!reply.error.empty()) std::_Exit(0);
  return 0;
}

}  // namespace

// The process's own arguments count too. A `main` that drops them would otherwise take each child for the
// user's command, and start children of its own without end.
bool is_child(int argc, char** argv) {
  return ends_as_a_childs({argv, argv + argc}) || ends_as_a_childs(process_arguments());
}

int child_main(int argc, char** argv) {
  const std::vector<std::string> given(argv, argv + argc);
  const std::vector<std::string> own = process_arguments();
  const int exit_code = serve_parent(ends_as_a_childs(own) ? own : given);
  // The caller believes that it ran another command, and may go on to run more.
  if (!ends_as_a_childs(given)) std::exit(exit_code);
  return exit_code;
}

}  // namespace sametick::harness
