#include "run/child.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstdio>
#include <thread>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/self.hpp"
#include "base/signals.hpp"
#include "base/stream.hpp"
#include "run/protocol.hpp"
#include "run/run_plan.hpp"
#include "run/shim_link.hpp"
#include "run/timed_run.hpp"
#include "scenario/number_text.hpp"
#include "state/hash.hpp"
#include "trace/container.hpp"

namespace sametick::harness {
namespace {

constexpr std::chrono::milliseconds kHeartbeatPeriod(50);

// The line to the parent. Threads and signal handlers use it until the process is gone, so it is never freed.
class ParentLine final : public ByteSink {
 public:
  Stream input = take_standard_input();
  Stream output = take_standard_output();
  Whereabouts whereabouts;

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
    const Pulse pulse{whereabouts.progress, whereabouts.tick, static_cast<std::uint64_t>(signal)};
    char body[sizeof pulse + Whereabouts::kNameBytes];
    std::memcpy(body, &pulse, sizeof pulse);
    std::size_t size = sizeof pulse;
    for (const std::atomic<char>& letter : whereabouts.phase) {
      body[size] = letter.load(std::memory_order_relaxed);
      if (body[size] == '\0') break;
      ++size;
    }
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
  std::thread([] {
    for (;;) {
      std::this_thread::sleep_for(kHeartbeatPeriod);
      parent_line->send_heartbeat();
    }
  }).detach();
}

pb::Request read_request() {
  const std::optional<Record> record = RecordReader(parent_line->input).next();
  pb::Request request;
  if (!record || record->kind != RecordKind::kRequest || !request.ParseFromString(record->body)) {
    throw RunError("the request did not arrive whole");
  }
  if (request.protocol() != kProtocolVersion) {
    throw RunError(
        fmt::format("this build speaks protocol {}, not {}", kProtocolVersion, request.protocol()));
  }
  return request;
}

std::uint64_t digest_of_file(const std::string& path) {
  InputFile file(path);
  std::string block(1 << 20, '\0');
  std::uint64_t digest = 0;
  while (const std::size_t count = file.read(block.data(), block.size()))
    digest = hash_bytes({block.data(), count}, digest);
  return digest;
}

}  // namespace

bool is_child(int argc, char** argv) { return argc >= 3 && argv[argc - 2] == kChildFlag; }

int child_main(int argc, char** argv) {
  const std::uint64_t number = parse_unsigned(argv[argc - 1]).value_or(0);
  if (number > 0) shim::load(argv, static_cast<unsigned>(number - 1));
  parent_line = new ParentLine;
  parent_line->output.write(kGreeting);
  pb::Reply reply;
  try {
    const pb::Request request = read_request();
    keep_in_touch();
    if (request.run().timed() != pb::Plan::NOTHING) {
      time_plan(request.run(), *parent_line, parent_line->whereabouts, reply);
    } else if (request.has_run()) {
      run_plan(request.run(), *parent_line, parent_line->whereabouts, reply);
    } else {
      describe_plan(request.describe(), parent_line->whereabouts, reply);
      if (request.identify()) reply.set_program_digest(digest_of_file(own_executable(argv[0])));
    }
  } catch (const std::exception& error) {
    reply.set_error(error.what());
  }
  std::fflush(nullptr);
  reply.set_protocol(kProtocolVersion);
  parent_line->send_heartbeat();
  parent_line->send(RecordKind::kReply, reply.SerializeAsString());
  // A simulation that failed was not torn down, and its threads may still run.
  if (!reply.error().empty()) std::_Exit(0);
  return 0;
}

}  // namespace sametick::harness
