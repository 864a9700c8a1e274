// Opening and reading files. /dev/urandom gives the simulation's entropy, however it is read.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "shim/entropy.hpp"
#include "shim/process_id.hpp"
#include "shim/state.hpp"
#include "shim/user.hpp"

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

int file_in(void* cookie) { return static_cast<int>(reinterpret_cast<std::intptr_t>(cookie)); }

// getc and the like bypass the read hook, so the stream gets a reader of its own. It has no buffer, which
// would carry numbers from one tick to the next.
FILE* open_random_stream(int file) {
  if (file < 0) return nullptr;
  const cookie_io_functions_t functions{
      .read = [](void* cookie, char* into, std::size_t size) { return read(file_in(cookie), into, size); },
      .seek = [](void*, off64_t* place, int) { return static_cast<int>(*place = 0); },
      .close = [](void* cookie) { return close(file_in(cookie)); }};
  FILE* stream = fopencookie(reinterpret_cast<void*>(std::intptr_t{file}), "r", functions);
  if (stream == nullptr) return nullptr;
  stream->_fileno = file;  // std::ifstream reads from the descriptor.
  std::setvbuf(stream, nullptr, _IONBF, 0);
  return stream;
}

bool only_reads(const char* mode) { return mode[0] == 'r' && std::strchr(mode, '+') == nullptr; }

}  // namespace

SHIM_HOOK(int, openat, int folder, const char* path, int flags, mode_t mode) {
  if ((flags & O_ACCMODE) != O_WRONLY && (flags & O_TRUNC) == 0) note_if_users_file(path);
  const int file = SHIM_NEXT(openat)(folder, RealName(path).get(), flags, mode);
  return names_random_device(path) ? mark_as_random(file) : file;
}
SHIM_HOOK(int, open, const char* path, int flags, mode_t mode) {
  return hook_openat(AT_FDCWD, path, flags, mode);
}
SHIM_HOOK(int, __open_2, const char* path, int flags) { return hook_openat(AT_FDCWD, path, flags, 0); }
SHIM_HOOK(int, __openat_2, int folder, const char* path, int flags) {
  return hook_openat(folder, path, flags, 0);
}
SHIM_ALIAS(openat64, openat);
SHIM_ALIAS(open64, open);
SHIM_ALIAS(__open64_2, __open_2);
SHIM_ALIAS(__openat64_2, __openat_2);

SHIM_HOOK(FILE*, fopen, const char* path, const char* mode) {
  if (names_random_device(path) && only_reads(mode))
    return open_random_stream(hook_open(path, O_RDONLY | O_CLOEXEC, 0));
  if (mode[0] == 'r') note_if_users_file(path);
  return SHIM_NEXT(fopen)(RealName(path).get(), mode);
}
SHIM_ALIAS(fopen64, fopen);

SHIM_HOOK(FILE*, fdopen, int file, const char* mode) {
  return is_random(file) && only_reads(mode) ? open_random_stream(file) : SHIM_NEXT(fdopen)(file, mode);
}

SHIM_HOOK(FILE*, freopen, const char* path, const char* mode, FILE* stream) {
  if (mode[0] == 'r') note_if_users_file(path);
  return SHIM_NEXT(freopen)(RealName(path).get(), mode, stream);
}
SHIM_ALIAS(freopen64, freopen);

SHIM_HOOK(ssize_t, read, int file, void* into, std::size_t size) {
  if (!is_random(file)) return SHIM_NEXT(read)(file, into, size);
  draw_entropy(into, size, kDeviceRead);
  return static_cast<ssize_t>(size);
}

SHIM_HOOK(ssize_t, __read_chk, int file, void* into, std::size_t size, std::size_t room) {
  return size <= room ? hook_read(file, into, size) : SHIM_NEXT(__read_chk)(file, into, size, room);
}

SHIM_HOOK(ssize_t, pread, int file, void* into, std::size_t size, off_t place) {
  return is_random(file) ? hook_read(file, into, size) : SHIM_NEXT(pread)(file, into, size, place);
}
SHIM_HOOK(ssize_t, __pread_chk, int file, void* into, std::size_t size, off_t place, std::size_t room) {
  return size <= room ? hook_pread(file, into, size, place)
                      : SHIM_NEXT(__pread_chk)(file, into, size, place, room);
}
SHIM_ALIAS(pread64, pread);
SHIM_ALIAS(__pread64_chk, __pread_chk);

// The stream's own reader would draw one byte at a time.
SHIM_HOOK(std::size_t, fread, void* into, std::size_t size, std::size_t count, FILE* stream) {
  if (!is_random(stream->_fileno)) return SHIM_NEXT(fread)(into, size, count, stream);
  draw_entropy(into, size * count, kDeviceRead);
  return count;
}

SHIM_HOOK(std::size_t, __fread_chk, void* into, std::size_t room, std::size_t size, std::size_t count,
          FILE* stream) {
  const bool fits = size != 0 && count <= room / size;
  return fits ? hook_fread(into, size, count, stream)
              : SHIM_NEXT(__fread_chk)(into, room, size, count, stream);
}

}  // namespace sametick::harness::shim
