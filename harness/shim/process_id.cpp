#include "shim/process_id.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "shim/entropy.hpp"
#include "shim/heap.hpp"
#include "shim/state.hpp"

namespace sametick::harness::shim {

SHIM_HOOK(pid_t, getpid) { return is_acting() ? shown_process_id() : SHIM_NEXT(getpid)(); }

namespace {

// A run is shown two ids at most: the pinned one, and the one that `entropy` varies it to.
constexpr std::size_t kShownIdsMax = 2;
// The ways to write an id in a name. In each, all ids that are shown have the same number of digits.
constexpr const char* kIdFormats[] = {"%07d", "%06x", "%06X"};

struct IdText {
  char shown[8];
  char own[8];
  std::atomic<bool> is_used;
};

constinit std::atomic<pid_t> shown_ids[kShownIdsMax];
std::atomic<pid_t> newest_id = 0;
constinit IdText id_texts[kShownIdsMax * std::size(kIdFormats)] = {};
std::atomic<std::size_t> id_text_count = 0;
// The real id of the run; 0 until an id is shown. It stays the same in a process that the simulation forks.
std::atomic<pid_t> run_id = 0;
// The id in the names of files. It stays the same in a copy of the run too, which needs the files of its
// set-up.
pid_t naming_id = 0;

[[gnu::noinline]] void remember_shown_id(pid_t id) {
  const Locked locked(notes_mutex);
  if (run_id == 0) {
    run_id = SHIM_NEXT(getpid)();
    naming_id = run_id;
  }
  for (std::atomic<pid_t>& known : shown_ids) {
    if (known == id) return;
    if (known != 0) continue;
    for (const char* format : kIdFormats) {
      IdText& text = id_texts[id_text_count];
      std::snprintf(text.shown, sizeof text.shown, format, id);
      std::snprintf(text.own, sizeof text.own, format, naming_id);
      ++id_text_count;
    }
    known = id;
    return;
  }
}

// Six hexadecimal digits may by chance lie inside a file's hash, so they count only if no more follow.
const char* find_id(const char* name, const char* id) {
  const std::size_t size = std::strlen(id);
  const char* found = std::strstr(name, id);
  while (found != nullptr && size == 6 && found[size] != '\0' &&
         std::strchr("0123456789abcdefABCDEF", found[size]) != nullptr)
    found = std::strstr(found + 1, id);
  return found;
}

// Returns whether a file was named after the id. In /proc only the real id will do, and slashes before it
// keep the length of the path.
bool replace_id(char* name, const char* from, const char* to) {
  const std::size_t size = std::strlen(from);
  bool names_file = false;
  for (const char* found = find_id(name, from); found != nullptr; found = find_id(found + size, from)) {
    char* place = name + (found - name);
    const auto follows = [&](const char* folder) {
      return place - name >= 6 && std::strncmp(place - 6, folder, 6) == 0;
    };
    if (follows("/proc/") || (follows("/task/") && std::strstr(name, "/proc/") != nullptr)) {
      pid_t rest = run_id;
      for (std::size_t at = size; at-- > 0; rest /= 10)
        place[at] = rest > 0 ? static_cast<char>('0' + rest % 10) : '/';
    } else {
      std::memcpy(place, to, size);
      names_file = true;
    }
  }
  return names_file;
}

}  // namespace

pid_t shown_process_id() {
  if (process.is_programs_fork) return SHIM_NEXT(getpid)();  // As fork gave it to the parent.
  const pid_t id = kFirstShownId + static_cast<pid_t>(draw_lasting_number("getpid") % kFirstShownId);
  if (shown_ids[0] != id && shown_ids[1] != id) remember_shown_id(id);
  newest_id = id;
  return id;
}

pid_t shown_thread_id(pid_t real) {
  return is_acting() && real == SHIM_NEXT(getpid)() ? shown_process_id() : real;
}

pid_t real_process_id(pid_t id) {
  const pid_t sign = id / kFirstShownId;
  return (sign == 1 || sign == -1) && run_id != 0 ? sign * run_id : id;
}

void note_fork(bool is_copy_of_run) {
  if (is_copy_of_run && run_id != 0) run_id = SHIM_NEXT(getpid)();
}

bool holds_shown_id(const char* name) {
  return name != nullptr && std::any_of(id_texts, id_texts + id_text_count, [name](const IdText& text) {
           return find_id(name, text.shown) != nullptr;
         });
}

void make_name_real(char* name) {
  for (IdText* text = id_texts; text != id_texts + id_text_count; ++text) {
    if (replace_id(name, text->shown, text->own)) text->is_used = true;
  }
}

RealName::RealName(const char* name) : name_(name) {
  if (holds_shown_id(name)) make_name_real(copy_ = copy_off_heap(name));
}

RealName::~RealName() {
  if (copy_ == nullptr) return;
  const int error = errno;
  __libc_free(copy_);
  errno = error;
}

RealNames::RealNames(char* const* names) : names_(names) {
  std::size_t count = 0;
  while (names != nullptr && names[count] != nullptr) ++count;
  if (std::none_of(names, names + count, holds_shown_id)) return;
  copies_ = static_cast<char**>(__libc_calloc(count + 1, sizeof(char*)));
  if (copies_ == nullptr) std::abort();
  for (std::size_t index = 0; index < count; ++index)
    make_name_real(copies_[index] = copy_off_heap(names[index]));
}

RealNames::~RealNames() {
  if (copies_ == nullptr) return;
  const int error = errno;
  for (char** copy = copies_; *copy != nullptr; ++copy) __libc_free(*copy);
  __libc_free(static_cast<void*>(copies_));
  errno = error;
}

void show_name(char* name) {
  for (const IdText* text = id_texts; text != id_texts + id_text_count; ++text) {
    if (text->is_used) replace_id(name, text->own, text->shown);
  }
}

SHIM_HOOK(pid_t, gettid) { return shown_thread_id(SHIM_NEXT(gettid)()); }

// So that a process that the simulation forks knows its parent by the id that the parent knows.
SHIM_HOOK(pid_t, getppid) {
  const pid_t real = SHIM_NEXT(getppid)();
  return real != 0 && real == run_id ? newest_id.load() : real;
}

// After the name come the places of the arguments that hold a process id.
#define SHIM_TAKES_ID(name, ...)                                                                            \
  SHIM_PASSING_HOOK(name) {                                                                                 \
    long words[] = {a, b, c, d, e, f};                                                                      \
    for (const int place : {__VA_ARGS__}) words[place] = real_process_id(static_cast<pid_t>(words[place])); \
    return SHIM_NEXT(name)(words[0], words[1], words[2], words[3], words[4], words[5]);                     \
  }

// clang-format off
SHIM_TAKES_ID(kill, 0)               SHIM_TAKES_ID(killpg, 0)             SHIM_TAKES_ID(sigqueue, 0)
SHIM_TAKES_ID(tgkill, 0, 1)          SHIM_TAKES_ID(getpriority, 1)        SHIM_TAKES_ID(setpriority, 1)
SHIM_TAKES_ID(getpgid, 0)            SHIM_TAKES_ID(setpgid, 0, 1)         SHIM_TAKES_ID(getsid, 0)
SHIM_TAKES_ID(sched_getparam, 0)     SHIM_TAKES_ID(sched_setparam, 0)     SHIM_TAKES_ID(sched_rr_get_interval, 0)
SHIM_TAKES_ID(sched_getscheduler, 0) SHIM_TAKES_ID(sched_setscheduler, 0) SHIM_TAKES_ID(tcsetpgrp, 1)
SHIM_TAKES_ID(sched_getattr, 0)      SHIM_TAKES_ID(sched_setattr, 0)      SHIM_TAKES_ID(clock_getcpuclockid, 0)
SHIM_TAKES_ID(prlimit, 0)            SHIM_TAKES_ID(prlimit64, 0)          SHIM_TAKES_ID(pidfd_open, 0)
SHIM_TAKES_ID(process_vm_readv, 0)   SHIM_TAKES_ID(process_vm_writev, 0)  SHIM_TAKES_ID(ptrace, 1)
    // clang-format on

