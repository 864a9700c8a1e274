// Compresses and decompresses a chunk's blocks. No other file includes zstd.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace sametick::harness {

class BlockCompressor {
 public:
  // Gives the size of `plain`; or 0, if it was better stored as it is.
  std::uint64_t compress(std::string_view plain, std::string& stored);

 private:
  std::shared_ptr<void> context_;
};

class BlockDecompressor {
 public:
  // `size` is what compress gave. Valid until the next call. Throws an InputError that gives the cause only.
  std::string_view decompress(std::string_view stored, std::uint64_t size);

 private:
  std::shared_ptr<void> context_;
  std::unique_ptr<char[]> buffer_;
  std::size_t buffer_bytes_ = 0;
};

}  // namespace sametick::harness
