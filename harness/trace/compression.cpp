#include "trace/compression.hpp"

#include <zstd.h>

#include <new>

#include "trace/limits.hpp"
#include "trace/wire.hpp"

namespace sametick::harness {

std::uint64_t BlockCompressor::compress(std::string_view plain, std::string& stored) {
  check_limit(plain.size(), kBlockBytesMax, "bytes to store for one tick");
  constexpr std::size_t kWorthTrying = 32;
  if (plain.size() >= kWorthTrying) {
    if (!context_) context_.reset(ZSTD_createCCtx(), ZSTD_freeCCtx);
    if (!context_) throw std::bad_alloc();
    stored.resize(ZSTD_compressBound(plain.size()));
    const std::size_t size = ZSTD_compressCCtx(static_cast<ZSTD_CCtx*>(context_.get()), stored.data(),
                                               stored.size(), plain.data(), plain.size(), 1);
    if (ZSTD_isError(size) == 0 && size < plain.size()) {
      stored.resize(size);
      return plain.size();
    }
  }
  stored = plain;
  return 0;
}

std::string_view BlockDecompressor::decompress(std::string_view stored, std::uint64_t size) {
  if (size == 0) return stored;
  check_limit(size, kBlockBytesMax, "bytes in a decompressed block");
  if (size > buffer_bytes_) {
    buffer_.reset();
    buffer_bytes_ = 0;
    // Left uninitialised, so that a size that is only claimed touches no memory.
    buffer_.reset(new char[size]);
    buffer_bytes_ = size;
  }
  if (!context_) context_.reset(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context_) throw std::bad_alloc();
  const std::size_t written = ZSTD_decompressDCtx(static_cast<ZSTD_DCtx*>(context_.get()), buffer_.get(),
                                                  size, stored.data(), stored.size());
  if (written != size) malformed("a block does not decompress to the size that it states");
  return {buffer_.get(), size};
}

}  // namespace sametick::harness
