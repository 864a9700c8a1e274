// Slots are cut from lanes: ranges at fixed addresses, mapped as they fill. Ascending order cuts upward from
// one lane. Descending order is its mirror image, so every pair of blocks swaps places. Scrambled order picks
// a lane and a gap at random for each slot.
//
// A freed slot waits in a quarantine of bounded size, and then serves its size class again. Threads have
// pools of their own, so that one's timing does not move another's blocks.
//
// Filling a block costs far more than allocating it. So once a size class has been reused heavily in a tick,
// only the ends of its blocks are cleared and filled. Their middles keep the fill of an earlier use.
#include "shim/heap.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "shim/pools.hpp"
#include "shim/state.hpp"

namespace sametick::harness::shim {
namespace {

constexpr std::size_t kPools = 10;  // The hooks' thread, eight for other threads, and one for asides.
constexpr std::size_t kRows = 8;    // Each row has a lane for each pool. Those of the last row grow downward.
constexpr std::size_t kLanes = kPools * kRows;
constexpr std::size_t kLaneBytes = std::size_t{1} << 37;
constexpr std::size_t kMapStepBytes = 1 << 20;
constexpr std::size_t kQuarantineBytes = 4 << 20;
constexpr std::size_t kReleasedSlotBytes = 256 << 10;  // From this size, an idle slot gives its pages back.
constexpr std::size_t kFilledBytesMax = 32 << 20;  // Allocators take larger blocks from the system, zeroed.
constexpr std::size_t kEndBytes = 1024;
// For each size class of a pool: how much is filled whole when reused in one tick, and when new in one run.
constexpr std::size_t kReusedFillBytes = 16 << 20;
constexpr std::size_t kNewFillBytes = 1 << 30;
constexpr std::size_t kSealedBytesMax = 1024;
constexpr std::size_t kTurnCounters = 251;
constexpr std::size_t kClasses = 256;

enum class Use : std::uint16_t { kLive = 0xA11C, kFreed = 0xF4EE, kReleased = 0xF4EF };

// Lies before a block's front margin, so that a freed block keeps all of its contents.
struct Header {
  union {
    std::size_t size;
    Header* next;
  };
  std::uint32_t offset;  // From the start of the slot.
  std::uint8_t size_class;
  std::uint8_t pool : 7;
  bool is_chosen : 1;  // By its site.
  Use use;

  char* slot() { return reinterpret_cast<char*>(this) - offset; }
};
constexpr std::size_t kFrontBytes = sizeof(Header) + kMarginBytes;
static_assert(kFrontBytes - offsetof(Header, offset) == kAllocationMarkOffset);

struct Queue {
  Header* first = nullptr;
  Header* last = nullptr;

  void push_back(Header* header) {
    header->next = nullptr;
    (first == nullptr ? first : last->next) = header;
    last = header;
  }
  void push_front(Header* header) {
    if (first == nullptr) last = header;
    header->next = std::exchange(first, header);
  }
  // A slot has left the cache by the time that its turn comes, so the one after the next is fetched now.
  Header* pop() {
    if (first == nullptr) return nullptr;
    Header* popped = std::exchange(first, first->next);
    if (first != nullptr) __builtin_prefetch(first->next, 1);
    return popped;
  }
};

// How much filling a size class has taken.
struct Turnover {
  std::uint64_t tick_begun = 0;
  std::size_t reuses = 0;  // In that tick.
  std::size_t new_bytes = 0;