    SHIM_PASSING_HOOK(fcntl) {
  const int command = static_cast<int>(b);
  f_owner_ex owner{};
  if (command == F_SETOWN) c = real_process_id(static_cast<pid_t>(c));
  if (command == F_SETOWN_EX && c != 0) {
    owner = *reinterpret_cast<const f_owner_ex*>(c);
    owner.pid = real_process_id(owner.pid);
    c = reinterpret_cast<long>(&owner);
  }
  const long result = SHIM_NEXT(fcntl)(a, b, c, d, e, f);
  return command == F_GETOWN && run_id != 0 && static_cast<pid_t>(result) == run_id ? newest_id.load()
                                                                                    : result;
}
SHIM_ALIAS(fcntl64, fcntl);

SHIM_PASSING_HOOK(prctl) {
  if (static_cast<int>(a) == PR_SET_PTRACER) b = real_process_id(static_cast<pid_t>(b));
  return SHIM_NEXT(prctl)(a, b, c, d, e, f);
}

SHIM_HOOK(int, timer_create, clockid_t clock, sigevent* event, timer_t* timer) {
  if (event == nullptr || event->sigev_notify != SIGEV_THREAD_ID)
    return SHIM_NEXT(timer_create)(clock, event, timer);
  sigevent real = *event;
  real._sigev_un._tid = real_process_id(real._sigev_un._tid);
  return SHIM_NEXT(timer_create)(clock, &real, timer);
}

}  // namespace sametick::harness::shim
