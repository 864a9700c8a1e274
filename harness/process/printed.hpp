#pragma once

#include <string>
#include <string_view>

namespace sametick::harness {

// What is worth keeping of a child's standard error, in bounded memory.
class Printed {
 public:
  explicit Printed(bool echoes) : echoes_(echoes) {}
  void add(std::string_view text);

  [[nodiscard]] std::string last_lines() const;
  // The beginning of the first text that looks like a sanitizer's report; or empty.
  [[nodiscard]] std::string sanitizer_report() const;

 private:
  bool echoes_;
  std::string tail_;
  std::string report_;
};

}  // namespace sametick::harness
