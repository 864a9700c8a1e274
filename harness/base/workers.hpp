#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace sametick::harness {

// Runs parallel loops, which may be nested, with at most `jobs` loop bodies running at once.
class Workers {
 public:
  // `memory_bytes` is what they have between them; 0 for no limit.
  explicit Workers(unsigned jobs, std::uint64_t memory_bytes = 0)
      : jobs_(static_cast<int>(jobs)), spare_(static_cast<int>(jobs) - 1), memory_bytes_(memory_bytes) {}
  // From now on, runs no more bodies at once than fit in the memory, if each takes this much; but at least
  // one.
  void make_room_for(std::uint64_t bytes_each);
  // Starts the indices in ascending order. After an error it starts no more, and throws the first.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& body);

 private:
  bool take_spare();
  std::atomic<int> jobs_;
  std::atomic<int> spare_;  // Below 0 while too many bodies run.
  std::uint64_t memory_bytes_;
};

}  // namespace sametick::harness
