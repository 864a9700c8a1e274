// A function with a stack of its own, which takes turns with its caller on one thread. So the process can
// still be forked, and both sides see the same thread-local variables. They also share the floating-point
// modes.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

namespace sametick::harness {

class Fiber {
 public:
  static constexpr std::size_t kStackBytes = std::size_t{64} << 20;

  // No exception may leave `body`.
  explicit Fiber(std::function<void()> body);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  // The stack is not unwound, and stays mapped: other threads may point into it.
  ~Fiber();

  // Runs the body until it yields or returns. The first call makes the stack, and throws a RunError if it
  // cannot.
  void resume();
  // Only in the body. Returns when the fiber is resumed.
  void yield();
  // For a fiber that will never be resumed, and into whose stack nothing points.
  void release_stack();

  // Empty where the system does not tell.
  [[nodiscard]] std::span<char> stack() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace sametick::harness
