// Honest games that use their process id, files and allocator in ordinary ways. This file is built with
// _FORTIFY_SOURCE=3, so it reaches the C library through the checked variants of its functions.
#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <vector>

#include "game.hpp"

using games::from_afar;
namespace fs = std::filesystem;

namespace {

void require(bool has_worked, const char* what) {
  if (has_worked) return;
  std::perror(what);
  std::abort();
}
#define REQUIRE(condition) require(condition, #condition)

std::string with_id(const char* format) {
  char name[100];
  std::snprintf(name, sizeof name, format, getpid());
  return name;
}

void use_scratch_blocks(int count) {
  for (int block = 0; block < count; ++block) {
    auto* bytes = from_afar(static_cast<char*>(std::malloc(1 << 20)));
    *bytes = 1;
    std::free(from_afar(bytes));
  }
}

}  // namespace

GAME("clean-own-process", "") {
  if (match.tick > 1) return match.tick;
  const pid_t id = getpid();
  REQUIRE(gettid() == id && syscall(SYS_gettid) == id);
  REQUIRE(kill(id, 0) == 0 && tgkill(id, gettid(), 0) == 0 && sigqueue(id, 0, {}) == 0);
  REQUIRE(setpriority(PRIO_PROCESS, id, getpriority(PRIO_PROCESS, 0)) == 0);
  REQUIRE(syscall(SYS_getpriority, PRIO_PROCESS, id) > 0);
  REQUIRE(getpgid(id) > 0 && getsid(id) >= 0 && sched_getscheduler(id) >= 0);
  rlimit limit{};
  clockid_t clock = 0;
  REQUIRE(prlimit(id, RLIMIT_NOFILE, nullptr, &limit) == 0 && clock_getcpuclockid(id, &clock) == 0);

  char program[PATH_MAX];
  const std::string link = with_id("/proc/%d/exe");
  REQUIRE(realpath(link.c_str(), program) != nullptr && access(link.c_str(), X_OK) == 0);
  REQUIRE(readlinkat(AT_FDCWD, link.c_str(), program, from_afar(sizeof program)) > 0);
  REQUIRE(close(openat(AT_FDCWD, link.c_str(), from_afar(O_RDONLY))) == 0);
  REQUIRE(std::ifstream(with_id("/proc/self/task/%d/status")).good());
  REQUIRE(std::system(with_id("test -z \"$SAMETICK_SHIM\" -a -d /proc/%d").c_str()) == 0);

  const pid_t child = fork();
  if (child == 0) _exit(getppid() == id && kill(id, 0) == 0 ? 0 : 1);
  int status = 1;
  REQUIRE(waitpid(child, &status, 0) == child && status == 0);
  return match.tick;
}

GAME("clean-scratch-files", "") {
  if (match.tick > 1) return match.tick;
  const fs::path folder = with_id("scratch-%x");
  const std::string name = with_id("state.%d");
  REQUIRE(fs::create_directory(folder));
  std::ofstream(folder / "new") << 42;
  fs::rename(folder / "new", folder / name);
  REQUIRE(fs::directory_iterator(folder)->path().filename() == name);
  REQUIRE(fs::canonical(folder / name).filename() == name);
  REQUIRE(std::system(("cp " + (folder / name).string() + " " + (folder / "copy").string()).c_str()) == 0);
  const std::string path = folder / name;
  const pid_t child = fork();
  if (child == 0) _exit(execlp("test", "test", "-s", path.c_str(), nullptr));
  int status = 1;
  REQUIRE(waitpid(child, &status, 0) == child && status == 0);
  REQUIRE(syscall(SYS_faccessat, AT_FDCWD, path.c_str(), F_OK) == 0);
  std::string pattern = folder / "more-XXXXXX";
  REQUIRE(close(mkstemp(pattern.data())) == 0 && pattern.starts_with(folder.string()));
  int value = 0;
  std::ifstream(folder / "copy") >> value;

  sockaddr_un address{.sun_family = AF_UNIX};
  (folder / "socket").string().copy(address.sun_path, sizeof address.sun_path - 1);
  const int listener = socket(AF_UNIX, SOCK_STREAM, 0);
  REQUIRE(bind(listener, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 && close(listener) == 0);
  REQUIRE(fs::remove_all(folder) == 5);
  return value;
}

GAME("exclusive-file", "") {
  static const int kLock = open(with_id("lock-%d").c_str(), O_WRONLY | O_CREAT | O_EXCL, 0600);
  REQUIRE(kLock >= 0);
  return match.tick;
}

GAME("clean-endless-noise", "") {
  if (match.tick > 1) return match.tick;
  std::FILE* file = std::fopen("/dev/urandom", "rb");
  char noise[4096];
  for (int piece = 0; piece < 20; ++piece) {
    REQUIRE(std::fread(noise, 1, from_afar(sizeof noise), file) == sizeof noise);
  }
  REQUIRE(fread_unlocked(noise, 1, from_afar(100), file) == 100 && std::getc(file) != EOF);
  std::fclose(file);
  return match.tick;
}

GAME("clean-checked-poll", "") {
  pollfd none[1] = {{.fd = -1}};
  const auto start = std::chrono::steady_clock::now();
  REQUIRE(poll(none, from_afar(1), 1) == 0);
  REQUIRE(std::chrono::steady_clock::now() - start >= std::chrono::milliseconds(1));
  return match.tick;
}

GAME("clean-every-way-to-allocate", "") {
  std::free(from_afar(reallocarray(std::malloc(10), 10, 10)));
  std::free(from_afar(std::realloc(strdup("name"), 5000)));
  std::free(from_afar(realpath(".", nullptr)));
  std::free(from_afar(valloc(10)));
  void* aligned = std::aligned_alloc(256, 256);
  REQUIRE(malloc_usable_size(aligned) >= 256);
  std::free(aligned);
  // An allocator's own function takes a block from malloc.
  for (const char* name : {"mi_free", "dallocx"}) {
    if (void* release = dlsym(RTLD_DEFAULT, name))
      reinterpret_cast<void (*)(void*, int)>(release)(std::malloc(40), 0);
  }
  return from_afar(std::vector<int>(100, match.tick).data())[0];
}

GAME("memory-malloc-fresh", "heap memory that it never wrote") {
  return from_afar(static_cast<unsigned char*>(std::malloc(3000)))[2990];
}

GAME("scratch-blocks", "") {
  use_scratch_blocks(20'000);
  auto* zeros = from_afar(static_cast<char*>(std::calloc(1, 1 << 20)));
  REQUIRE(zeros[0] == 0 && zeros[1 << 19] == 0);
  std::free(zeros);
  return match.tick;
}

GAME("scratch-blocks-and-a-stale-read", "") {
  use_scratch_blocks(1000);
  return from_afar(static_cast<char*>(std::malloc(1 << 20)))[1 << 19];
}
