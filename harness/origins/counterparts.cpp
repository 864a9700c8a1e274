#include "origins/counterparts.hpp"

#include <cstring>

namespace sametick::harness {

void Counterparts::add(MemoryRange good, std::uint64_t bad) {
  if (good.size == 0) return;
  pairs_.erase(pairs_.lower_bound(good.address), pairs_.lower_bound(good.end()));
  taken_.erase(taken_.lower_bound(bad), taken_.lower_bound(bad + good.size));
  pairs_[good.address] = {good, bad};
  taken_[bad] = good.size;
}

bool Counterparts::is_apart(std::uint64_t good) const {
  const std::optional<MemoryRange> block = good_.block_at(good);
  return block && apart_.contains(block->address);
}

std::optional<std::uint64_t> Counterparts::of(std::uint64_t good) const {
  if (const LoadedModule* module = good_.module_at(good)) {
    for (const LoadedModule& other : bad_.process().modules) {
      if (other.path == module->path) return good - module->base + other.base;
    }
  }
  const auto after = pairs_.upper_bound(good);
  if (after == pairs_.begin() || is_apart(good)) return std::nullopt;
  const Pair& pair = std::prev(after)->second;
  const std::optional<MemoryRange> block = good_.block_at(good);
  const bool is_end_of_block = good == pair.good.end() && block && good == block->end();
  if (!pair.good.holds(good) && !is_end_of_block) return std::nullopt;
  return pair.bad + (good - pair.good.address);
}

bool Counterparts::is_taken(std::uint64_t bad) const {
  const auto after = taken_.upper_bound(bad);
  return after != taken_.begin() && bad - std::prev(after)->first < std::prev(after)->second;
}

std::vector<Counterparts::Pair> Counterparts::within(MemoryRange good) const {
  std::vector<Pair> inside;
  for (auto each = pairs_.lower_bound(good.address); each != pairs_.end() && each->first < good.end(); ++each)
    inside.push_back(each->second);
  return inside;
}

TickTrial Counterparts::trial_of(std::span<const Transplant> transplants) const {
  std::vector<MemoryRange> blocks;
  std::map<std::uint64_t, std::size_t> block_numbers;
  // Any aligned word that points into the heap is taken for a pointer. Few numbers look like one.
  const auto turn_pointers = [&](MemoryPatch& patch, std::uint64_t source) {
    for (std::size_t at = -source % 8; at + 8 <= patch.bytes.size(); at += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, &patch.bytes[at], sizeof word);
      if (const std::optional<std::uint64_t> counterpart = of(word)) {
        word = *counterpart;
      } else if (const std::optional<MemoryRange> block = good_.block_at(word)) {
        const auto [number, is_new] = block_numbers.try_emplace(block->address, blocks.size());
        if (is_new) blocks.push_back(*block);
        patch.links.insert(patch.links.end(), {at, number->second});
        word -= block->address;
      }
      std::memcpy(&patch.bytes[at], &word, sizeof word);
    }
  };
  TickTrial trial;
  for (const Transplant& each : transplants) {
    MemoryPatch patch{.address = each.bad, .bytes = good_.bytes(each.good, each.size)};
    if (each.mask != 0) patch.mask.assign(reinterpret_cast<const char*>(&each.mask), each.size);
    if (each.has_pointers) turn_pointers(patch, each.good);
    trial.patches.push_back(std::move(patch));
  }
  while (trial.new_blocks.size() < blocks.size()) {
    good_.require_time();
    const MemoryRange block = blocks[trial.new_blocks.size()];
    MemoryPatch patch{.address = block.address, .bytes = good_.bytes(block.address, block.size)};
    turn_pointers(patch, block.address);
    trial.new_blocks.push_back(std::move(patch));
  }
  return trial;
}

}  // namespace sametick::harness
