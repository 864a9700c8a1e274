#pragma once

#include "base/bytes.hpp"
#include "child/access_catcher.hpp"
#include "child/subject.hpp"
#include "protocol/plan.hpp"

namespace sametick::harness {

// The child's side of an inspection: it pauses the run, and carries out the parent's orders. The process ends
// when they do. There is only one in a process.
//
// A call that reaches the inspection's place returns only in a process that is to make a trial. That process
// answers and ends as its last tick does.
class Inspector {
 public:
  Inspector(const Plan& plan, ByteSource& orders, ByteSink& answers, Progress& progress);
  ~Inspector();

  // Once it has been set up.
  void adopt(Subject& subject) { subject_ = &subject; }
  // Of a phase, or with no name of the tick.
  void begin(Tick tick, std::string_view system);
  void end_phase(Tick tick, std::string_view system);
  void end_tick(Tick tick, std::uint64_t digest);
  void set_pass(Pass pass) { moment_.pass = pass; }
  // As sametick_job_order. Returns false if the inspection leaves the order to the variation.
  bool order_jobs(std::uint32_t* order, std::uint32_t count);

  [[nodiscard]] bool is_trying() const { return is_trying_; }
  // The run has failed. A trial ends here without a word, as only the paused process may reply.
  void end_if_trying() const;

 private:
  [[nodiscard]] bool pauses_at(Tick tick, std::string_view system, bool is_after) const;
  static void on_hit(std::uint64_t address);
  void await_use_of_fill();
  void pause(bool in_handler);
  void begin_trial(const TickTrial& trial);
  void answer(const InspectAnswer& answer);

  const Plan& plan_;
  const Inspection& inspection_;
  ByteSource& orders_;
  ByteSink& answers_;
  Progress& progress_;
  AccessCatcher::Moment moment_;
  AccessCatcher access_;
  AccessCatcher fill_;
  Subject* subject_ = nullptr;
  std::string cannot_watch_;
  std::uint32_t job_batches_ = 0;
  std::uint32_t jobs_ = 0;        // In the batch to pause in.
  std::uint64_t paused_job_ = 0;  // The address of its number.
  std::optional<MemoryRange> job_result_;
  bool is_trying_ = false;
  Tick last_tried_tick_ = 0;
  std::string reading_system_;
  std::uint64_t digest_ = 0;
};

}  // namespace sametick::harness
