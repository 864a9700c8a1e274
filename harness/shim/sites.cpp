// Tells calls apart by their call stacks, so that a finding can name the one that matters.
#include <unwind.h>

#include <algorithm>

#include "shim/stack.hpp"

namespace sametick::harness::shim {
namespace {

struct Walk {
  Site site;
  std::size_t depth = 0;
};

bool is_between(std::uintptr_t address, std::uintptr_t begin, std::uintptr_t end) {
  return begin <= address && address < end;
}

_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* state) {
  Walk& walk = *static_cast<Walk*>(state);
  const std::uintptr_t address = _Unwind_GetIP(context);
  if (is_between(address, reinterpret_cast<std::uintptr_t>(__ehdr_start),
                 reinterpret_cast<std::uintptr_t>(__etext))) {
    return walk.depth == 0 ? _URC_NO_REASON : _URC_END_OF_STACK;
  }
  if (address == 0 || is_between(address, process.harness_begin, process.harness_end))
    return _URC_END_OF_STACK;
  walk.site.frames[walk.depth++] = address;
  return walk.depth < kSiteFramesMax ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void remember(const Site& site) {
  const Locked locked(notes_mutex);
  const auto is_same = [&site](const Site& other) { return other.id == site.id; };
  if (usage.site_count == kSitesMax || std::any_of(usage.sites, usage.sites + usage.site_count, is_same))
    return;
  usage.sites[usage.site_count++] = site;
}

std::uint32_t walk_stack(Source source, const char* function) {
  const Unhooked unhooked;
  Walk walk{{.source = source, .is_early = process.is_early, .function = function}};
  _Unwind_Backtrace(add_frame, &walk);
  // Only the offset within a page is the same wherever the system puts the code.
  std::uint64_t hash = hash_name(function) + (walk.site.is_early ? 1 : 0);
  for (const std::uintptr_t address : walk.site.frames) hash = scramble(hash, address % 4096);
  walk.site.id = static_cast<std::uint32_t>(hash) | 1;
  if (settings.record_sites) remember(walk.site);
  return walk.site.id;
}

// The same return address at the same depth is taken for the same call stack.
std::uint32_t site_of(Source source, const char* function, const void* caller) {
  if (caller == nullptr) return walk_stack(source, function);
  struct Known {
    std::uint32_t key, id;
  };
  static constinit thread_local Known known[256] = {};
  const std::uint64_t key = scramble(reinterpret_cast<std::uintptr_t>(caller), stack_pointer());
  Known& entry = known[key % 256];
  if (entry.id == 0 || entry.key != key >> 32) {
    entry = {static_cast<std::uint32_t>(key >> 32), walk_stack(source, function)};
  }
  return entry.id;
}

}  // namespace

bool note_call(Source source, const char* function, const void* caller) {
  count_call(source);
  if (!settings.record_sites && settings.only_site_count == 0) return true;
  const std::uint32_t id = site_of(source, function, caller);
  return settings.only_site_count == 0 ||
         std::binary_search(settings.only_sites, settings.only_sites + settings.only_site_count, id);
}

}  // namespace sametick::harness::shim
