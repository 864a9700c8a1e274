#include "base/workers.hpp"

#include <algorithm>
#include <mutex>
#include <thread>
#include <vector>

#include "base/error.hpp"

namespace sametick::harness {
namespace {

// Carries an error to another thread without std::exception_ptr, which misbehaves in a program that mixes
// standard libraries.
class FirstError {
 public:
  void run(const std::function<void()>& body) {
    try {
      body();
    } catch (const Interrupted& error) {
      keep(error);
    } catch (const OutputClosed& error) {
      keep(error);
    } catch (const InputError& error) {
      keep(error);
    } catch (const std::exception& error) {
      keep(RunError(error.what()));
    }
  }
  [[nodiscard]] bool happened() const { return happened_; }
  void rethrow() const {
    if (rethrow_) rethrow_();
  }

 private:
  template <class Error>
  void keep(const Error& error) {
    if (!happened_.exchange(true)) rethrow_ = [error] { throw Error(error); };
  }
  std::atomic<bool> happened_ = false;
  std::function<void()> rethrow_;
};

}  // namespace

bool Workers::take_spare() {
  for (int spare = spare_; spare > 0;) {
    if (spare_.compare_exchange_weak(spare, spare - 1)) return true;
  }
  return false;
}

void Workers::make_room_for(std::uint64_t bytes_each) {
  if (memory_bytes_ == 0 || bytes_each == 0) return;
  const auto fitting = static_cast<int>(std::clamp<std::uint64_t>(memory_bytes_ / bytes_each, 1, INT32_MAX));
  for (int jobs = jobs_; jobs > fitting;) {
    if (jobs_.compare_exchange_weak(jobs, fitting)) {
      spare_ -= jobs - fitting;
      return;
    }
  }
}

void Workers::for_each(std::size_t count, const std::function<void(std::size_t)>& body) {
  std::atomic<std::size_t> next = 0;
  FirstError error;
  std::vector<std::thread> helpers;
  const auto help = [&] {
    for (std::size_t index = 0; !error.happened() && spare_ >= 0 && (index = next++) < count;)
      error.run([&] { body(index); });
    ++spare_;
  };
  for (std::size_t index = 0; !error.happened() && (index = next++) < count;) {
    error.run([&] {
      for (std::size_t left = count - index - 1; left > 0 && take_spare(); --left) helpers.emplace_back(help);
      body(index);
    });
  }
  ++spare_;  // While this thread only waits, another may work.
  for (std::thread& helper : helpers) helper.join();
  --spare_;
  error.rethrow();
}

}  // namespace sametick::harness
