// The time zone comes from the environment. These hooks only tell that the simulation cares.
#include <ctime>

#include "shim/state.hpp"

namespace sametick::harness::shim {

#define SHIM_USES_ZONE(Result, name, arguments, ...) \
  SHIM_HOOK(Result, name, __VA_ARGS__) {             \
    if (is_acting()) count_call(Source::kZone);      \
    return SHIM_NEXT(name) arguments;                \
  }

SHIM_USES_ZONE(tm*, localtime, (time), const time_t* time)
SHIM_USES_ZONE(tm*, localtime_r, (time, out), const time_t* time, tm* out)
SHIM_USES_ZONE(char*, ctime, (time), const time_t* time)
SHIM_USES_ZONE(char*, ctime_r, (time, out), const time_t* time, char* out)
SHIM_USES_ZONE(time_t, mktime, (date), tm* date)
SHIM_USES_ZONE(time_t, timelocal, (date), tm* date)
SHIM_USES_ZONE(void, tzset, (), void)

}  // namespace sametick::harness::shim
