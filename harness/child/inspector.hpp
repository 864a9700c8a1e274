#pragma once

#include <sametick/sametick.h>

#include "base/bytes.hpp"
#include "protocol/inspection.hpp"
#include "protocol/progress.hpp"

namespace sametick::harness {

// The child's side of an inspection: it pauses the run, and carries out the parent's orders. The process ends
// when they do. There is only one in a process.
class Inspector {
 public:
  Inspector(const Inspection& inspection, ByteSource& orders, ByteSink& answers, Progress& progress);

  // The run is about to enter this phase; or with none, the tick. At the inspection's place, this returns
  // only in a process that is to try the rest of the tick.
  void reach(Tick tick, std::string_view system, const sametick_simulation& hooks, const void* root);
  // In such a process, this answers and does not return.
  void after_tick(bool agreed);
  // The run has failed. A trial ends here without a word, as only the paused process may reply.
  void end_if_trying() const;

 private:
  void begin_trial(const TickTrial& trial);
  void answer(const InspectAnswer& answer);

  const Inspection& inspection_;
  ByteSource& orders_;
  ByteSink& answers_;
  Progress& progress_;
  std::string cannot_watch_;
  bool is_trying_ = false;
};

}  // namespace sametick::harness
