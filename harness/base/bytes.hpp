#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

namespace sametick::harness {

class ByteSource {
 public:
  virtual ~ByteSource() = default;
  // Fills `size` bytes, or fewer only at the end.
  virtual std::size_t read(char* into, std::size_t size) = 0;
};

class ByteSink {
 public:
  virtual ~ByteSink() = default;
  virtual void write(std::string_view bytes) = 0;
};

class StringSource final : public ByteSource {
 public:
  explicit StringSource(std::string bytes) : bytes_(std::move(bytes)) {}
  std::size_t read(char* into, std::size_t size) override {
    size = std::min(size, bytes_.size() - offset_);
    std::memcpy(into, bytes_.data() + offset_, size);
    offset_ += size;
    return size;
  }

 private:
  std::string bytes_;
  std::size_t offset_ = 0;
};

class StringSink final : public ByteSink {
 public:
  void write(std::string_view more) override { bytes += more; }
  std::string bytes;
};

}  // namespace sametick::harness
