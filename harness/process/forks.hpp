#pragma once

#include <cstdint>
#include <functional>
#include <map>

namespace sametick::harness {

// Runs work in forked copies of this process, each of which starts from the process as it is now.
class Forks {
 public:
  // Whether a copy would be whole and independent. It is not if there are other threads, which a fork
  // leaves out, or memory that is mapped shared, through which one copy would reach the next.
  [[nodiscard]] static bool are_safe();

  Forks();
  // Waits for the copy, and returns whether `work` returned in it. Only if are_safe().
  [[nodiscard]] bool run(const std::function<void()>& work) const;

  // The same, for work that goes on in the caller. This returns in the copy, which must end by _Exit and dies
  // in silence; and here, once the copy has ended.
  enum class Side : std::uint8_t { kCopy, kAfterSuccess, kAfterFailure };
  [[nodiscard]] Side branch() const;

 private:
  std::map<int, std::int64_t> read_offsets_;  // By descriptor. Forks share them, so each is put back.
};

// Ends this process once it has used so much more CPU time; 0 sets no limit. Only on Linux.
void limit_cpu_time(std::uint64_t milliseconds);

}  // namespace sametick::harness
