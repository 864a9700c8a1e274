#include "launch/execute.hpp"

namespace sametick::harness {
namespace {

const Launcher& launcher_of(const Source& source, const Plan& plan) {
  SAMETICK_ASSERT(source.can_run && plan.work == Work::kTrace);
  SAMETICK_ASSERT(plan.expected.empty() || plan.expected_from >= first_expected_tick(plan));
  return source.launcher;
}

}  // namespace

Execution::Execution(const Source& source, const Plan& plan, ByteSink* copy, ReadOptions options)
    : plan_(plan), copy_(copy), child_(launcher_of(source, plan), plan) {
  try {
    trace_ = read_trace(*this, "the run", options);
  } catch (const InputError& damage) {
    refuse_trace(damage.what());
  }
}

// Our own errors and the simulation's also end the bytes early, and those say more than the damage does.
void Execution::refuse_trace(const std::string& damage) const {
  if (copy_error_) std::rethrow_exception(copy_error_);
  if (failure_) throw RunFailure(*failure_);
  throw RunError("the run sent a damaged trace: " + damage);
}

// An error is held back as the end of the bytes, so that the ticks before it can still be read, and so that
// the reader does not take it for damage.
std::size_t Execution::read(char* into, std::size_t size) {
  std::size_t filled = 0;
  while (filled < size && !failure_ && !copy_error_) {
    if (unread_.empty()) {
      try {
        const std::string_view piece = child_.take_piece();
        if (copy_ != nullptr && !piece.empty()) copy_->write(piece);
        unread_ = piece;
      } catch (const RunFailure& failure) {
        failure_ = failure;
      } catch (const IoError&) {
        copy_error_ = std::current_exception();
      }
      if (unread_.empty()) break;
    }
    const std::size_t count = unread_.copy(into + filled, size - filled);
    unread_.remove_prefix(count);
    filled += count;
  }
  return filled;
}

const TickRecord* Execution::next() {
  const TickRecord* record = has_ended_ ? nullptr : trace_->next();
  if (record == nullptr) {
    has_ended_ = true;
    require_every_tick();
    return nullptr;
  }
  if (!first_) first_ = record->tick;
  last_ = record->tick;
  const Tick index = record->tick - plan_.expected_from;
  const bool has_expectation = record->tick >= plan_.expected_from && index < plan_.expected.size();
  if (!diverged_ && has_expectation && record->digest != plan_.expected[index]) diverged_ = record->tick;
  return record;
}

// The reader has seen to it that there is no gap between the first tick and the last.
void Execution::require_every_tick() const {
  if (ending().kind != Ending::kComplete) refuse_trace(ending().message);
  const Tick first_wanted = std::max(start_tick(plan_), plan_.recording.first_tick);
  const bool starts_right = first_ == first_wanted || plan_.recording.show_interval > 0;
  if (!starts_right || (last_ != plan_.last_tick && !diverged_))
    throw RunError("the run did not send every tick");
}

Reply Execution::finish() {
  while (next() != nullptr) continue;
  if (failure_) throw RunFailure(*failure_);
  return child_.finish();
}

RecordedRun execute(const Source& source, Plan plan, const std::string& path,
                    const std::function<void(const TickRecord&)>& on_tick) {
  RecordedRun run{.source = source, .trace_path = path};
  OutputFile file(path);
  try {
    Execution execution(source, plan, &file);
    while (const TickRecord* record = execution.next()) {
      if (on_tick) on_tick(*record);
    }
    run.is_whole = true;
    run.diverged = execution.diverged();
    run.reply = execution.finish();
  } catch (const RunFailure& failure) {
    run.failure = failure;
  }
  file.close();
  run.plan = std::move(plan);
  run.plan.expected = std::vector<std::uint64_t>();  // Many runs are kept at once.
  return run;
}

}  // namespace sametick::harness
