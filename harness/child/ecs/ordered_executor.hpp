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
  OrderedExecutor(sametick_run* run, std::size_t workers) : run_(run), workers_(workers) {}

  [[nodiscard]] std::size_t workers() const override { return workers_; }
  [[nodiscard]] bool is_ordered() const {
    std::uint32_t only = 0;
    return sametick_job_order(run_, &only, 1) != 0;
  }

  // Calls nest, and come from any worker, so each has its own list.
  void run(std::size_t count, Job job, void* context) override {
    std::array<std::uint32_t, kJobsMax> few;
    std::vector<std::uint32_t> many(count > few.size() ? count : 0);
    std::uint32_t* order = many.empty() ? few.data() : many.data();
    if (sametick_job_order(run_, order, static_cast<std::uint32_t>(count)) != 0) {
      for (std::size_t i = 0; i < count; ++i) job(context, order[i]);
    } else if (count == 1) {
      job(context, 0);
    } else {
      // The harness takes new threads as a sign that there was work to share, so none start before there is.
      if (pool_ == nullptr) pool_ = make_thread_pool(workers_);
      pool_->run(count, job, context);
    }
  }

 private:
  sametick_run* run_;
  std::size_t workers_;
  std::shared_ptr<Executor> pool_;
};

}  // namespace sametick::detail
