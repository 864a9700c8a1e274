#include "report/result_store.hpp"

#include "report/spool.hpp"
#include "report/tally.hpp"

namespace sametick::harness {
namespace {

// A fault that most seeds have would otherwise fill the disk.
constexpr std::uint64_t kSeedsWithTraces = 8;

std::vector<std::string> take_traces(ScenarioResult& result) {
  std::vector<std::string> traces;
  const auto take = [&](Leads& leads) {
    traces.insert(traces.end(), leads.traces.begin(), leads.traces.end());
    leads.traces.clear();
  };
  take(result.baseline_failure.leads);  // Its debugger command runs the scenario, and needs no trace.
  for (CheckResult& check : result.checks) {
    take(check.finding.leads);
    check.finding.leads.debug.clear();
  }
  return traces;
}

}  // namespace

struct ResultStore::Impl {
  Spool spool;
  std::map<std::string, std::uint64_t> seeds_by_kind;
};

ResultStore::ResultStore() : impl_(std::make_unique<Impl>()) {}
ResultStore::~ResultStore() = default;

std::vector<std::string> ResultStore::add(ScenarioResult result) {
  const std::uint64_t earlier = impl_->seeds_by_kind[kind_of(result)]++;
  std::vector<std::string> surplus;
  if (earlier >= kSeedsWithTraces) surplus = take_traces(result);
  impl_->spool.append(result, earlier == 0 ? JsonDetail::kFull : JsonDetail::kBrief);
  return surplus;
}

void ResultStore::for_each(const std::function<void(const ScenarioResult&)>& visit) const {
  for (std::uint64_t offset = 0; offset < impl_->spool.end();) visit(impl_->spool.read(offset));
}

}  // namespace sametick::harness
