// For tests of how bad input is refused.
#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace sametick::harness::test {

// The message of the InputError that `action` throws.
template <class Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(not refused)";
}

// While it lives, this process has 1 GiB of address space. Sanitizers reserve far more, and get no cap.
class MemoryCap {
 public:
  MemoryCap() {
    getrlimit(RLIMIT_AS, &before_);
#ifndef SAMETICK_SANITIZED
    const rlimit capped{std::min<rlim_t>(before_.rlim_cur, 1 << 30), before_.rlim_max};
    SAMETICK_ASSERT(setrlimit(RLIMIT_AS, &capped) == 0);
#endif
  }
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;
  ~MemoryCap() { setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

inline std::string repeated(std::string_view part, std::size_t times) {
  std::string text(times == 0 ? "" : part);
  text.reserve(part.size() * times);
  while (text.size() < part.size() * times) text.append(text, 0, part.size() * times - text.size());
  return text;
}

}  // namespace sametick::harness::test
