#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compare/result.hpp"

namespace sametick::harness {

// Holds any number of results in bounded memory, by keeping them in a scratch file. Of the seeds of a
// scenario that end in the same way, only the first keeps what the HTML page draws, and only the first few
// keep their traces.
class ResultStore final : public ScenarioResults {
 public:
  ResultStore();
  ~ResultStore() override;
  // Returns the traces that no report will name, for whoever made them to remove.
  std::vector<std::string> add(ScenarioResult result);
  void for_each(const std::function<void(const ScenarioResult&)>& visit) const override;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

// Joins the JSON results of a sweep's shards into `store`, by name and then seed, as one run gives them.
// A shard that is missing, repeated, or from another build or selection is among the result's errors.
[[nodiscard]] SuiteResult merge_shards(const std::vector<std::string>& paths, ResultStore& store);

}  // namespace sametick::harness
