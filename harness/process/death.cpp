#include "process/death.hpp"

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>

#ifdef _WIN32
#include "base/windows.hpp"
#else
#include <pthread.h>
#include <unistd.h>
#endif

namespace sametick::harness {
namespace {

constexpr int kAbortSignal = 6;  // Windows numbers it differently, and a parent may run on another system.

void (*death_handler)(int);
std::atomic<bool> is_silent_fork;
std::atomic<bool> is_dying;

// Of several threads that crash at once, the first reports, and the others give it time to.
void report_death(int signal) {
  if (is_silent_fork) return;
  if (!is_dying.exchange(true)) return death_handler(signal);
  if (signal != 0) std::this_thread::sleep_for(std::chrono::milliseconds(200));
}

void die_of(int signal) {
  report_death(signal == SIGABRT ? kAbortSignal : signal);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

#ifndef _WIN32
// After a call through a bad function pointer, there is no code at the place of the crash, and so no way to
// unwind from it. Undoing the call makes the caller's line the place.
void die_with_context(int signal, [[maybe_unused]] siginfo_t* info, [[maybe_unused]] void* context) {
#if defined(__linux__) && defined(__x86_64__)
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  if (signal == SIGSEGV && info->si_code > 0 &&
      reinterpret_cast<greg_t>(info->si_addr) == registers[REG_RIP]) {
    registers[REG_RIP] = *reinterpret_cast<const greg_t*>(registers[REG_RSP]) - 1;
    registers[REG_RSP] += sizeof(greg_t);
  }
#endif
  die_of(signal);
}
#endif

}  // namespace

void on_death(void (*last_words)(int signal)) {
  death_handler = last_words;
  std::atexit([] { report_death(0); });
#ifdef _WIN32
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);  // Nobody is there to close a dialog.
  for (const int signal : {SIGSEGV, SIGFPE, SIGILL, SIGABRT}) std::signal(signal, die_of);
#else
  pthread_atfork(nullptr, nullptr, [] { is_silent_fork = true; });
  // A stack of its own, so that a stack overflow can be reported too.
  static char stack[1 << 16];
  stack_t alternate{};
  alternate.ss_sp = stack;
  alternate.ss_size = sizeof stack;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;  // A sanitizer's or the engine's, which has more to say.
    sigaltstack(&alternate, nullptr);
    action.sa_sigaction = die_with_context;
    action.sa_flags = SA_ONSTACK | SA_SIGINFO;
    sigaction(signal, &action, nullptr);
  }
#endif
}

void report_death_of_this_fork() { is_silent_fork = false; }

std::string signal_name(int signal) {
  switch (signal) {
    case SIGSEGV:
      return "SIGSEGV, a bad memory access";
    case kAbortSignal:
      return "SIGABRT, an abort";
    case SIGFPE:
      return "SIGFPE, an arithmetic error";
    case SIGILL:
      return "SIGILL, an illegal instruction";
    case 9:
      return "SIGKILL, perhaps for want of memory";
    default:
      return fmt::format("signal {}", signal);
  }
}

void survive_broken_pipes() {
#ifndef _WIN32
  std::signal(SIGPIPE, SIG_IGN);
#endif
}

void end_own_group() {
#ifndef _WIN32
  if (getpgrp() == getpid()) kill(0, SIGKILL);
#endif
  std::_Exit(3);
}

}  // namespace sametick::harness
