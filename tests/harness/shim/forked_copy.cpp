// Plays the harness's part: sets a simulation up under the shim, forks, and prints what the copy and then the
// original see in their next tick.
#include <dlfcn.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>

#include "shim/control.hpp"

namespace shim = sametick::harness::shim;

namespace {

volatile std::sig_atomic_t signals = 0;

void play_a_tick(const shim::Control& control, const std::string& file) {
  control.begin_tick(1);
  control.enter();
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  unsigned drawn = 0;
  void* block = std::malloc(100);
  if (getrandom(&drawn, sizeof drawn, 0) < 0 || access(file.c_str(), F_OK) != 0) std::abort();
  kill(getpid(), SIGUSR1);
  std::printf("%d %ld %u %p %d\n", getpid(), now.tv_nsec, drawn, block, signals);
  std::free(block);
  control.leave();
  std::fflush(stdout);
}

}  // namespace

int main() {
  const auto& control = *static_cast<const shim::Control*>(dlsym(RTLD_DEFAULT, shim::kControlSymbol));
  std::signal(SIGUSR1, [](int) { signals = signals + 1; });
  control.attach(0, 0);
  control.enter();
  const std::string file = "set-up-" + std::to_string(getpid());
  std::fclose(std::fopen(file.c_str(), "w"));
  control.leave();

  const pid_t copy = fork();
  int status = 0;
  if (copy != 0) waitpid(copy, &status, 0);
  play_a_tick(control, file);
  return status != 0;
}
