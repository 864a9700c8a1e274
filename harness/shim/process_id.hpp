// The process id is entropy, as games mix it into seeds. So the simulation is shown one that is pinned, and
// whatever it then passes to the system is translated back.
#pragma once

#include <sys/types.h>

namespace sametick::harness::shim {

// Linux gives out no id this high, so a signal sent to one can reach no other process.
constexpr pid_t kFirstShownId = 1 << 22;

pid_t shown_process_id();
// The id of the main thread is that of the process.
pid_t shown_thread_id(pid_t real);
// The real id if this is one that was shown; otherwise `id` itself. A negative id names a process group.
pid_t real_process_id(pid_t id);

// Call in a new process. One that the harness forks goes on as the run, under the id that was shown.
void note_fork(bool is_copy_of_run);

// Runs in parallel are shown one process id, but must not share the files that they name after it. So in a
// path, another name or a command, the system sees the run's real id instead, with zeros before it.
bool holds_shown_id(const char* name);
void make_name_real(char* name);
// The reverse, for a name that comes from the system.
void show_name(char* name);

// As make_name_real, for a name that must stay as it is.
class RealName {
 public:
  explicit RealName(const char* name);
  RealName(const RealName&) = delete;
  RealName& operator=(const RealName&) = delete;
  ~RealName();

  [[nodiscard]] const char* get() const { return copy_ != nullptr ? copy_ : name_; }

 private:
  const char* name_;
  char* copy_ = nullptr;
};

// Likewise, for a list of names that ends with null.
class RealNames {
 public:
  explicit RealNames(char* const* names);
  RealNames(const RealNames&) = delete;
  RealNames& operator=(const RealNames&) = delete;
  ~RealNames();

  [[nodiscard]] char* const* get() const { return copies_ != nullptr ? copies_ : names_; }

 private:
  char* const* names_;
  char** copies_ = nullptr;
};

}  // namespace sametick::harness::shim
