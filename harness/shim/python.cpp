// To the C stack, every line of a Python script looks the same. So in an unmodified Python, the shim asks the
// interpreter's crash handler for the script's own stack: that takes no lock, and allocates nothing.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "shim/state.hpp"

// These are null in any other program.
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void* python_thread() __asm__("PyGILState_GetThisThreadState");
[[gnu::weak, gnu::visibility("default")]] void dump_python_stack(int file,
                                                                 void* thread) __asm__("_Py_DumpTraceback");
}

namespace sametick::harness::shim {

bool has_python_stack(Source source) {
  // For every allocation, this would be far too slow.
  return process.report != nullptr && python_thread != nullptr && dump_python_stack != nullptr &&
         source != Source::kAllocation;
}

PythonStack::PythonStack() {
  const Unhooked unhooked;
  void* thread = python_thread();
  if (thread == nullptr) return;
  const int error = errno;
  const int file = memfd_create("stack", MFD_CLOEXEC);
  dump_python_stack(file, thread);
  text[std::max<ssize_t>(pread(file, text, sizeof text - 1, 0), 0)] = '\0';
  close(file);
  errno = error;
}

}  // namespace sametick::harness::shim
