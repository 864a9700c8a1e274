// The time zone comes from the environment. These hooks tell that the simulation cares, and give the
// baseline's UTC to a call that is not to be varied.
#include <ctime>

#include "shim/state.hpp"

namespace sametick::harness::shim {
namespace {

// As ctime_r, with 26 bytes of room.
char* utc_text(const time_t* time, char* out) {
  constexpr std::size_t kTextBytes = 26;
  static char shared[kTextBytes];
  tm date{};
  if (out == nullptr) out = shared;
  return strftime(out, kTextBytes, "%a %b %e %H:%M:%S %Y\n", gmtime_r(time, &date)) > 0 ? out : nullptr;
}

}  // namespace

#define SHIM_USES_ZONE(Result, name, arguments, in_utc, ...)            \
  SHIM_HOOK(Result, name, __VA_ARGS__) {                                \
    if (is_acting() && !note_call(Source::kZone, #name)) return in_utc; \
    return SHIM_NEXT(name) arguments;                                   \
  }

SHIM_USES_ZONE(tm*, localtime, (time), gmtime(time), const time_t* time)
SHIM_USES_ZONE(tm*, localtime_r, (time, out), gmtime_r(time, out), const time_t* time, tm* out)
SHIM_USES_ZONE(char*, ctime, (time), utc_text(time, nullptr), const time_t* time)
SHIM_USES_ZONE(char*, ctime_r, (time, out), utc_text(time, out), const time_t* time, char* out)
SHIM_USES_ZONE(time_t, mktime, (date), timegm(date), tm* date)
SHIM_USES_ZONE(time_t, timelocal, (date), timegm(date), tm* date)
SHIM_USES_ZONE(void, tzset, (), SHIM_NEXT(tzset)(), void)

}  // namespace sametick::harness::shim
