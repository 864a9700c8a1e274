#include "report/result_store.hpp"

#include "report/spool.hpp"
#include "report/tally.hpp"

namespace sametick::harness {

struct ResultStore::Impl {
  Spool spool;
  Examples examples;
};

ResultStore::ResultStore() : impl_(std::make_unique<Impl>()) {}
ResultStore::~ResultStore() = default;

void ResultStore::add(const ScenarioResult& result) {
  impl_->spool.append(result,
                      impl_->examples.is_first_of_its_kind(result) ? JsonDetail::kFull : JsonDetail::kBrief);
}

void ResultStore::for_each(const std::function<void(const ScenarioResult&)>& visit) const {
  for (std::uint64_t offset = 0; offset < impl_->spool.end();) visit(impl_->spool.read(offset));
}

}  // namespace sametick::harness
