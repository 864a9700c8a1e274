#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "fail.hpp"
#include "sametick/ecs/executor.hpp"

namespace sametick {
namespace {

constexpr std::size_t kWorkersMax = 1024;

// The caller of `run` works on its own jobs until none is left, so nested calls cannot deadlock.
class ThreadPool final : public Executor {
 public:
  explicit ThreadPool(std::size_t worker_count) {
    try {
      while (threads_.size() + 1 < worker_count) threads_.emplace_back([this] { serve(); });
    } catch (...) {
      stop();
      throw;
    }
  }
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() override { stop(); }

  [[nodiscard]] std::size_t workers() const override { return threads_.size() + 1; }

  void run(std::size_t count, Job job, void* context) override {
    Task task{job, context, count};
    if (count < 2 || threads_.empty()) return task.work();
    std::unique_lock lock(mutex_);
    open_.push_back(&task);
    lock.unlock();
    for (std::size_t i = 0; i < std::min(count - 1, threads_.size()); ++i) work_waits_.notify_one();
    task.work();
    lock.lock();
    std::erase(open_, &task);
    helper_left_.wait(lock, [&] { return task.helpers == 0; });
  }

 private:
  struct Task {
    void work() {
      for (std::size_t index = next++; index < count; index = next++) job(context, index);
    }

    Job job;
    void* context;
    std::size_t count;
    std::atomic<std::size_t> next{0};
    std::size_t helpers = 0;
  };

  void serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      work_waits_.wait(lock, [&] { return stopping_ || !open_.empty(); });
      if (stopping_) return;
      Task& task = *open_.back();
      ++task.helpers;
      lock.unlock();
      task.work();
      lock.lock();
      std::erase(open_, &task);
      if (--task.helpers == 0) helper_left_.notify_all();
    }
  }

  void stop() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    work_waits_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  std::mutex mutex_;
  std::condition_variable work_waits_;
  std::condition_variable helper_left_;
  std::vector<Task*> open_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace

std::shared_ptr<Executor> make_thread_pool(std::size_t workers) {
  if (workers == 0 || workers > kWorkersMax) {
    detail::fail({"cannot have ", std::to_string(workers), " workers: from 1 to ",
                  std::to_string(kWorkersMax), " can be had"});
  }
  return std::make_shared<ThreadPool>(workers);
}

}  // namespace sametick