  void count_reuse() {
    if (tick_begun != process.ticks_begun) reuses = 0;
    tick_begun = process.ticks_begun;
    ++reuses;
  }
  [[nodiscard]] bool is_heavy(std::size_t slot_bytes) const {
    constexpr std::size_t kAlwaysFilled = 4;
    return tick_begun == process.ticks_begun && reuses > kAlwaysFilled &&
           reuses * slot_bytes > kReusedFillBytes;
  }
};

struct Pool {
  Queue quarantine;
  std::size_t quarantined_bytes = 0;
  Queue idle[kClasses];
  Turnover turnover[kClasses];
  std::uint8_t slots_cut[kTurnCounters] = {};  // By exact size, which tends to tell types apart.
  std::uint64_t draws = 0;
  std::size_t mapping_offset = 0;
};

struct Lane {
  std::size_t used = 0;
  std::atomic<std::size_t> mapped = 0;
};

pthread_mutex_t heap_mutex = PTHREAD_MUTEX_INITIALIZER;
constinit Pool pools[kPools];
constinit Lane lanes[kLanes];

// Above a program's statics, or below them.
std::uintptr_t heap_base() { return settings.moves_heap ? 0x2000'0000'0000 : 0x6000'0000'0000; }

// While the harness looks for the allocations that matter, only the blocks of the sites that it chose are
// moved, filled or reused at once. A moved block comes from a pool of its own, and keeps its usual place
// occupied, so that no other block moves.
constexpr std::size_t kChosenPool = kPools - 2;
bool varies_by_site() {
  return process.sites.only_count > 0 && (settings.heap_order != 0 || settings.fresh_fill != 0 ||
                                          settings.freed_fill != 0 || settings.reuse_at_once);
}
Order heap_order(std::size_t pool) {
  return varies_by_site() && pool != kChosenPool ? Order::kAscending : Order{settings.heap_order};
}
bool grows_down(std::size_t lane) { return lane >= kLanes - kPools; }

std::size_t own_pool() {
  if (is_aside()) return kPools - 1;
  if (settings.parts_early_heap && process.is_early) return kPools - 3;  // Few games have a seventh thread.
  return this_thread.number == 0 ? 0 : 1 + (this_thread.number - 1) % (kPools - 2);
}

std::uint64_t draw(std::size_t pool) {
  return scramble(settings.heap_seed * kPools + pool, ++pools[pool].draws);
}

std::size_t round_up(std::size_t value, std::size_t step) { return (value + step - 1) & ~(step - 1); }

// Steps of 16 bytes up to 256, and from there eight to each doubling.
std::size_t class_of(std::size_t bytes) {
  const std::size_t units = (bytes - 1) / 16;
  const std::size_t shift = units < 16 ? 0 : std::bit_width(units) - 4;
  return shift * 8 + (units >> shift);
}

std::size_t class_bytes(std::size_t size_class) {
  const std::size_t shift = size_class < 16 ? 0 : size_class / 8 - 1;
  return ((size_class - shift * 8 + 1) << shift) * 16;
}

// The start of the `bytes` that lie `distance` into the lane, counted from the end at which it begins.
char* lane_address(std::size_t lane, std::size_t distance, std::size_t bytes) {
  const std::uintptr_t low = heap_base() + lane * kLaneBytes;
  return reinterpret_cast<char*>(grows_down(lane) ? low + kLaneBytes - distance - bytes : low + distance);
}

bool extend(std::size_t lane, std::size_t wanted) {
  const std::size_t mapped = lanes[lane].mapped;
  if (wanted <= mapped) return true;
  if (wanted > kLaneBytes) return false;
  const Unhooked unhooked;
  const int error = errno;
  const std::size_t bytes = round_up(wanted - mapped, kMapStepBytes);
  void* place = lane_address(lane, mapped, bytes);
  void* given = mmap(place, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (given != place && given != MAP_FAILED) munmap(given, bytes);
  if (given == place) lanes[lane].mapped = mapped + bytes;
  errno = error;
  return given == place;
}

// A small hash set of pointers keeps the order of insertion, unless some of them share a bucket and some do
// not. So varied slots lie in just two of the 13 buckets that libstdc++'s starts with.
std::size_t gap_to_bucket(std::size_t lane, std::size_t distance, std::size_t bytes, std::uint64_t choice) {
  constexpr std::size_t kBuckets = 13;
  std::size_t gap = 0;
  while (reinterpret_cast<std::uintptr_t>(lane_address(lane, distance + gap, bytes)) % kBuckets != choice % 2)
    gap += kPlainAlignment;
  return gap;
}

char* cut_slot(std::size_t pool, std::size_t bytes, std::size_t block_size) {
  const std::uint64_t chance = heap_order(pool) == Order::kScrambled ? draw(pool) : 0;
  const std::size_t row = heap_order(pool) == Order::kDescending ? kRows - 1 : chance % kRows;
  const std::size_t lane = row == kRows - 1 ? kLanes - 1 - pool : row * kPools + pool;
  std::size_t& used = lanes[lane].used;
  // Reads somewhat beyond a block stay within mapped memory, as they do with other allocators.
  constexpr std::size_t kEdgeBytes = 64 << 10;
  std::size_t gap = used == 0 ? kEdgeBytes + (chance >> 8) % 32768 * 16 : (chance >> 8) % 16 * 16;
  if (heap_order(pool) != Order::kAscending) {
    const bool takes_turns = heap_order(pool) == Order::kDescending;
    gap += gap_to_bucket(lane, used + gap, bytes,
                         takes_turns ? pools[pool].slots_cut[block_size % kTurnCounters]++ : chance >> 32);
  }
  if (!extend(lane, used + gap + bytes + kEdgeBytes)) return nullptr;
  used += gap + bytes;
  return lane_address(lane, used - bytes, bytes);
}

void fill_bytes(char* bytes, std::size_t count, std::uint32_t fill, std::uint64_t chance) {
  if (fill != kVaryingFill) {
    std::memset(bytes, static_cast<int>(fill & 0xFF), count);
    return;
  }
  SeededRandom random(chance);
  for (std::size_t at = 0; at < count; at += sizeof(std::uint64_t)) {
    const std::uint64_t word = (random.next() & 0x1F1F1F1F1F1F1F1F) + 0x4545454545454545;
    std::memcpy(bytes + at, &word, std::min(sizeof word, count - at));
  }
}

void fill_block(char* block, std::size_t size, bool only_ends, std::uint32_t fill, std::uint64_t chance) {
  if (!only_ends || size <= 2 * kEndBytes)
    return fill_bytes(block, std::min(size, kFilledBytesMax), fill, chance);
  fill_bytes(block, kEndBytes, fill, chance);
  fill_bytes(block + size - kEndBytes, kEndBytes, fill, ~chance);
}

std::uint64_t chance_for(std::uint32_t fill, std::size_t pool) {
  return fill == kVaryingFill ? draw(pool) : 0;
}

// Leaves a large slot all zeros, and without pages but for those at its ends.
void release_pages(Header* header) {
  const std::uintptr_t page = getpagesize();
  const Header kept = *header;
  char* begin = header->slot();
  char* end = begin + class_bytes(kept.size_class);
  char* first = begin + (-reinterpret_cast<std::uintptr_t>(begin) & (page - 1));
  char* last = end - (reinterpret_cast<std::uintptr_t>(end) & (page - 1));
  std::memset(begin, 0, first - begin);
  std::memset(last, 0, end - last);
  if (madvise(first, last - first, MADV_DONTNEED) != 0) std::memset(first, 0, last - first);
  *header = kept;
  header->use = Use::kReleased;
}

void clear_slot(Header* header, bool only_ends) {
  char* slot = header->slot();
  const std::size_t bytes = class_bytes(header->size_class);
  if (!only_ends && bytes >= kReleasedSlotBytes && header->use != Use::kReleased) release_pages(header);
  if (!only_ends && bytes < kReleasedSlotBytes) std::memset(slot, 0, bytes);
  std::memset(header, 0, sizeof *header);
}

bool is_reused_at_once(const Header* header) {
  return settings.reuse_at_once && (header->is_chosen || !varies_by_site());
}

void make_idle(Pool& pool, Header* header) {
  const std::size_t bytes = class_bytes(header->size_class);
  if (bytes >= kReleasedSlotBytes && !pool.turnover[header->size_class].is_heavy(bytes))
    release_pages(header);
  Queue& idle = pool.idle[header->size_class];
  is_reused_at_once(header) ? idle.push_front(header) : idle.push_back(header);
}

// Kept in the front margin of a freed block, to tell whether its start is written to afterwards.
struct Seal {
  std::size_t bytes;
  std::uint64_t hash;
};
static_assert(sizeof(Seal) == kMarginBytes);

Seal& seal_of(Header* header) { return *reinterpret_cast<Seal*>(header + 1); }

std::uint64_t hash_sealed(Header* header) {
  const char* block = reinterpret_cast<char*>(header) + kFrontBytes;
  const std::size_t bytes =
      std::min({seal_of(header).bytes, kSealedBytesMax, class_bytes(header->size_class)});
  std::uint64_t hash = 0;
  for (std::size_t at = 0; at < bytes; at += sizeof hash) {
    std::uint64_t word = 0;
    __builtin_memcpy(&word, block + at, sizeof word);
    hash = std::rotl(hash, 9) + word;
  }
  return hash;
}

void check_seal(Header* header) {
  if (!settings.is_hasty && hash_sealed(header) != seal_of(header).hash)
    ++usage.calls[static_cast<std::size_t>(Source::kStaleWrite)];
}

// The newest slot stays, however large it is.
void quarantine(Pool& pool, Header* header) {
  seal_of(header).bytes = header->size;
  if (!settings.is_hasty) seal_of(header).hash = hash_sealed(header);
  pool.quarantine.push_back(header);
  pool.quarantined_bytes += class_bytes(header->size_class);
  while (pool.quarantined_bytes > kQuarantineBytes && pool.quarantine.first != header) {
    Header* oldest = pool.quarantine.pop();
    pool.quarantined_bytes -= class_bytes(oldest->size_class);
    check_seal(oldest);
    make_idle(pool, oldest);
  }
}

Header* header_of(void* block) { return reinterpret_cast<Header*>(static_cast<char*>(block) - kFrontBytes); }

Header* live_header(void* block) {
  Header* header = header_of(block);
  if (header->use == Use::kLive) return header;
  abort_with(header->use == Use::kFreed || header->use == Use::kReleased
                 ? "a heap block was freed twice\n"
                 : "a pointer that was freed is not a heap block's, or the heap is overwritten\n");
}

void* allocate_in(std::size_t pool, std::uint32_t fill, std::size_t size, std::size_t alignment,
                  bool zeroed) {
  if (size > kLaneBytes || alignment > (1U << 30)) return nullptr;
  const std::size_t size_class = class_of(kFrontBytes + size + kMarginBytes + alignment - kPlainAlignment);
  SHIM_ASSERT(size_class < kClasses && std::has_single_bit(alignment));
  const std::size_t bytes = class_bytes(size_class);

  lock_heap();
  Header* used = pools[pool].idle[size_class].pop();
  char* slot = used != nullptr ? used->slot() : cut_slot(pool, bytes, size);
  const std::uint64_t chance = chance_for(fill, pool);
  Turnover& turnover = pools[pool].turnover[size_class];
  if (used != nullptr) turnover.count_reuse();
  if (used == nullptr) turnover.new_bytes += std::min(bytes, kFilledBytesMax);
  const bool only_ends = !zeroed && size > 2 * kEndBytes &&
                         (used != nullptr ? turnover.is_heavy(bytes) : turnover.new_bytes > kNewFillBytes);
  unlock_heap();
  if (slot == nullptr) return nullptr;

  if (used != nullptr) clear_slot(used, only_ends);
  auto* block =
      reinterpret_cast<char*>(round_up(reinterpret_cast<std::uintptr_t>(slot) + kFrontBytes, alignment));
  if (fill != 0 || (only_ends && used != nullptr)) {
    fill_bytes(block - kMarginBytes, kMarginBytes, fill, ~chance);
    if (!zeroed) fill_block(block, size, only_ends, fill, chance);
    fill_bytes(block + size, kMarginBytes, fill, chance + 1);
  }
  auto* header = reinterpret_cast<Header*>(block - kFrontBytes);
  header->size = size;
  header->offset = static_cast<std::uint32_t>(block - kFrontBytes - slot);
  header->size_class = static_cast<std::uint8_t>(size_class);
  header->pool = static_cast<std::uint8_t>(pool);
  header->is_chosen = false;
  header->use = Use::kLive;
  return block;
}

// Kept in the front margin of a block that was moved by its site.
void*& usual_place_of(void* block) { return *(static_cast<void**>(block) - 1); }

// Fills what the run's FillChoice leaves of the bytes from `begin` to `end`, which count from the front
// margin.
void fill_chosen_bytes(void* block, std::size_t size, std::size_t begin, std::size_t end,
                       std::uint32_t fill) {
  const FillChoice& choice = process.sites.fills;
  if (choice.end != 0 && (usage.fills < choice.first || usage.fills >= choice.end)) return;
  usage.last_fill = {reinterpret_cast<std::uintptr_t>(block), size, process.tick};
  if (choice.end != 0) begin = std::max<std::size_t>(begin, choice.first_byte);
  if (choice.end != 0) end = std::min<std::size_t>(end, choice.end_byte);
  if (fill == 0 || begin >= end) return;
  fill_bytes(static_cast<char*>(block) - kMarginBytes + begin, std::min(end - begin, kFilledBytesMax), fill,
             usage.fills);
}

void count_fill() { __atomic_fetch_add(&usage.fills, 1, __ATOMIC_SEQ_CST); }

void* allocate_by_site(std::size_t size, std::size_t alignment, bool zeroed) {
  const bool is_chosen = !is_aside() && note_call(Source::kAllocation, "malloc");
  void* block = allocate_in(own_pool(), 0, size, alignment, zeroed);
  if (!is_chosen || block == nullptr) return block;
  if (void* moved = settings.heap_order != 0 ? allocate_in(kChosenPool, 0, size, alignment, zeroed) : nullptr)
    usual_place_of(moved) = std::exchange(block, moved);
  header_of(block)->is_chosen = true;
  if (settings.freed_fill != 0) return block;
  const std::size_t end = kMarginBytes + size;
  if (zeroed) fill_chosen_bytes(block, size, 0, kMarginBytes, settings.fresh_fill);
  fill_chosen_bytes(block, size, zeroed ? end : 0, end + kMarginBytes, settings.fresh_fill);
  count_fill();
  return block;
}

}  // namespace

void* heap_allocate(std::size_t size, std::size_t alignment, bool zeroed) {
  if (varies_by_site()) return allocate_by_site(size, alignment, zeroed);
  return allocate_in(own_pool(), settings.fresh_fill, size, alignment, zeroed);
}

void heap_free(void* block) {
  Header* header = live_header(block);
  forget_pool_blocks(block, header->size);
  if (header->is_chosen && header->pool == kChosenPool && settings.heap_order != 0)
    heap_free(usual_place_of(block));
  const Locked locked(heap_mutex);
  header->use = Use::kFreed;
  SHIM_ASSERT(header->pool < kPools);
  Pool& pool = pools[header->pool];
  if (settings.freed_fill != 0 && header->is_chosen) {
    fill_chosen_bytes(block, header->size, kMarginBytes, kMarginBytes + header->size, settings.freed_fill);
    count_fill();
  } else if (settings.freed_fill != 0 && !varies_by_site()) {
    const bool only_ends = pool.turnover[header->size_class].is_heavy(class_bytes(header->size_class));
    fill_block(static_cast<char*>(block), header->size, only_ends, settings.freed_fill,
               chance_for(settings.freed_fill, header->pool));
  }
  is_reused_at_once(header) ? make_idle(pool, header) : quarantine(pool, header);
}

// A small block always moves as it grows, which shows a pointer that was kept. A large one would take too
// long.
bool heap_resize(void* block, std::size_t size) {
  constexpr std::size_t kAlwaysMovedBytes = 4096;
  Header* header = live_header(block);
  const std::size_t room = class_bytes(header->size_class) - header->offset - kFrontBytes - kMarginBytes;
  if (size > room || size < room / 2 || (size > header->size && size <= kAlwaysMovedBytes)) return false;
  if (varies_by_site() && size > header->size) return false;  // What is added belongs to this site.
  const std::size_t kept = std::min(size, header->size);
  fill_bytes(static_cast<char*>(block) + kept, size - kept + kMarginBytes,
             varies_by_site() ? 0 : settings.fresh_fill, size);
  header->size = size;
  return true;
}

char* copy_off_heap(const char* text) {
  const Unhooked unhooked;
  const std::size_t bytes = std::strlen(text) + 1;
  void* copy = __libc_malloc(bytes);
  if (copy == nullptr) std::abort();
  return static_cast<char*>(std::memcpy(copy, text, bytes));
}

void fill_foreign_block(void* block, std::size_t size) {
  fill_block(static_cast<char*>(block), size, true, settings.fresh_fill, size);
}

void fill_whole_block(void* block, std::size_t size, std::uint32_t fill, std::uint64_t chance) {
  fill_block(static_cast<char*>(block), size, false, fill, chance);
}

void fill_chosen_block(void* block, std::size_t size, std::uint32_t fill) {
  fill_chosen_bytes(block, size, kMarginBytes, kMarginBytes + size, fill);
  count_fill();
}

bool heap_owns(const void* block) {
  const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(block) - heap_base();
  const std::size_t lane = offset / kLaneBytes;
  if (lane >= kLanes) return false;
  const std::size_t within = offset % kLaneBytes;
  return (grows_down(lane) ? kLaneBytes - 1 - within : within) < lanes[lane].mapped;
}

std::size_t heap_size_of(void* block) { return live_header(block)->size; }

// No list is kept, which would cost every run. Between slots, and before a slot's header, there is no other
// header, so each lane can be read from end to end.
std::size_t list_live_blocks(std::uint64_t* pairs, std::size_t most) {
  std::size_t count = list_pool_blocks(pairs, most);
  const Locked locked(heap_mutex);
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    char* at = lane_address(lane, 0, lanes[lane].used);
    for (const char* end = at + lanes[lane].used; at < end && count < most;) {
      auto* header = reinterpret_cast<Header*>(at);
      if (header->use != Use::kLive && header->use != Use::kFreed && header->use != Use::kReleased) {
        at += kPlainAlignment;
        continue;
      }
      if (header->use == Use::kLive) {
        pairs[2 * count] = reinterpret_cast<std::uintptr_t>(at + kFrontBytes);
        pairs[2 * count++ + 1] = header->size;
      }
      at = std::max(at + kPlainAlignment, header->slot() + class_bytes(header->size_class));
    }
  }
  return count;
}

void look_for_stale_writes() {
  const Locked locked(heap_mutex);
  for (const Pool& pool : pools) {
    for (Header* header = pool.quarantine.first; header != nullptr; header = header->next) check_seal(header);
  }
}

// Each pool has a range beyond the lanes, which it goes round and round. The system refuses a place that is
// taken.
void* place_for_mapping(std::size_t size) {
  constexpr std::size_t kStepBytes = 64 << 10;
  if (size > kLaneBytes / 4) return nullptr;
  const std::size_t pool = own_pool();
  const std::size_t bytes = round_up(size, kStepBytes);
  const Locked locked(heap_mutex);
  std::size_t& offset = pools[pool].mapping_offset;
  if (heap_order(pool) == Order::kScrambled) offset = draw(pool) % (kLaneBytes / kStepBytes) * kStepBytes;
  if (offset + bytes > kLaneBytes) offset = 0;
  offset += bytes;
  const std::size_t within = heap_order(pool) == Order::kDescending ? kLaneBytes - offset : offset - bytes;
  return reinterpret_cast<void*>(heap_base() + (kLanes + pool) * kLaneBytes + within);
}

bool is_place_for_mappings(std::uintptr_t address) {
  return address - (heap_base() + kLanes * kLaneBytes) < kPools * kLaneBytes;
}

void lock_heap() { pthread_mutex_lock(&heap_mutex); }
void unlock_heap() { pthread_mutex_unlock(&heap_mutex); }

}  // namespace sametick::harness::shim
