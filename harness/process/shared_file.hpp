#pragma once

#include <string_view>

#include "base/bytes.hpp"

namespace sametick::harness {

// Unmaps them as it ends.
class MappedBytes {
 public:
  explicit MappedBytes(std::string_view bytes) : bytes_(bytes) {}
  MappedBytes(const MappedBytes&) = delete;
  MappedBytes& operator=(const MappedBytes&) = delete;
  ~MappedBytes();
  [[nodiscard]] std::string_view view() const { return bytes_; }

 private:
  std::string_view bytes_;
};

// A file in memory, through which a fork hands bytes to the forks that come after it. Only on Linux. Throws
// an IoError if the system has no room.
class SharedFile final : public ByteSink {
 public:
  SharedFile();
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile() override;

  // The next write begins anew. The pages stay, so that they need not be found again.
  void rewind() const;
  void write(std::string_view bytes) override;
  // All that was written since the last rewind, by any fork.
  [[nodiscard]] MappedBytes contents() const;

 private:
  int descriptor_ = -1;
};

}  // namespace sametick::harness
