#pragma once

#include "node.hpp"
#include "platform.hpp"

namespace sametick::detail {

// Runs a world's jobs: on its executor if it has one, and otherwise in turn on this thread.
struct Workers {
  // Calls job(i) for each i below `count`, in the default floating-point mode. The job must not throw.
  template <class F>
  void run(std::size_t count, F job) const {
    const Executor::Job pinned = [](void* context, std::size_t index) noexcept {
      const FloatModePin pin;
      (*static_cast<F*>(context))(index);
    };
    if (executor != nullptr) return executor->run(count, pinned, &job);
    for (std::size_t index = 0; index < count; ++index) pinned(&job, index);
  }
  [[nodiscard]] bool are_several() const { return executor != nullptr && executor->workers() > 1; }

  std::shared_ptr<Executor> executor;
  bool splits_jobs = false;  // See Inspector::split_jobs.
  Work outside_work;         // For queries that are visited outside any system.
};

}  // namespace sametick::detail
