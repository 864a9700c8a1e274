#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

namespace sametick::harness {

// Runs parallel loops, which may be nested, with at most `jobs` loop bodies running at once.
class Workers {
 public:
  explicit Workers(unsigned jobs) : spare_(static_cast<int>(jobs) - 1) {}
  // Starts the indices in ascending order. After an error it starts no more, and throws the first.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& body);

 private:
  bool take_spare();
  std::atomic<int> spare_;
};

}  // namespace sametick::harness
