#pragma once

#include "base/bytes.hpp"

namespace sametick::harness {

// Whatever is read from it is also written to `copy`.
class CopyingSource final : public ByteSource {
 public:
  CopyingSource(ByteSource& source, ByteSink& copy) : source_(source), copy_(copy) {}
  std::size_t read(char* into, std::size_t size) override {
    size = source_.read(into, size);
    copy_.write({into, size});
    return size;
  }

 private:
  ByteSource& source_;
  ByteSink& copy_;
};

}  // namespace sametick::harness
