// Results that depend on which job finishes first, or on which worker ran it. None is a data race.
#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>
#include <sametick/engine.hpp>
#include <thread>

#include "dice.h"

namespace {
using namespace sametick::engine;

struct Body {
  float x, v;
};

// The engine's job system, and a row of bodies that it works on in slices.
class Crowd {
 public:
  void set_workers(std::uint32_t workers) { workers_ = workers; }
  void show(State state) const { state.put_all(body_, bodies_); }
  void save(Writer out) const { out.write(bodies_); }
  void load(Reader in) { in.read(bodies_); }

 protected:
  static constexpr std::uint32_t kJobs = 8;
  static constexpr std::uint32_t kBodiesPerJob = 8;

  explicit Crowd(Run run)
      : fixed_(run.param("fixed", false)),
        body_(run.schema().component<Body>("Body", {{"x", &Body::x}, {"v", &Body::v}})) {
    Dice dice{run.seed()};
    float x = 0;
    for (Body& body : bodies_) {
      x += roll_between(&dice, 0.7F, 1.1F);
      body = {x, roll_between(&dice, -2, 2)};
    }
  }

  // Calls job(index, worker) once for each index.
  template <class Job>
  void run_jobs(Run run, const Job& job) const {
    std::uint32_t order[kJobs];
    if (sametick_job_order(run.get(), order, kJobs) != 0) {
      for (std::uint32_t turn = 0; turn < kJobs; ++turn) job(order[turn], turn % workers_);
      return;
    }
    std::atomic<std::uint32_t> next = 0;
    const auto work = [&](std::uint32_t worker) {
      for (std::uint32_t index = next++; index < kJobs; index = next++) job(index, worker);
    };
    std::vector<std::thread> helpers;
    for (std::uint32_t worker = 1; worker < workers_; ++worker) helpers.emplace_back(work, worker);
    work(0);
    for (std::thread& helper : helpers) helper.join();
  }

  bool fixed_;
  std::uint32_t workers_ = 1;
  std::array<Body, kJobs * kBodiesPerJob> bodies_{};

 private:
  Component<Body> body_;
};

// Each job appends its contacts to one list, under a lock. The solver then takes them in that order.
class ContactOrder : public Crowd {
 public:
  explicit ContactOrder(Run run)
      : Crowd(run), collide_(run.phase({.name = "Collide"})), move_(run.phase({.name = "Move"})) {}

  void tick(Run run) {
    collide(run);
    const PhaseScope scope = run.enter(move_);
    for (Body& body : bodies_) body.x += body.v * run.step_seconds();
  }

 private:
  [[nodiscard]] float overlap(std::size_t right) const {
    return 1 - (bodies_[right].x - bodies_[right - 1].x);
  }

  void collide(Run run) {
    const PhaseScope scope = run.enter(collide_);
    std::vector<std::size_t> contacts;  // The right body of each pair.
    std::mutex mutex;
    run_jobs(run, [&](std::uint32_t job, std::uint32_t /*worker*/) {
      const std::lock_guard lock(mutex);
      for (std::size_t i = job * kBodiesPerJob; i < (job + 1) * kBodiesPerJob; ++i) {
        if (i > 0 && overlap(i) > 0) contacts.push_back(i);
      }
    });
    if (fixed_) std::sort(contacts.begin(), contacts.end());
    for (const std::size_t right : contacts) {
      const float push = overlap(right) / 4;
      bodies_[right - 1].x -= push;
      bodies_[right].x += push;
    }
  }

  sametick_phase collide_, move_;
};

// Each worker sums into a slot of its own, so the rounding depends on how the jobs were shared out.
class WorkerSums : public Crowd {
 public:
  explicit WorkerSums(Run run) : Crowd(run), flock_(run.phase({.name = "Flock"})) {}

  void tick(Run run) {
    const PhaseScope scope = run.enter(flock_);
    std::vector<float> sums(fixed_ ? kJobs : workers_);
    run_jobs(run, [&](std::uint32_t job, std::uint32_t worker) {
      for (const Body& body : std::span(bodies_).subspan(job * kBodiesPerJob, kBodiesPerJob)) {
        sums[fixed_ ? job : worker] += body.x;
      }
    });
    float centre = 0;
    for (const float sum : sums) centre += sum / static_cast<float>(bodies_.size());
    for (Body& body : bodies_) {
      body.v += (centre - body.x) * run.step_seconds();
      body.x += body.v * run.step_seconds();
    }
  }

 private:
  sametick_phase flock_;
};

// Each worker takes an equal share of the awake bodies, and nobody takes the remainder. There is none with 1,
// 2, 3, 4, 6 or 8 workers.
class DroppedRemainder : public Crowd {
 public:
  explicit DroppedRemainder(Run run) : Crowd(run), move_(run.phase({.name = "Move"})) {}

  void tick(Run run) {
    const PhaseScope scope = run.enter(move_);
    const std::uint32_t share = (kAwake + (fixed_ ? workers_ - 1 : 0)) / workers_;
    const float seconds = run.step_seconds();
    run_jobs(run, [&](std::uint32_t job, std::uint32_t /*worker*/) {
      if (job >= workers_) return;
      for (std::uint32_t i = job * share; i < std::min((job + 1) * share, kAwake); ++i)
        bodies_[i].x += bodies_[i].v * seconds;
    });
  }

 private:
  static constexpr std::uint32_t kAwake = 48;
  sametick_phase move_;
};

// Each job's body chases the first target that no other has claimed. The same targets end up claimed in any
// order, so only the bodies show who came first.
class FirstClaims : public Crowd {
 public:
  explicit FirstClaims(Run run) : Crowd(run), chase_(run.phase({.name = "Chase"})) {}

  void tick(Run run) {
    const PhaseScope scope = run.enter(chase_);
    for (std::atomic<bool>& flag : claimed_) flag = false;
    run_jobs(run, [&](std::uint32_t job, std::uint32_t /*worker*/) {
      std::uint32_t target = fixed_ ? job : 0;
      while (claimed_[target].exchange(true)) ++target;
      bodies_[job].x += static_cast<float>(target);
    });
  }

 private:
  sametick_phase chase_;
  std::array<std::atomic<bool>, kJobs> claimed_;
};

// The jobs take numbers from one generator, which ends in the same state in any order.
class SharedDice : public Crowd {
 public:
  explicit SharedDice(Run run) : Crowd(run), jostle_(run.phase({.name = "Jostle"})) {}

  void tick(Run run) {
    const PhaseScope scope = run.enter(jostle_);
    const std::uint64_t seed = std::bit_cast<std::uint32_t>(bodies_[0].x);
    dice_ = {seed};
    std::mutex mutex;
    run_jobs(run, [&](std::uint32_t job, std::uint32_t /*worker*/) {
      const std::lock_guard lock(mutex);
      Dice own{seed + job};
      bodies_[job].x += roll_between(fixed_ ? &own : &dice_, -1, 1);
    });
  }

 private:
  sametick_phase jostle_;
  Dice dice_{};
};

const Simulation<FirstClaims> kFirstClaims("first-claims", "jobs claim targets as they come");
const Simulation<SharedDice> kSharedDice("shared-dice", "jobs draw from one generator");
const Simulation<DroppedRemainder> kDroppedRemainder("dropped-remainder", "work is split with a remainder");
const Simulation<ContactOrder> kContactOrder("contact-order", "contacts are solved as their jobs finish");
const Simulation<WorkerSums> kWorkerSums("worker-sums", "floats are summed per worker");

}  // namespace
