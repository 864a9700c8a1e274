#pragma once

#include <sametick/sametick.h>

#include <array>
#include <memory>
#include <sametick/detail/terms.hpp>
#include <sametick/ecs/executor.hpp>
#include <vector>

namespace sametick::detail {

// Runs jobs one by one when the harness gives them an order, and otherwise on a pool.
class OrderedExecutor final : public Executor {
 public:
  OrderedExecutor(sametick_run* run, std::size_t workers) : run_(run), pool_(make_thread_pool(workers)) {}

  [[nodiscard]] std::size_t workers() const override { return pool_->workers(); }

  // Calls nest, and come from any worker, so each has its own list.
  void run(std::size_t count, Job job, void* context) override {
    std::array<std::uint32_t, kJobsMax> few;
    std::vector<std::uint32_t> many(count > few.size() ? count : 0);
    std::uint32_t* order = many.empty() ? few.data() : many.data();
    if (sametick_job_order(run_, order, static_cast<std::uint32_t>(count)) == 0)
      return pool_->run(count, job, context);
    for (std::size_t i = 0; i < count; ++i) job(context, order[i]);
  }

 private:
  sametick_run* run_;
  std::shared_ptr<Executor> pool_;
};

}  // namespace sametick::detail
