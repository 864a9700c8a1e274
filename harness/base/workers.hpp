#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

namespace sametick::harness {

// Loops that run side by side, also inside each other, with at most `jobs` bodies at work.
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
