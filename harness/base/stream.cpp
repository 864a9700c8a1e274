#include "base/stream.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/error.hpp"
#include "base/signals.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace sametick::harness {
namespace {

constexpr std::size_t kTransferBytesMax = 1 << 30;

int private_copy(int descriptor) {
#ifdef _WIN32
  const int copy = _dup(descriptor);
  _setmode(copy, _O_BINARY);
  return copy;
#else
  return fcntl(descriptor, F_DUPFD_CLOEXEC, 3);
#endif
}

}  // namespace

std::size_t Stream::read(char* into, std::size_t size) {
  std::size_t filled = 0;
  while (filled < size) {
    const auto wanted = static_cast<unsigned>(std::min(size - filled, kTransferBytesMax));
    const auto count = ::read(descriptor_, into + filled, wanted);
    if (count < 0 && errno == EINTR && !was_interrupted()) continue;
    if (count <= 0) break;
    filled += static_cast<std::size_t>(count);
  }
  return filled;
}

bool Stream::write_raw(std::string_view bytes) const {
  while (!bytes.empty()) {
    const auto count =
        ::write(descriptor_, bytes.data(), static_cast<unsigned>(std::min(bytes.size(), kTransferBytesMax)));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

void Stream::write(std::string_view bytes) {
  if (write_raw(bytes)) return;
  if (errno == EPIPE) throw OutputClosed();
  throw IoError("the output", "cannot write: " + std::generic_category().message(errno));
}

bool Stream::is_terminal() const { return isatty(descriptor_) != 0; }

Stream take_standard_input() {
  const Stream stream(private_copy(0));
#ifdef _WIN32
  const int nothing = open("NUL", O_RDONLY);
#else
  const int nothing = open("/dev/null", O_RDONLY);
#endif
  dup2(nothing, 0);
  close(nothing);
  return stream;
}

Stream take_standard_output() {
  const Stream stream(private_copy(1));
  dup2(2, 1);
  return stream;
}

}  // namespace sametick::harness
