// Each line that a finding must name ends with `// Blamed`.
#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <semaphore.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <future>
#include <random>
#include <semaphore>
#include <shared_mutex>
#include <thread>

#include "game.hpp"

using games::from_afar;
using std::chrono::steady_clock;
using std::chrono::system_clock;
using namespace std::chrono_literals;

namespace {

[[gnu::noinline]] double now_ms() {
  timeval now{};
  gettimeofday(&now, nullptr);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_usec) / 1e3;
}

struct Stopwatch {
  steady_clock::time_point start = steady_clock::now();
};

// Returns whether the job ended in time.
bool spin_until_done(steady_clock::duration timeout) {
  std::atomic<bool> is_done = false;
  std::thread job([&] {
    usleep(1000);
    is_done = true;
  });
  const auto deadline = steady_clock::now() + timeout;
  while (!is_done && steady_clock::now() < deadline) {
  }
  const bool was_in_time = is_done;
  job.join();
  return was_in_time;
}

// Like a runtime's timer thread, this reads the clock and sleeps, as often as chance has it. mkstemp is a
// source of chance that the shim leaves alone.
struct Runtime {
  std::atomic<bool> is_over = false;
  std::atomic<int> rounds = 0;
  std::thread thread{[this] {
    while (!is_over) {
      char name[] = "chance-XXXXXX";
      close(mkstemp(name));
      unlink(name);
      for (int reading = 0; reading < name[7]; ++reading) from_afar(steady_clock::now());
      usleep(static_cast<unsigned>(name[8]));
      ++rounds;
    }
  }};
  ~Runtime() {
    is_over = true;
    thread.join();
  }
  void await_a_round() const {
    for (const int seen = rounds; rounds == seen;) std::this_thread::yield();
  }
};

const std::time_t kLaunched = std::time(nullptr);  // Blamed
const unsigned kSalt = std::random_device()();     // Blamed

}  // namespace

GAME("clock-time", "time at") {
  std::srand(static_cast<unsigned>(std::time(nullptr)));  // Blamed
  return std::rand();
}

GAME("clock-december-snow", "time at") {
  const std::time_t now = std::time(nullptr);  // Blamed
  return std::gmtime(&now)->tm_mon == 11;
}

GAME("clock-cpu-budget", "clock at") {
  int nodes = 0;
  for (const std::clock_t start = std::clock(); nodes < 50; ++nodes) {  // Blamed
    if (std::clock() - start > CLOCKS_PER_SEC / 200) break;             // Blamed
  }
  return nodes;
}

GAME("clock-cooldown", "clock_gettime at") {
  return steady_clock::now() - match.kept<Stopwatch>().start > 5s;  // Blamed
}

GAME("clock-idle-for-minutes", "59 s passed") {
  return steady_clock::now() - match.kept<Stopwatch>().start > 5min;  // Blamed
}

GAME("clock-helper-shared-with-a-profiler", "called from") {
  from_afar(now_ms());
  const double phase = now_ms();  // Blamed
  from_afar(now_ms());
  return static_cast<double>(static_cast<std::int64_t>(phase) % 7);
}

GAME("clock-beside-a-frame-limiter", "timespec_get at") {
  timespec now{};
  std::timespec_get(&now, TIME_UTC);  // Blamed
  if (match.tick == 1) {
    for (const auto until = system_clock::now() + 100us; system_clock::now() < until;)
      std::this_thread::yield();
    std::this_thread::sleep_until(steady_clock::now() + 100us);
  }
  return match.tick == 1 ? static_cast<double>(now.tv_sec % 1000) : 0;
}

GAME("clock-on-a-thread", "clock_gettime at") {
  return std::async(
             std::launch::async,
             [] {
               return static_cast<double>(system_clock::now().time_since_epoch().count() % 1000);  // Blamed
             })
      .get();
}

GAME("clock-getrusage", "getrusage at") {
  rusage spent{};
  getrusage(RUSAGE_SELF, &spent);  // Blamed
  return static_cast<double>(spent.ru_utime.tv_usec);
}

GAME("clock-times", "times at") {
  tms spent{};
  return static_cast<double>(times(&spent));  // Blamed
}

GAME("clock-syscall", "clock_gettime at") {
  timespec now{};
  syscall(SYS_clock_gettime, CLOCK_BOOTTIME, &now);  // Blamed
  return static_cast<double>(now.tv_nsec);
}

GAME("clock-benchmark-once", "clock_gettime at") {
  if (match.tick > 1) return 0;
  const auto start = steady_clock::now();     // Blamed
  return steady_clock::now() - start < 50ms;  // Blamed
}

GAME("clock-uptime", "sysinfo at") {
  struct sysinfo about{};
  sysinfo(&about);  // Blamed
  return static_cast<double>(about.uptime);
}

GAME("clock-found-by-name", "time at") {
  const auto now =
      reinterpret_cast<std::time_t (*)(std::time_t*)>(dlsym(dlopen("libc.so.6", RTLD_NOW), "time"));
  return static_cast<double>(now(nullptr) % 1000);  // Blamed
}

#if defined(__x86_64__) && __GLIBC_PREREQ(2, 34)
GAME("clock-found-by-version", "time at") {
  const auto now =
      reinterpret_cast<std::time_t (*)(std::time_t*)>(dlvsym(RTLD_DEFAULT, "time", "GLIBC_2.2.5"));
  return static_cast<double>(now(nullptr) % 1000);  // Blamed
}
#endif

