#include "state/hash.hpp"

#include "state/inline_xxhash.hpp"
#include "state/wide_hashes.hpp"

namespace sametick::harness {
namespace {

std::uint64_t hash_portable(const void* data, std::size_t size) { return XXH3_64bits(data, size); }

// Up to this length XXH3 uses no vector instructions, so a wider build gains nothing.
constexpr std::size_t kShortHashBytesMax = 240;

}  // namespace

std::vector<HashKernel> hash_kernels() {
  std::vector<HashKernel> kernels = {{"portable", hash_portable}};
#ifdef SAMETICK_WIDE_HASHES
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2")) kernels.push_back({"AVX2", hash_avx2});
  if (__builtin_cpu_supports("avx512f")) kernels.push_back({"AVX-512", hash_avx512});
#endif
  return kernels;
}

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed) {
  if (seed != 0 || bytes.size() <= kShortHashBytesMax) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
  }
  static const auto widest = hash_kernels().back().hash;
  return widest(bytes.data(), bytes.size());
}

std::uint64_t chain(std::uint64_t so_far, std::uint64_t next) {
  const std::uint64_t words[] = {so_far, next};
  return XXH3_64bits(words, sizeof words);
}

}  // namespace sametick::harness
