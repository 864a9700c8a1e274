#include "base/signals.hpp"

#include <atomic>
#include <csignal>
#include <map>

#include "base/error.hpp"

#ifndef _WIN32
#include <unistd.h>
#endif

namespace sametick::harness {
namespace {

std::atomic<bool> interrupted;

// Unlike a second Ctrl-C, this never ends the process: the same Ctrl-C may also have reached us directly.
void note_relayed_interrupt(int /*signal*/) {
  interrupted = true;
#ifndef _WIN32
  // A signal ends only a wait that has begun. One that begins just afterwards is ended by the next alarm.
  alarm(1);
#endif
}

void note_interrupt(int signal) {
  note_relayed_interrupt(signal);
  std::signal(signal, SIG_DFL);
}

}  // namespace

#ifdef _WIN32
struct CaughtSignals::Before {
  std::map<int, void (*)(int)> handlers;
};

CaughtSignals::CaughtSignals() : before_(std::make_unique<Before>()) {
  interrupted = false;
  for (const int signal : {SIGINT, SIGTERM}) before_->handlers[signal] = std::signal(signal, note_interrupt);
}

CaughtSignals::~CaughtSignals() {
  for (const auto& [signal, handler] : before_->handlers) std::signal(signal, handler);
}
#else
struct CaughtSignals::Before {
  std::map<int, struct sigaction> actions;
};

CaughtSignals::CaughtSignals() : before_(std::make_unique<Before>()) {
  interrupted = false;
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGALRM, SIGPIPE}) {
    // Unlike std::signal, this ends a read that is waiting for the user.
    struct sigaction action{};
    const bool is_from_user = signal == SIGINT || signal == SIGTERM;
    action.sa_handler = signal == SIGPIPE ? SIG_IGN : is_from_user ? note_interrupt : note_relayed_interrupt;
    sigaction(signal, &action, &before_->actions[signal]);
  }
}

CaughtSignals::~CaughtSignals() {
  if (interrupted) alarm(0);
  for (const auto& [signal, action] : before_->actions) sigaction(signal, &action, nullptr);
}
#endif

bool was_interrupted() { return interrupted; }

void throw_if_interrupted() {
  if (interrupted) throw Interrupted();
}

}  // namespace sametick::harness