GAME("clock-budget-beside-a-spin-wait", "clock at") {
  spin_until_done(20s);
  int nodes = 0;
  for (const std::clock_t start = std::clock(); nodes < 50; ++nodes) {  // Blamed
    if (std::clock() - start > CLOCKS_PER_SEC / 200) break;             // Blamed
  }
  return nodes;
}

GAME("clock-beside-a-runtimes-threads", "clock_gettime at") {
  match.kept<Runtime>().await_a_round();
  return static_cast<double>(system_clock::now().time_since_epoch() / 1us % 1'000'000);  // Blamed
}

GAME("clock-budget-beside-a-runtimes-threads", "clock_gettime at") {
  match.kept<Runtime>().await_a_round();
  int nodes = 0;
  const auto start = steady_clock::now();               // Blamed
  while (steady_clock::now() - start < 200us) ++nodes;  // Blamed
  return nodes;
}

GAME("clock-before-main", "time at") { return static_cast<double>(kLaunched % 100); }

GAME("entropy-one-coin", "random_device at") {
  return match.tick == 3 && std::random_device()() % 2 == 0;  // Blamed
}

GAME("entropy-beside-a-session-id", "getrandom at") {
  from_afar(std::random_device()());
  std::uint8_t side = 0;
  return getrandom(&side, 1, 0) == 1 ? side % 6 : -1;  // Blamed
}

GAME("entropy-getentropy", "getentropy at") {
  std::uint32_t seed = 0;
  return getentropy(&seed, sizeof seed) == 0 ? seed : 0;  // Blamed
}

GAME("entropy-read", "/dev/urandom at") {
  const int file = open("/dev/urandom", O_RDONLY);
  std::uint16_t seed = 0;
  const bool has_read = read(file, &seed, sizeof seed) > 0;  // Blamed
  close(file);
  return has_read ? seed : -1;
}

GAME("entropy-getc", "/dev/urandom at") {
  std::FILE* file = std::fopen("/dev/random", "rb");
  const int seed = std::getc(file);  // Blamed
  std::fclose(file);
  return seed;
}

GAME("entropy-fdopen", "/dev/urandom at") {
  std::FILE* file = fdopen(open("/dev/urandom", O_RDONLY), "rb");
  const int seed = std::getc(file);  // Blamed
  std::fclose(file);
  return seed;
}

GAME("entropy-stream", "/dev/urandom at") {
  std::ifstream file("/dev/urandom", std::ios::binary);
  return file.get();  // Blamed
}

GAME("entropy-process-id", "getpid at") {
  return getpid() % 1000;  // Blamed
}

GAME("entropy-on-threads", "random_device at") {
  const auto scatter = [] { return std::mt19937(std::random_device()())() % 100; };  // Blamed
  auto left = std::async(std::launch::async, scatter);
  auto right = std::async(std::launch::async, scatter);
  return static_cast<double>(left.get() * 100 + right.get());
}

GAME("entropy-before-main", "random_device at") { return kSalt % 100; }

// Each wait must end, with the clock past its deadline.
GAME("clean-timeouts", "") {
  if (match.tick > 1) return match.tick;
  const auto start = steady_clock::now();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable().wait_for(lock, 200us, [] { return false; });
  std::condition_variable().wait_until(lock, system_clock::now() + 200us, [] { return false; });
  std::promise<int> never;
  from_afar(never.get_future().wait_for(200us));
  from_afar(std::binary_semaphore(0).try_acquire_for(200us));
  std::shared_timed_mutex shared;
  const std::unique_lock writer(shared);
  std::thread([&] { from_afar(shared.try_lock_shared_for(200us)); }).join();
  usleep(200);
  poll(nullptr, 0, 1);
  if (steady_clock::now() - start < 2200us) std::abort();
  return match.tick;
}

// A wait that is answered must not time out, however far the pinned date is from the real one.
GAME("clean-answered-waits", "") {
  if (match.tick > 1) return match.tick;
  sem_t loaded;
  sem_init(&loaded, 0, 0);
  auto loader = std::async(std::launch::async, [&] {
    std::this_thread::sleep_for(500us);
    sem_post(&loaded);
    std::this_thread::sleep_for(500us);
  });
  const timespec deadline{std::time(nullptr) + 100, 0};
  return sem_timedwait(&loaded, &deadline) == 0 && loader.wait_for(100s) == std::future_status::ready;
}

GAME("clean-spin-wait", "") { return spin_until_done(20s) ? match.tick : -1; }

GAME("clean-gives-up-after-a-stall", "") {
  const auto start = steady_clock::now();
  for (int poll = 0; poll < 100; ++poll) {
    if (steady_clock::now() - start > 50ms) std::abort();
  }
  return match.tick;
}

GAME("clean-background-thread", "") {
  struct Music {
    std::atomic<bool> is_over = false;
    std::thread thread{[this] {
      while (!is_over) {
        from_afar(std::vector<float>(std::random_device()() % 100 + 1).data());
        std::this_thread::sleep_until(steady_clock::now() + 100us);
      }
    }};
    ~Music() {
      is_over = true;
      thread.join();
    }
  };
  match.kept<Music>();
  return match.roll(100);
}

// The shim does not know this wait, so only real time can end the loop.
GAME("unknown-wait", "") {
  sigset_t none;
  sigemptyset(&none);
  const timespec nap{0, 100'000'000};
  const auto until = steady_clock::now() + 200ms;
  while (match.tick == 1 && steady_clock::now() < until) sigtimedwait(&none, nullptr, &nap);
  return match.tick;
}
