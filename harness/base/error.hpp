#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace sametick::harness {

// Bad usage or input: exit code 2. The message names the place, then the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(const std::string& place, const std::string& cause) : runtime_error(place + ": " + cause) {}
};

// The operating system refused a file operation.
class IoError : public InputError {
 public:
  using InputError::InputError;
};

// An engine broke a rule of the C API.
class Misuse : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A run crashed, hung or could not start: exit code 3.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The user pressed Ctrl-C. Unwinding stops the children and removes unfinished files.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : runtime_error("interrupted") {}
};

// The reader of our output closed the pipe, as `head` does. No error message is printed for it.
class OutputClosed : public std::runtime_error {
 public:
  OutputClosed() : runtime_error("the output was closed") {}
};

[[noreturn]] void assertion_failed(const char* condition, const char* file, int line);

}  // namespace sametick::harness

// For bugs of ours, in every build. Bad input is an InputError instead.
#define SAMETICK_ASSERT(condition) \
  ((condition) ? void() : ::sametick::harness::assertion_failed(#condition, __FILE__, __LINE__))
