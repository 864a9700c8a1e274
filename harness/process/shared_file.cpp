#include "process/shared_file.hpp"

#include "base/error.hpp"

#ifdef __linux__

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace sametick::harness {
namespace {

[[noreturn]] void refuse_shared_file() {
  throw IoError(std::string("a save cannot be held: ") + std::strerror(errno));
}

}  // namespace

MappedBytes::~MappedBytes() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

SharedFile::SharedFile() : descriptor_(memfd_create("sametick-save", MFD_CLOEXEC)) {
  if (descriptor_ < 0) refuse_shared_file();
}

SharedFile::~SharedFile() { close(descriptor_); }

// Forks share the file's offset, so that is its length.
void SharedFile::rewind() const { lseek(descriptor_, 0, SEEK_SET); }

void SharedFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) refuse_shared_file();
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

MappedBytes SharedFile::contents() const {
  const auto size = static_cast<std::size_t>(lseek(descriptor_, 0, SEEK_CUR));
  if (size == 0) return MappedBytes("");
  const void* bytes = mmap(nullptr, size, PROT_READ, MAP_SHARED | MAP_POPULATE, descriptor_, 0);
  if (bytes == MAP_FAILED) refuse_shared_file();
  return MappedBytes({static_cast<const char*>(bytes), size});
}

}  // namespace sametick::harness

#else

namespace sametick::harness {

SharedFile::SharedFile() { throw IoError("this system has no forks"); }
SharedFile::~SharedFile() = default;
void SharedFile::rewind() const {}
void SharedFile::write(std::string_view) {}
MappedBytes SharedFile::contents() const { return MappedBytes(""); }
MappedBytes::~MappedBytes() = default;

}  // namespace sametick::harness

#endif
