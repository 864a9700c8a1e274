#include "shim/entropy.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "shim/state.hpp"

namespace sametick::harness::shim {
namespace {

constexpr std::size_t kGetentropyBytesMax = 256;

struct Draws {
  std::uint64_t tick_begun = 0;
  std::uint64_t count = 0;
};
constinit thread_local Draws own_draws[2];  // The simulation's, and those of asides.

std::uint64_t next_key() {
  Draws& draws = own_draws[is_aside() ? 1 : 0];
  if (draws.tick_begun != process.ticks_begun) draws = {.tick_begun = process.ticks_begun};
  const std::uint64_t tick = process.is_early ? UINT64_MAX : process.tick.load();
  return scramble(scramble(tick, this_thread.number), draws.count++);
}

// Stream 0 is the baseline's, and stream 1 its inverse.
std::uint64_t word_of(std::uint64_t stream, std::uint64_t key, std::uint64_t index) {
  const std::uint64_t word = scramble(key, index);
  return stream == 0 ? word : stream == 1 ? ~word : scramble(word, stream);
}

std::uint64_t stream_for(const char* function) {
  return note_call(Source::kEntropy, function) ? settings.entropy_seed : 0;
}

std::uint32_t draw_number(const char* function) {
  std::uint32_t number = 0;
  draw_entropy(&number, sizeof number, function);
  return number;
}

}  // namespace

void draw_entropy(void* into, std::size_t size, const char* function) {
  const std::uint64_t stream = stream_for(function);
  const std::uint64_t key = next_key();
  for (std::size_t at = 0; at < size; at += sizeof(std::uint64_t)) {
    const std::uint64_t word = word_of(stream, key, at);
    std::memcpy(static_cast<char*>(into) + at, &word, std::min(sizeof word, size - at));
  }
}

std::uint64_t draw_lasting_number(const char* function) { return word_of(stream_for(function), 0, 0); }

SHIM_HOOK(ssize_t, getrandom, void* into, std::size_t size, unsigned flags) {
  if (!is_acting()) return SHIM_NEXT(getrandom)(into, size, flags);
  draw_entropy(into, size, "getrandom");
  return static_cast<ssize_t>(size);
}

SHIM_HOOK(int, getentropy, void* into, std::size_t size) {
  if (!is_acting() || size > kGetentropyBytesMax) return SHIM_NEXT(getentropy)(into, size);
  draw_entropy(into, size, "getentropy");
  return 0;
}

SHIM_HOOK(std::uint32_t, arc4random) {
  return is_acting() ? draw_number("arc4random") : SHIM_NEXT(arc4random)();
}

SHIM_HOOK(void, arc4random_buf, void* into, std::size_t size) {
  is_acting() ? draw_entropy(into, size, "arc4random_buf") : SHIM_NEXT(arc4random_buf)(into, size);
}

SHIM_HOOK(std::uint32_t, arc4random_uniform, std::uint32_t bound) {
  if (!is_acting()) return SHIM_NEXT(arc4random_uniform)(bound);
  return static_cast<std::uint32_t>(std::uint64_t{draw_number("arc4random_uniform")} * bound >> 32);
}

// libstdc++'s std::random_device::_M_getval, which may use an instruction and never reach the C library.
SHIM_HOOK(unsigned, _ZNSt13random_device9_M_getvalEv, void* device) {
  return is_acting() ? draw_number("std::random_device")
                     : SHIM_NEXT(_ZNSt13random_device9_M_getvalEv)(device);
}

// And libc++'s operator().
SHIM_HOOK(unsigned, _ZNSt3__113random_deviceclEv, void* device) {
  return is_acting() ? draw_number("std::random_device") : SHIM_NEXT(_ZNSt3__113random_deviceclEv)(device);
}

}  // namespace sametick::harness::shim
