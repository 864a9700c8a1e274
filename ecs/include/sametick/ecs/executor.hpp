#pragma once

#include <cstddef>
#include <memory>

namespace sametick {

// Runs a world's jobs. Implement it to use an engine's own job system.
class Executor {
 public:
  using Job = void (*)(void* context, std::size_t index) noexcept;

  virtual ~Executor() = default;

  // Calls job(context, i) once for each i below count, in any order and on any threads, and returns when all
  // have finished. A job may itself call run.
  virtual void run(std::size_t count, Job job, void* context) = 0;

  // How many jobs can run at once. With one, systems are not handed to the executor; their jobs still are.
  [[nodiscard]] virtual std::size_t workers() const = 0;
};

// Makes the default executor. The calling thread counts as one of the workers. Several worlds can share it.
// Throws WorldError unless `workers` is from 1 to 1,024.
[[nodiscard]] std::shared_ptr<Executor> make_thread_pool(std::size_t workers);

}  // namespace sametick
