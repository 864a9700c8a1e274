// The functions that take or give the name of a file. Each translates the process id in it (see
// process_id.hpp), and those that read tell `host` which of the user's files the simulation looks at.
#include <sys/socket.h>
#include <sys/un.h>

#include <cstddef>
#include <cstring>

#include "shim/hook.hpp"
#include "shim/process_id.hpp"
#include "shim/user.hpp"

namespace sametick::harness::shim {
namespace {

constexpr int kNoName = -1;
using Passing = long (*)(long, long, long, long, long, long);

struct Call {
  long words[6];

  [[nodiscard]] char* text(int place) const {
    return place == kNoName ? nullptr : reinterpret_cast<char*>(words[place]);
  }
  long make(Passing function) const {
    return function(words[0], words[1], words[2], words[3], words[4], words[5]);
  }
};

// `first` and `second` are the places of the arguments that are names.
[[gnu::noinline]] long call_with_names(Passing function, Call call, int first, int second = kNoName) {
  const RealName one(call.text(first));
  const RealName other(call.text(second));
  call.words[first] = reinterpret_cast<long>(one.get());
  if (second != kNoName) call.words[second] = reinterpret_cast<long>(other.get());
  return call.make(function);
}

// The first argument is a pattern, which the function fills in.
[[gnu::noinline]] long call_with_pattern(Passing function, Call call) {
  make_name_real(call.text(0));
  const long result = call.make(function);
  show_name(call.text(0));
  return result;
}

// The address of a local socket is a name too. One that begins with a zero is in no folder.
[[gnu::noinline]] long call_with_address(Passing function, Call call, int place) {
  const auto* given = reinterpret_cast<const sockaddr*>(call.words[place]);
  const auto size = static_cast<socklen_t>(call.words[place + 1]);
  if (given == nullptr || size <= sizeof(sa_family_t) || size > sizeof(sockaddr_un) ||
      given->sa_family != AF_UNIX)
    return call.make(function);
  struct {
    sockaddr_un address;
    char end;
  } real{};
  std::memcpy(&real.address, given, size);
  make_name_real(real.address.sun_path + (real.address.sun_path[0] == '\0' ? 1 : 0));
  call.words[place] = reinterpret_cast<long>(&real.address);
  return call.make(function);
}

// For the functions that return a name.
long shown(long name) {
  if (name != 0) show_name(reinterpret_cast<char*>(name));
  return name;
}

}  // namespace

#define SHIM_CALLS(name, how, ...) \
  SHIM_PASSING_HOOK(name) { return how(SHIM_NEXT(name), {a, b, c, d, e, f}, __VA_ARGS__); }
#define SHIM_NAMES(name, ...) SHIM_CALLS(name, call_with_names, __VA_ARGS__)
#define SHIM_READS(name, place)                           \
  SHIM_PASSING_HOOK(name) {                               \
    const Call call{a, b, c, d, e, f};                    \
    note_if_users_file(call.text(place));                 \
    return call_with_names(SHIM_NEXT(name), call, place); \
  }
#define SHIM_GIVES_NAME(name) \
  SHIM_PASSING_HOOK(name) { return shown(SHIM_NEXT(name)(a, b, c, d, e, f)); }
#define SHIM_RESOLVES(name) \
  SHIM_PASSING_HOOK(name) { return shown(call_with_names(SHIM_NEXT(name), {a, b, c, d, e, f}, 0)); }
#define SHIM_FILLS_IN(name) \
  SHIM_PASSING_HOOK(name) { return call_with_pattern(SHIM_NEXT(name), {a, b, c, d, e, f}); }

// clang-format off
SHIM_READS(stat, 0)       SHIM_READS(stat64, 0)       SHIM_READS(lstat, 0)       SHIM_READS(lstat64, 0)
SHIM_READS(__xstat, 1)    SHIM_READS(__xstat64, 1)    SHIM_READS(__lxstat, 1)    SHIM_READS(__lxstat64, 1)
SHIM_READS(fstatat, 1)    SHIM_READS(fstatat64, 1)    SHIM_READS(statx, 1)       SHIM_READS(opendir, 0)
SHIM_READS(access, 0)     SHIM_READS(faccessat, 1)    SHIM_READS(eaccess, 0)     SHIM_READS(euidaccess, 0)
SHIM_READS(chdir, 0)      SHIM_READS(scandirat, 1)    SHIM_READS(scandirat64, 1)

SHIM_NAMES(creat, 0)      SHIM_NAMES(creat64, 0)      SHIM_NAMES(truncate, 0)    SHIM_NAMES(truncate64, 0)
SHIM_NAMES(unlink, 0)     SHIM_NAMES(unlinkat, 1)     SHIM_NAMES(remove, 0)      SHIM_NAMES(rmdir, 0)
SHIM_NAMES(rename, 0, 1)  SHIM_NAMES(renameat, 1, 3)  SHIM_NAMES(renameat2, 1, 3)
SHIM_NAMES(link, 0, 1)    SHIM_NAMES(linkat, 1, 3)    SHIM_NAMES(symlink, 0, 1)  SHIM_NAMES(symlinkat, 0, 2)
SHIM_NAMES(mkdir, 0)      SHIM_NAMES(mkdirat, 1)      SHIM_NAMES(mkfifo, 0)      SHIM_NAMES(mkfifoat, 1)
SHIM_NAMES(mknod, 0)      SHIM_NAMES(mknodat, 1)      SHIM_NAMES(chmod, 0)       SHIM_NAMES(fchmodat, 1)
SHIM_NAMES(chown, 0)      SHIM_NAMES(lchown, 0)       SHIM_NAMES(fchownat, 1)    SHIM_NAMES(pathconf, 0)
SHIM_NAMES(utime, 0)      SHIM_NAMES(utimes, 0)       SHIM_NAMES(lutimes, 0)     SHIM_NAMES(utimensat, 1)
SHIM_NAMES(statfs, 0)     SHIM_NAMES(statfs64, 0)     SHIM_NAMES(statvfs, 0)     SHIM_NAMES(statvfs64, 0)
SHIM_NAMES(getxattr, 0)   SHIM_NAMES(setxattr, 0)     SHIM_NAMES(listxattr, 0)   SHIM_NAMES(ftok, 0)
SHIM_NAMES(readlink, 0)   SHIM_NAMES(readlinkat, 1)   SHIM_NAMES(__readlink_chk, 0) SHIM_NAMES(__readlinkat_chk, 1)
SHIM_NAMES(shm_open, 0)   SHIM_NAMES(shm_unlink, 0)   SHIM_NAMES(sem_open, 0)    SHIM_NAMES(sem_unlink, 0)
SHIM_NAMES(mq_open, 0)    SHIM_NAMES(mq_unlink, 0)    SHIM_NAMES(inotify_add_watch, 1)
SHIM_NAMES(system, 0)     SHIM_NAMES(popen, 0)        SHIM_NAMES(posix_spawn_file_actions_addopen, 2)

SHIM_RESOLVES(realpath)   SHIM_RESOLVES(__realpath_chk) SHIM_RESOLVES(canonicalize_file_name)
SHIM_GIVES_NAME(getcwd)   SHIM_GIVES_NAME(__getcwd_chk) SHIM_GIVES_NAME(get_current_dir_name)

SHIM_FILLS_IN(mkstemp)    SHIM_FILLS_IN(mkstemp64)    SHIM_FILLS_IN(mkostemp)    SHIM_FILLS_IN(mkostemp64)
SHIM_FILLS_IN(mkstemps)   SHIM_FILLS_IN(mkstemps64)   SHIM_FILLS_IN(mkostemps)   SHIM_FILLS_IN(mkostemps64)
SHIM_FILLS_IN(mkdtemp)

SHIM_CALLS(bind, call_with_address, 1)             SHIM_CALLS(connect, call_with_address, 1)
SHIM_CALLS(sendto, call_with_address, 4)
// clang-format on

}  // namespace sametick::harness::shim
