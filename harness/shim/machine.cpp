// What tells one machine from another: its name, its memory, and its environment variables.
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "shim/clock.hpp"
#include "shim/environment.hpp"
#include "shim/user.hpp"

namespace sametick::harness::shim {
namespace {

// Names that need no name server.
const char* other_host_name(const char* name) {
  return std::strcmp(name, "localhost") == 0 ? "127.0.0.1" : "localhost";
}

template <class Size>
Size shown_memory(Size real) {
  return is_other_machine("sysinfo") ? real / 8 : real;
}

// Of a variable that names the locale or the time zone.
char* pinned_value_of(std::string_view name) {
  return const_cast<char*>(name == "TZ" ? kZones[0].rule : name == "LANG" ? kPinnedLocale : nullptr);
}

// Any other variable may be a setting, a path or a command, so it is only noted.
void note_variable(std::string_view name) {
  if (name.starts_with("GLIBC") || name.starts_with("SAMETICK_")) return;
  const Locked locked(notes_mutex);
  name.remove_suffix(name.size() - std::min(name.size(), sizeof usage.variables[0] - 1));
  for (char* known : usage.variables) {
    if (*known == '\0') {
      std::copy(name.begin(), name.end(), known);
      report_note(ProgramNote::kVariable, known);
    }
    if (known == name) return;
  }
}

}  // namespace

char* find_variable(const char* name) {
  const std::size_t size = std::strlen(name);
  for (char** variable = environ; variable != nullptr && *variable != nullptr; ++variable) {
    if (std::strncmp(*variable, name, size) == 0 && (*variable)[size] == '=') return *variable + size + 1;
  }
  return nullptr;
}

SHIM_HOOK(char*, getenv, const char* text) {
  char* value = find_variable(text);
  if (!is_acting()) return value;
  const std::string_view name = text;
  if (name == "USER" || name == "USERNAME" || name == "LOGNAME" || name == "HOSTNAME") {
    return is_other_machine("getenv") ? other_user_name() : value;
  }
  // A variable that is not set stays so, and the game then falls back on $HOME, which is varied.
  if (std::find(std::begin(kHomeVariables), std::end(kHomeVariables), name) != std::end(kHomeVariables))
    return value;
  if (name == "LANG" || name == "LANGUAGE" || name.starts_with("LC_")) {
    if (!note_call(Source::kLocale, "getenv") && settings.foreign_locale) return pinned_value_of(name);
  } else if (name == "TZ") {
    if (!note_call(Source::kZone, "getenv")) return pinned_value_of(name);
  } else {
    note_variable(name);
  }
  return value;
}
SHIM_ALIAS(secure_getenv, getenv);  // The shim is never loaded with raised rights.

SHIM_HOOK(long, gethostid) {
  return SHIM_NEXT(gethostid)() ^ (is_other_machine("gethostid") ? 0x5A5A5A5B : 0);
}

SHIM_HOOK(int, gethostname, char* name, std::size_t room) {
  const int status = SHIM_NEXT(gethostname)(name, room);
  if (status == 0 && is_other_machine("gethostname")) std::snprintf(name, room, "%s", other_host_name(name));
  return status;
}

SHIM_HOOK(int, __gethostname_chk, char* name, std::size_t size, std::size_t room) {
  return size <= room ? hook_gethostname(name, size) : SHIM_NEXT(__gethostname_chk)(name, size, room);
}

SHIM_HOOK(int, uname, utsname* names) {
  const int status = SHIM_NEXT(uname)(names);
  if (status == 0 && is_other_machine("uname")) {
    std::snprintf(names->nodename, sizeof names->nodename, "%s", other_host_name(names->nodename));
  }
  return status;
}

// Free memory changes all the time, so a fixed share of the whole is shown.
SHIM_HOOK(long, get_phys_pages) { return shown_memory(SHIM_NEXT(get_phys_pages)()); }
SHIM_HOOK(long, get_avphys_pages) {
  return is_acting() ? hook_get_phys_pages() / 4 : SHIM_NEXT(get_avphys_pages)();
}

SHIM_HOOK(int, sysinfo, struct sysinfo* about) {
  const int status = SHIM_NEXT(sysinfo)(about);
  if (status != 0 || !is_acting()) return status;
  about->totalram = shown_memory(about->totalram);
  about->freeram = about->totalram / 4;
  about->uptime = read_clock(CLOCK_BOOTTIME, "sysinfo") / kNsPerSecond;
  return status;
}

}  // namespace sametick::harness::shim
