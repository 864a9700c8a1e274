#include "shim/user.hpp"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "shim/environment.hpp"
#include "shim/heap.hpp"
#include "shim/state.hpp"

namespace sametick::harness::shim {
namespace {

// The home folder of the user's account, once the simulation has asked for it. $HOME may name another.
std::atomic<const char*> account_home = nullptr;

bool is_inside(const char* path, const char* folder, std::size_t size) {
  while (size > 0 && folder[size - 1] == '/') --size;
  return size > 0 && std::strncmp(path, folder, size) == 0 && path[size] == '/' && path[size + 1] != '\0';
}

// The size of the folder in `folders`, which colons divide, that holds `path`; 0 if none does.
std::size_t holder_size(const char* path, const char* folders) {
  while (folders != nullptr && *folders != '\0') {
    const std::size_t size = std::strcspn(folders, ":");
    if (is_inside(path, folders, size)) return size;
    folders += size + (folders[size] == ':' ? 1 : 0);
  }
  return 0;
}

// A project often lies in the home folder too. Its files are the game's, unless they are hidden like
// ~/.config.
bool is_in_project(const char* path, std::size_t holder_size) {
  if (path[holder_size + 1] == '.') return false;
  char* here = getcwd(nullptr, 0);
  const bool is_own =
      here != nullptr && std::strlen(here) > holder_size && is_inside(path, here, std::strlen(here));
  std::free(here);
  return is_own;
}

void remember_file(const char* path) {
  const bool exists = access(path, F_OK) == 0;
  const Locked locked(notes_mutex);
  for (HomeFile& known : usage.home_files) {
    if (known.path == nullptr) {
      known = {copy_off_heap(path), exists};
      report_note(ProgramNote::kHomeFile, path, exists ? 1 : 0);
    }
    if (std::strcmp(known.path, path) == 0) return;
  }
}

// The entry points into the C library's or the caller's memory, so only its pointers are changed.
passwd* shown_account(passwd* account) {
  if (account == nullptr || !is_acting() || account->pw_uid != getuid()) return account;
  if (account_home == nullptr) account_home = copy_off_heap(account->pw_dir);
  if (char* home = find_variable(kAccountHomeVariable)) account->pw_dir = home;
  if (is_other_machine("getpwuid")) account->pw_name = account->pw_gecos = other_user_name();
  return account;
}

group* shown_group(group* entry) {
  if (entry != nullptr && entry->gr_gid == getgid() && is_other_machine("getgrgid"))
    entry->gr_name = other_user_name();
  return entry;
}

bool is_other_user(const char* name) { return std::strcmp(name, other_user_name()) == 0; }

}  // namespace

bool is_other_machine(const char* function) {
  return is_acting() && note_call(Source::kMachine, function) && settings.other_machine;
}

char* other_user_name() {
  static char name[] = "another-player";
  return name;
}

void note_if_users_file(const char* path) {
  if (path == nullptr || *path != '/' || !is_acting()) return;
  std::size_t size = holder_size(path, account_home);
  for (const char* name : kHomeVariables) size = std::max(size, holder_size(path, find_variable(name)));
  if (size == 0) return;
  const int error = errno;
  if (!call_unhooked(is_in_project, path, size)) {
    call_unhooked(remember_file, path);
    note_call(Source::kHomeFile, path);
  }
  errno = error;
}

// Name services read files and allocate, and none of that is the simulation's doing.
SHIM_HOOK(passwd*, getpwuid, uid_t id) { return shown_account(call_unhooked(SHIM_NEXT(getpwuid), id)); }
SHIM_HOOK(passwd*, getpwent) { return shown_account(call_unhooked(SHIM_NEXT(getpwent))); }
SHIM_HOOK(passwd*, getpwnam, const char* name) {
  return is_other_user(name) ? hook_getpwuid(getuid())
                             : shown_account(call_unhooked(SHIM_NEXT(getpwnam), name));
}

SHIM_HOOK(int, getpwuid_r, uid_t id, passwd* into, char* room, std::size_t size, passwd** found) {
  const int error = call_unhooked(SHIM_NEXT(getpwuid_r), id, into, room, size, found);
  if (error == 0) shown_account(*found);
  return error;
}

SHIM_HOOK(int, getpwent_r, passwd* into, char* room, std::size_t size, passwd** found) {
  const int error = call_unhooked(SHIM_NEXT(getpwent_r), into, room, size, found);
  if (error == 0) shown_account(*found);
  return error;
}

SHIM_HOOK(int, getpwnam_r, const char* name, passwd* into, char* room, std::size_t size, passwd** found) {
  if (is_other_user(name)) return hook_getpwuid_r(getuid(), into, room, size, found);
  const int error = call_unhooked(SHIM_NEXT(getpwnam_r), name, into, room, size, found);
  if (error == 0) shown_account(*found);
  return error;
}

// Most systems name a user's group after the user.
SHIM_HOOK(group*, getgrgid, gid_t id) { return shown_group(call_unhooked(SHIM_NEXT(getgrgid), id)); }

SHIM_HOOK(int, getgrgid_r, gid_t id, group* into, char* room, std::size_t size, group** found) {
  const int error = call_unhooked(SHIM_NEXT(getgrgid_r), id, into, room, size, found);
  if (error == 0) shown_group(*found);
  return error;
}

SHIM_HOOK(char*, getlogin) {
  return is_other_machine("getlogin") ? other_user_name() : call_unhooked(SHIM_NEXT(getlogin));
}

SHIM_HOOK(int, getlogin_r, char* name, std::size_t size) {
  if (!is_other_machine("getlogin_r")) return call_unhooked(SHIM_NEXT(getlogin_r), name, size);
  std::snprintf(name, size, "%s", other_user_name());
  return 0;
}

SHIM_HOOK(int, __getlogin_r_chk, char* name, std::size_t size, std::size_t room) {
  return size <= room ? hook_getlogin_r(name, size) : SHIM_NEXT(__getlogin_r_chk)(name, size, room);
}

SHIM_HOOK(char*, cuserid, char* name) {
  if (!is_other_machine("cuserid")) return call_unhooked(SHIM_NEXT(cuserid), name);
  constexpr std::size_t kRoomBytes = 9;  // L_cuserid
  if (name == nullptr) return other_user_name();
  std::snprintf(name, kRoomBytes, "%.8s", other_user_name());
  return name;
}

}  // namespace sametick::harness::shim
