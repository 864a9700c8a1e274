// The standard streams of this process.
#pragma once

#include "base/bytes.hpp"

namespace sametick::harness {

// A file descriptor, unbuffered and binary. write_raw is safe in a signal handler.
class Stream final : public ByteSource, public ByteSink {
 public:
  explicit Stream(int descriptor) : descriptor_(descriptor) {}
  std::size_t read(char* into, std::size_t size) override;
  void write(std::string_view bytes) override;
  [[nodiscard]] bool write_raw(std::string_view bytes) const;
  [[nodiscard]] bool is_terminal() const;

 private:
  int descriptor_;
};

// Standard input and output move to private descriptors, and what is printed from now on goes to standard
// error.
[[nodiscard]] Stream take_standard_input();
[[nodiscard]] Stream take_standard_output();

}  // namespace sametick::harness
