#include "recorder/guard.hpp"

#include <cstdio>
#include <new>
#include <string>

#include "base/error.hpp"
#include "base/text.hpp"

namespace sametick::harness {
namespace {

// Not a string: it must take a message when memory has run out.
thread_local char last_error[2048];

int failed_with(int status, const char* message) {
  std::snprintf(last_error, sizeof last_error, "%s", message);
  return status;
}

}  // namespace

int status_of_exception() noexcept {
  try {
    throw;
  } catch (const IoError& error) {
    return failed_with(SAMETICK_IO_ERROR, error.what());
  } catch (const std::bad_alloc&) {
    return failed_with(SAMETICK_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return failed_with(SAMETICK_MISUSE, error.what());
  } catch (...) {
    return failed_with(SAMETICK_MISUSE, "a hook threw something that is not a std::exception");
  }
}

void refuse_null(const char* what) { throw Misuse(std::string(what) + " is NULL"); }

}  // namespace sametick::harness

const char* sametick_last_error(void) { return sametick::harness::last_error; }

const char* sametick_version(void) { return sametick::harness::version(); }
