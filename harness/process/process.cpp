#include "process/process.hpp"

namespace sametick::harness {

const Printed& ChildProcess::printed() {
  constexpr int kReadsMax = 16;  // It may never stop printing.
  for (int reads = 0; reads < kReadsMax && read_errors(); ++reads) {
  }
  return printed_;
}

}  // namespace sametick::harness
