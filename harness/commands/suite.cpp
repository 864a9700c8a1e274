#include "commands/suite.hpp"

#include <fmt/format.h>

#include <map>
#include <mutex>

#include "state/hash.hpp"
#include "trace/messages.hpp"

namespace sametick::harness {
namespace {

// Results that end ahead of a slow one wait for it in memory, so only so many are begun together.
constexpr std::uint64_t kBatchResults = 256;

// The scenario and seed pairs of one shard, without a list of them.
class Pairs {
 public:
  Pairs(const std::vector<ScenarioFile>& files, const Selection& selection, const Overrides& overrides)
      : stride_(selection.shards) {
    for (const ScenarioFile& file : files) {
      const std::uint64_t own = overrides.seed.value_or(file.scenario.seed);
      auto [first, last] = selection.seeds.value_or(std::pair(own, own));
      if (!file.error.empty()) last = first;  // One report of it is enough.
      while (first < last && !is_in_shard(selection, file.scenario.name, first)) ++first;
      if (!is_in_shard(selection, file.scenario.name, first)) continue;
      starts_[count_] = {&file, first};
      count_ += (last - first) / stride_ + 1;
    }
  }

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] std::pair<const ScenarioFile*, std::uint64_t> at(std::uint64_t index) const {
    const auto& [first_index, start] = *std::prev(starts_.upper_bound(index));
    return {start.first, start.second + (index - first_index) * stride_};
  }

 private:
  std::uint64_t stride_;
  std::uint64_t count_ = 0;
  std::map<std::uint64_t, std::pair<const ScenarioFile*, std::uint64_t>> starts_;
};

}  // namespace

Status run_suite(const std::vector<ScenarioFile>& files, const Selection& selection,
                 const Overrides& overrides, Workers& workers, const ScenarioJob& job,
                 SuiteWatcher& watcher) {
  const Pairs pairs(files, selection, overrides);
  watcher.begin(pairs.count());
  std::mutex mutex;
  std::map<std::size_t, ScenarioResult> early;
  std::size_t next = 0;
  Status worst = Status::kPass;
  const auto run_pair = [&](std::size_t index) {
    const auto [file, seed] = pairs.at(index);
    Overrides seeded = overrides;
    seeded.seed = seed;
    ScenarioResult result{.name = file->scenario.name,
                          .path = file->scenario.path,
                          .seed = seed,
                          .status = Status::kBadInput,
                          .error = file->error};
    if (file->error.empty()) result = job(file->scenario, seeded);
    const std::scoped_lock lock(mutex);
    worst = std::max(worst, result.status);
    early.emplace(index, std::move(result));
    for (; early.contains(next); early.erase(next++)) watcher.add(early.at(next));
  };
  for (std::uint64_t first = 0; first < pairs.count(); first += kBatchResults) {
    workers.for_each(std::min(kBatchResults, pairs.count() - first),
                     [&](std::size_t index) { run_pair(first + index); });
  }
  return worst;
}

Shard identify_shard(const std::vector<ScenarioFile>& files, const Selection& selection,
                     const Overrides& overrides, const VerifyOptions& options) {
  const auto optional_text = [](const std::optional<std::uint64_t>& value) {
    return value ? std::to_string(*value) : "";
  };
  std::vector<std::string> asked = {optional_text(overrides.seed), optional_text(overrides.ticks),
                                    join(options.checks, ","), std::to_string(options.lab.runs),
                                    std::to_string(options.lab.other_builds.size())};
  if (selection.seeds)
    asked.push_back(fmt::format("{}..{}", selection.seeds->first, selection.seeds->second));
  for (const std::string& glob : options.ignore) asked.push_back("--ignore " + glob);
  for (const auto& [name, value] : overrides.params) asked.push_back(fmt::format("{}={}", name, value));
  for (const ScenarioFile& file : files) {
    asked.push_back(file.scenario.name);
    if (!file.error.empty()) continue;
    // Where the file lies, and how it is laid out, may differ between machines.
    asked.push_back(serialize(without_places(file.scenario)));
  }
  std::uint64_t digest = 0;
  for (const std::string& each : asked) digest = chain(digest, hash_bytes(each));
  return {selection.shard, selection.shards, hex64(digest), identify_program(options.lab.launcher)};
}

}  // namespace sametick::harness
