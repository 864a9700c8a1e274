// Tells calls apart by their call stacks, so that a finding can name the one that matters.
#include <unwind.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "process/loaded_code.hpp"
#include "shim/heap.hpp"
#include "shim/stack.hpp"

namespace sametick::harness::shim {
namespace {

struct Walk {
  std::uintptr_t return_addresses[kSiteFramesMax] = {};  // Innermost first, then zeros.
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
  walk.return_addresses[walk.depth++] = address;
  return walk.depth < kSiteFramesMax ? _URC_NO_REASON : _URC_END_OF_STACK;
}

Frame frame_of(std::uintptr_t return_address) {
  const LoadedCode code = find_loaded_code(return_address - 1);
  Frame frame{.offset = code.offset};
  if (code.path == nullptr) return frame;
  // The game may leave the folder that a relative path assumes.
  if (*code.path != '\0' && *code.path != '/') frame.module = realpath(code.path, nullptr);
  if (frame.module == nullptr) frame.module = copy_off_heap(code.path);
  if (code.build_id.size() <= sizeof frame.build_id) {
    std::copy(code.build_id.begin(), code.build_id.end(), frame.build_id);
    frame.build_id_bytes = static_cast<std::uint8_t>(code.build_id.size());
  }
  return frame;
}

// The place in `usage` for a site that is new; null if it is known, or there is no room.
Site* add_site(std::uint32_t id) {
  const Locked locked(notes_mutex);
  static constinit std::uint32_t known_ids[2 * kSitesMax] = {};
  std::size_t slot = id / 2 % std::size(known_ids);
  while (known_ids[slot] != 0 && known_ids[slot] != id) slot = (slot + 1) % std::size(known_ids);
  if (usage.site_count == kSitesMax || known_ids[slot] == id) return nullptr;
  known_ids[slot] = id;
  usage.sites[usage.site_count].id = id;
  return &usage.sites[usage.site_count++];
}

// Finding a frame's module takes the loader's lock, so notes_mutex is not held for that.
void record_site(std::uint32_t id, Source source, const char* function, const Walk& walk) {
  Site* site = add_site(id);
  if (site == nullptr) return;
  const int error = errno;
  site->source = source;
  site->is_early = process.is_early;
  site->function = source == Source::kHomeFile ? copy_off_heap(function) : function;
  site->place = this_thread.place;
  for (std::size_t at = 0; at < walk.depth; ++at) site->frames[at] = frame_of(walk.return_addresses[at]);
  __atomic_store_n(&site->frame_count, walk.depth, __ATOMIC_RELEASE);
  report_site(*site);
  errno = error;
}

// Returns the id of this call stack.
std::uint32_t walk_stack(Source source, const char* function) {
  const Unhooked unhooked;
  Walk walk;
  if (this_thread.place == 0) _Unwind_Backtrace(add_frame, &walk);
  // Only the offset within a page is the same wherever the system puts the code.
  std::uint64_t hash = hash_name(function) + (process.is_early ? 1 : 0) +
                       2 * static_cast<std::uint64_t>(source) + this_thread.place;
  // Outer frames would make a site of every path through the game, and soon fill the list.
  constexpr std::size_t kTellingFrames = 12;
  for (std::size_t at = 0; at < kTellingFrames; ++at) hash = scramble(hash, walk.return_addresses[at] % 4096);
  if (has_python_stack(source)) hash = scramble(hash, hash_name(PythonStack().text));
  const std::uint32_t id = static_cast<std::uint32_t>(hash) | 1;
  if (process.sites.records) record_site(id, source, function, walk);
  return id;
}

// Walking the stack is slow, so calls with the same return address and stack pointer share one walk.
std::uint32_t site_of(Source source, const char* function, const void* caller) {
  if (caller == nullptr || this_thread.place != 0) return walk_stack(source, function);
  if (has_python_stack(source)) return walk_stack(source, function);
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

// Games ask these two so often that a walk of the stack must be worth it.
bool is_left_as_it_is(Source source) {
  if (source == Source::kLibm) return settings.libm_ulps == 0;
  return source == Source::kClock && settings.clock_offset_ns == 0 && settings.clock_rate <= 1 &&
         settings.tick_ns == 0;
}

}  // namespace

bool note_call(Source source, const char* function, const void* caller) {
  count_call(source);
  const SiteChoice& sites = process.sites;
  if (sites.only_count == 0 ? !sites.records : is_left_as_it_is(source)) return true;
  const std::uint32_t id = site_of(source, function, caller);
  return sites.only_count == 0 || std::binary_search(sites.only, sites.only + sites.only_count, id);
}

}  // namespace sametick::harness::shim
