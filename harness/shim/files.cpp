// Files that must not show what they really hold: /dev/urandom, and /proc under the process id that was
// shown.
#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "shim/entropy.hpp"
#include "shim/state.hpp"

namespace sametick::harness::shim {
namespace {

constexpr int kDescriptorsMax = 1024;
constexpr const char* kDeviceRead = "a read of /dev/urandom";

// The inode that each descriptor had when it was opened as a random device; it may have been closed since.
constinit std::atomic<ino_t> random_inodes[kDescriptorsMax];

bool names_random_device(const char* path) {
  return path != nullptr && is_acting() &&
         (std::strcmp(path, "/dev/urandom") == 0 || std::strcmp(path, "/dev/random") == 0);
}

ino_t identity_of(int file) {
  struct stat status{};
  return fstat(file, &status) == 0 ? scramble(status.st_ino, status.st_dev) : 0;
}

int mark_as_random(int file) {
  if (file >= 0 && file < kDescriptorsMax) random_inodes[file] = identity_of(file);
  return file;
}

bool is_random(int file) {
  if (file < 0 || file >= kDescriptorsMax || random_inodes[file] == 0 || !is_acting()) return false;
  if (random_inodes[file] != identity_of(file)) random_inodes[file] = 0;
  return random_inodes[file] != 0;
}

// getc and the like read through no hook. So a stream is opened on a file that holds numbers drawn
// beforehand.
FILE* open_random_stream() {
  constexpr std::size_t kStockBytes = 64 << 10;
  const int file = memfd_create("urandom", MFD_CLOEXEC);
  if (file < 0) return nullptr;
  void* stock = nullptr;
  {
    const Unhooked unhooked;
    stock = ftruncate(file, kStockBytes) == 0 ? mmap(nullptr, kStockBytes, PROT_WRITE, MAP_SHARED, file, 0)
                                              : MAP_FAILED;
  }
  if (stock == MAP_FAILED) {
    close(file);
    return nullptr;
  }
  draw_entropy(stock, kStockBytes, "fopen of /dev/urandom");
  munmap(stock, kStockBytes);
  return fdopen(mark_as_random(file), "r");
}

class RealPath {
 public:
  explicit RealPath(const char* path) : path_(path) {
    if (path == nullptr || std::strncmp(path, "/proc/", 6) != 0) return;
    char* rest = nullptr;
    const auto id = static_cast<pid_t>(std::strtol(path + 6, &rest, 10));
    if (real_process_id(id) == id || std::strlen(rest) > sizeof own_ / 2) return;
    std::strcat(std::strcpy(own_, "/proc/self"), rest);
    path_ = own_;
  }
  [[nodiscard]] const char* get() const { return path_; }

 private:
  const char* path_;
  char own_[128];
};

}  // namespace

SHIM_HOOK(int, openat, int folder, const char* path, int flags, mode_t mode) {
  const int file = SHIM_NEXT(openat)(folder, RealPath(path).get(), flags, mode);
  return names_random_device(path) ? mark_as_random(file) : file;
}
SHIM_HOOK(int, open, const char* path, int flags, mode_t mode) {
  return hook_openat(AT_FDCWD, path, flags, mode);
}
SHIM_HOOK(int, __open_2, const char* path, int flags) { return hook_openat(AT_FDCWD, path, flags, 0); }
SHIM_ALIAS(openat64, openat);
SHIM_ALIAS(open64, open);
SHIM_ALIAS(__open64_2, __open_2);

SHIM_HOOK(FILE*, fopen, const char* path, const char* mode) {
  FILE* stream = names_random_device(path) && mode[0] == 'r' ? open_random_stream() : nullptr;
  return stream != nullptr ? stream : SHIM_NEXT(fopen)(RealPath(path).get(), mode);
}
SHIM_ALIAS(fopen64, fopen);

// A game often finds its own folder through /proc/PID/exe.
SHIM_HOOK(ssize_t, readlink, const char* path, char* into, std::size_t size) {
  return SHIM_NEXT(readlink)(RealPath(path).get(), into, size);
}
SHIM_HOOK(ssize_t, __readlink_chk, const char* path, char* into, std::size_t size, std::size_t room) {
  return SHIM_NEXT(__readlink_chk)(RealPath(path).get(), into, size, room);
}
SHIM_HOOK(char*, realpath, const char* path, char* into) {
  return SHIM_NEXT(realpath)(RealPath(path).get(), into);
}
SHIM_HOOK(DIR*, opendir, const char* path) { return SHIM_NEXT(opendir)(RealPath(path).get()); }
SHIM_HOOK(int, stat, const char* path, struct stat* into) {
  return SHIM_NEXT(stat)(RealPath(path).get(), into);
}
SHIM_HOOK(int, lstat, const char* path, struct stat* into) {
  return SHIM_NEXT(lstat)(RealPath(path).get(), into);
}
SHIM_ALIAS(stat64, stat);
SHIM_ALIAS(lstat64, lstat);

SHIM_HOOK(ssize_t, read, int file, void* into, std::size_t size) {
  if (!is_random(file)) return SHIM_NEXT(read)(file, into, size);
  draw_entropy(into, size, kDeviceRead);
  return static_cast<ssize_t>(size);
}

SHIM_HOOK(ssize_t, __read_chk, int file, void* into, std::size_t size, std::size_t room) {
  return size <= room ? hook_read(file, into, size) : SHIM_NEXT(__read_chk)(file, into, size, room);
}

SHIM_HOOK(std::size_t, fread, void* into, std::size_t size, std::size_t count, FILE* stream) {
  if (!is_random(stream->_fileno)) return SHIM_NEXT(fread)(into, size, count, stream);
  draw_entropy(into, size * count, kDeviceRead);
  return count;
}

}  // namespace sametick::harness::shim
