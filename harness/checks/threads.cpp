

#include "checks/trials.hpp"
#include "protocol/description.hpp"

namespace sametick::harness {
namespace {

// An engine may take any number of workers and leave them idle, so having the hook proves nothing.
std::string threads_had_no_effect(const Lab& lab, const Trial& trial, const Reply& reply) {
  if (reply.ordered_batches > 0) return "";
  if (trial.variation.workers <= 1) return "the simulation had no jobs to reorder";
  if (!reply.shim.unavailable.empty()) return "without the shim, it is not known whether more workers ran";
  if (reply.shim.threads_started > lab.baseline().reply.shim.threads_started) return "";
  return "no job or parallel system was seen to use more workers";
}

Trials plan_threads(Lab& lab) {
  const std::string no_hook = missing_hook(lab, {Hook::kSetWorkers});
  if (!no_hook.empty() && lab.baseline().reply.ordered_batches == 0) return {{}, no_hook};
  Trials trials{.summary = no_hook.empty() ? "2, 7 and 8 workers, and jobs in other orders"
                                           : "jobs in other orders"};
  const auto add = [&](std::uint32_t workers, std::uint64_t job_order_seed) {
    Trial& trial = trials.list.emplace_back(lab.baseline_trial());
    trial.variation.workers = workers;
    trial.variation.job_order_seed = job_order_seed;
    if (workers > 1) trial.overlaps = CheckId::kOrder;  // Systems run side by side.
  };
  // The seeded orders come first, as what they find comes back every time.
  add(1, 1);
  if (!no_hook.empty()) {
    add(1, 2);
    return trials;
  }
  add(8, 2);
  const RecordedRun& many = trials.done[1] = lab.run_quickly(trials.list[1]);
  add(7, 3);  // Few round numbers divide by 7.
  // With no job and no new thread, more runs would only be the same.
  if (many.agrees() && many.reply.shim.unavailable.empty() &&
      !threads_had_no_effect(lab, trials.list[1], many.reply).empty())
    return trials;
  for (std::uint32_t runs = 0; runs < lab.runs_wanted(); runs += 3) {
    add(2, 0);
    add(8, 0);
  }
  return trials;
}

void narrow_threads(Lab& lab, Trial& failed, Diagnosis& /*diagnosis*/) {
  const std::uint32_t workers = failed.variation.workers;
  if (workers > 1 && failed.variation.job_order_seed != 0 && lab.run(failed).reply.ordered_batches == 0)
    failed.has_no_jobs = true;
}

}  // namespace

extern const Check kThreadsCheck = {.id = CheckId::kThreads,
                                    .plan = plan_threads,
                                    .had_no_effect = threads_had_no_effect,
                                    .narrow = narrow_threads};

}  // namespace sametick::harness
