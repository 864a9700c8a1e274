// The tool's side of protocol/caller.hpp.
#pragma once

#include <string>

#include "protocol/caller.hpp"
#include "protocol/plan.hpp"

namespace sametick::harness {

// Not an error, so no std::exception: the tool exits, and is started again once the caller has answered.
struct NeedsCaller {};

// The program that started the tool, and waits for it.
class CallingProgram : public Caller {
 public:
  struct Answer {
    Reply reply;
    std::string output_path;  // Of the trace, or the timings.
  };

  explicit CallingProgram(Caller caller) : Caller(std::move(caller)) {}

  // Has it serve a request in its own process. Throws NeedsCaller the first time, and a RunError if the
  // simulation failed. The tool must ask the same things in the same order each time that it is started.
  Answer ask(const Request& request);

 private:
  unsigned asked_ = 0;
};

}  // namespace sametick::harness
