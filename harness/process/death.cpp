#include "process/death.hpp"

#include <fmt/format.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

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

void report_death(int signal) {
  if (!is_silent_fork) death_handler(signal);
}

void die_of(int signal) {
  report_death(signal == SIGABRT ? kAbortSignal : signal);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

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
    action.sa_handler = die_of;
    action.sa_flags = SA_ONSTACK;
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
