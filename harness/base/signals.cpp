#include "base/signals.hpp"

#include <atomic>
#include <csignal>
#include <map>

#include "base/error.hpp"

namespace sametick::harness {
namespace {

std::atomic<bool> interrupted;
#ifndef _WIN32
// Unlike a second Ctrl-C, this never ends the process: the same Ctrl-C may also have reached us directly.
void note_relayed_interrupt(int /*signal*/) { interrupted = true; }
#endif

void note_interrupt(int signal) {
  interrupted = true;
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
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGPIPE}) {
    // Unlike std::signal, this ends a read that is waiting for the user.
    struct sigaction action{};
    action.sa_handler = signal == SIGPIPE   ? SIG_IGN
                        : signal == SIGUSR1 ? note_relayed_interrupt
                                            : note_interrupt;
    sigaction(signal, &action, &before_->actions[signal]);
  }
}

CaughtSignals::~CaughtSignals() {
  for (const auto& [signal, action] : before_->actions) sigaction(signal, &action, nullptr);
}
#endif

bool was_interrupted() { return interrupted; }

void throw_if_interrupted() {
  if (interrupted) throw Interrupted();
}

}  // namespace sametick::harness
