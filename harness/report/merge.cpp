#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/json_in.hpp"
#include "report/result_store.hpp"
#include "report/spool.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kMissingShardsNamed = 20;

struct ShardFile {
  std::string path;
  SuiteResult result;
  std::uint64_t next = 0;  // Its scenarios in the spool.
  std::uint64_t end = 0;
  [[nodiscard]] Shard shard() const { return result.shard.value_or(Shard{}); }
};

ShardFile read_shard(const std::string& path, Spool& spool) {
  ShardFile file{.path = path, .next = spool.end()};
  file.result =
      read_suite_result(path, [&](const ScenarioResult& each) { spool.append(each, JsonDetail::kFull); });
  file.end = spool.end();
  const Shard shard = file.shard();
  if (shard.index == 0 || shard.index > shard.count) {
    throw InputError(path, fmt::format("there is no shard {}/{}", shard.index, shard.count));
  }
  return file;
}

// Empty if both are of one sweep.
std::string why_foreign(const ShardFile& file, const ShardFile& first) {
  if (!file.result.shard || !first.result.shard) {
    return fmt::format("{} is not a shard: it was made without --shard",
                       file.result.shard ? first.path : file.path);
  }
  const Shard own = file.shard();
  const Shard other = first.shard();
  if (own.count != other.count) {
    return fmt::format("{} is one of {}, but {} is one of {}", file.path, counted(own.count, "shard"),
                       first.path, other.count);
  }
  if (own.build != other.build) return fmt::format("{} is from another build than {}", file.path, first.path);
  if (own.selection != other.selection || file.result.command != first.result.command) {
    return fmt::format("{} is from another selection of scenarios, seeds or options than {}", file.path,
                       first.path);
  }
  return {};
}

using ShardsByIndex = std::map<std::uint32_t, ShardFile>;

void note_missing(const ShardsByIndex& shards, std::vector<std::string>& errors) {
  const std::uint32_t count = shards.begin()->second.shard().count;
  std::vector<std::string> missing;
  for (std::uint64_t index = 1; index <= count && missing.size() < kMissingShardsNamed; ++index) {
    if (!shards.contains(static_cast<std::uint32_t>(index)))
      missing.push_back(fmt::format("{}/{}", index, count));
  }
  if (missing.empty()) return;
  errors.push_back(
      fmt::format(fmt::runtime(missing.size() == 1 ? "shard {} is missing" : "shards {} are missing"),
                  some_in_words(missing, kMissingShardsNamed, count - shards.size())));
}

// Each shard is in order, so only its next result is held. Returns the worst status, if there was any result.
std::optional<Status> interleave(ShardsByIndex& shards, const Spool& spool, ResultStore& store) {
  std::multimap<std::pair<std::string, std::uint64_t>, std::pair<ShardFile*, ScenarioResult>> heads;
  const auto advance = [&](ShardFile& file) {
    if (file.next == file.end) return;
    ScenarioResult next = spool.read(file.next);
    std::pair key(next.name, next.seed);
    heads.emplace(std::move(key), std::pair(&file, std::move(next)));
  };
  for (auto& [index, file] : shards) advance(file);
  std::optional<Status> worst;
  while (!heads.empty()) {
    const auto head = heads.extract(heads.begin());
    const auto& [file, result] = head.mapped();
    store.add(result);
    worst = std::max(worst.value_or(Status::kPass), result.status);
    advance(*file);
  }
  return worst;
}

void add_new(const std::vector<std::string>& items, std::vector<std::string>& to) {
  for (const std::string& item : items) {
    if (!contains(to, item)) to.push_back(item);
  }
}

}  // namespace

SuiteResult merge_shards(const std::vector<std::string>& paths, ResultStore& store) {
  if (paths.empty()) throw InputError("there is no result to merge");
  SuiteResult merged{.scenarios = &store};
  Spool spool;
  ShardsByIndex shards;
  for (const std::string& path : paths) {
    ShardFile file = read_shard(path, spool);
    const Shard shard = file.shard();
    std::string refusal = shards.empty() ? "" : why_foreign(file, shards.begin()->second);
    if (refusal.empty() && shards.contains(shard.index)) {
      refusal = fmt::format("shard {}/{} is repeated: in {} and in {}", shard.index, shard.count,
                            shards.at(shard.index).path, path);
    }
    if (refusal.empty()) {
      shards.emplace(shard.index, std::move(file));
    } else {
      add_new({refusal}, merged.errors);
    }
  }
  note_missing(shards, merged.errors);
  for (const auto& [index, file] : shards) {
    merged.command = file.result.command;
    if (is_failure(file.result.status)) merged.status = std::max(merged.status, file.result.status);
    merged.seconds += file.result.seconds;
    add_new(file.result.orphans, merged.orphans);
    add_new(file.result.notes, merged.notes);
    add_new(file.result.errors, merged.errors);
  }
  const std::optional<Status> worst = interleave(shards, spool, store);
  if (worst && is_failure(*worst)) merged.status = std::max(merged.status, *worst);
  if (!worst && merged.errors.empty())
    merged.errors.emplace_back("no shard holds a scenario, so nothing was checked");
  if (!merged.errors.empty()) merged.status = std::max(merged.status, Status::kBadInput);
  return merged;
}

}  // namespace sametick::harness
