// The user's locale comes from the environment. A machine may have no foreign one, so the shim makes its own,
// in a folder that lasts just until the C library has read it.
#include <dirent.h>
#include <fcntl.h>
#include <langinfo.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <clocale>
#include <cstdarg>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "shim/environment.hpp"
#include "shim/state.hpp"

namespace sametick::harness::shim {
namespace {

// glibc's LC_NUMERIC file, for 1.234,5.
struct NumericFile {
  std::uint32_t magic = 0x20031115 ^ LC_NUMERIC;
  std::uint32_t item_count = 6;
  std::uint32_t offsets[6] = {offsetof(NumericFile, point),          offsetof(NumericFile, separator),
                              offsetof(NumericFile, grouping),       offsetof(NumericFile, wide_point),
                              offsetof(NumericFile, wide_separator), offsetof(NumericFile, codeset)};
  char point[2] = ",";
  char separator[2] = ".";
  char grouping[4] = "\3\3";
  std::uint32_t wide_point = ',';
  std::uint32_t wide_separator = '.';
  char codeset[8] = "UTF-8";
};

char locale_folder[PATH_MAX];

// LOCPATH hides the system's other locales, so it is set only while ours is looked up. Perl and shells own
// their environment, and setenv would change it behind their backs, so this puts another in its place.
class OwnLocalePath {
 public:
  OwnLocalePath() : before_(environ) {
    // These last, as another thread may still be reading them afterwards.
    static char variable[PATH_MAX + 8];
    static char** variables = nullptr;
    static std::size_t room = 0;
    std::size_t count = 0;
    while (before_ != nullptr && before_[count] != nullptr) ++count;
    if (count + 2 > room) variables = static_cast<char**>(std::calloc(room = 2 * count + 2, sizeof(char*)));
    SHIM_ASSERT(variables != nullptr);
    std::snprintf(variable, sizeof variable, "LOCPATH=%s", locale_folder);
    variables[0] = variable;
    *std::copy_n(before_, count, variables + 1) = nullptr;
    environ = variables;
  }
  OwnLocalePath(const OwnLocalePath&) = delete;
  OwnLocalePath& operator=(const OwnLocalePath&) = delete;
  ~OwnLocalePath() { environ = before_; }

 private:
  char** before_;
};

constexpr const char* kBorrowedFiles[] = {
    "LC_ADDRESS",  "LC_COLLATE", "LC_CTYPE", "LC_IDENTIFICATION", "LC_MEASUREMENT", "LC_MESSAGES",
    "LC_MONETARY", "LC_NAME",    "LC_PAPER", "LC_TELEPHONE",      "LC_TIME"};

// The locale is never freed, so the C library goes on finding it under this path.
bool load_foreign_locale(const char* parent) {
  if (parent == nullptr || std::strchr(parent, ':') != nullptr) return false;
  std::snprintf(locale_folder, sizeof locale_folder, "%s/sametick-locale-XXXXXX", parent);
  if (mkdtemp(locale_folder) == nullptr) return false;
  const int outer = open(locale_folder, O_DIRECTORY | O_CLOEXEC);
  mkdirat(outer, kForeignLocale, 0700);
  const int inner = openat(outer, kForeignLocale, O_DIRECTORY | O_CLOEXEC);
  const int file = openat(inner, "LC_NUMERIC", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  const NumericFile contents;
  for (const char* name : kBorrowedFiles) {
    char target[64];
    std::snprintf(target, sizeof target, "%s/%s", kBorrowedLocaleFolder, name);
    if (symlinkat(target, inner, name) != 0) break;
  }
  const OwnLocalePath path;
  const int categories = can_borrow_locale() ? LC_ALL_MASK : LC_NUMERIC_MASK;
  const bool is_loaded = write(file, &contents, sizeof contents) == sizeof contents &&
                         newlocale(categories, kForeignLocale, nullptr) != nullptr;
  unlinkat(inner, "LC_NUMERIC", 0);
  for (const char* name : kBorrowedFiles) unlinkat(inner, name, 0);
  unlinkat(outer, kForeignLocale, AT_REMOVEDIR);
  rmdir(locale_folder);
  for (const int descriptor : {file, inner, outer}) close(descriptor);
  return is_loaded;
}

bool is_foreign(const char* name) { return name != nullptr && std::strstr(name, kForeignLocale) != nullptr; }

bool means_foreign_locale(const char* name) {
  return *name != '\0' ? is_foreign(name)
                       : is_foreign(find_variable("LANG")) || is_foreign(find_variable("LC_NUMERIC"));
}

// Most languages sort without regard to case, and then put small letters first.
int compare_as_words(const char* a, const char* b) {
  const int order = strcasecmp(a, b);
  return order != 0 ? order : std::strcmp(b, a);
}

// The C++ library reads the environment itself, and asks for the user's locale by name.
template <class Find>
auto find_locale(const char* function, const char* name, Find find) {
  if (name == nullptr || !is_acting()) return find(name);
  const bool is_users = *name == '\0' || std::strstr(name, kPinnedLocale) != nullptr || is_foreign(name);
  const bool is_varied = !is_users || note_call(Source::kLocale, function);
  const Unhooked unhooked;
  if (!means_foreign_locale(name)) return find(name);
  if (!is_varied) return find(can_borrow_locale() ? kPinnedLocale : "C");
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static bool is_loaded = false;
  const Locked locked(mutex);
  is_loaded = is_loaded || load_foreign_locale(std::getenv("TMPDIR")) || load_foreign_locale("/tmp") ||
              load_foreign_locale("/dev/shm");
  if (!is_loaded) {
    unsetenv("LC_NUMERIC");
    unsetenv("LANG");
  }
  const OwnLocalePath path;
  return find(name);
}

// Makes a call that follows the current locale; or, if it is not to be varied, the baseline's.
template <class Call>
auto use_locale(const char* function, Call call) {
  if (!settings.foreign_locale || !is_acting() || note_call(Source::kLocaleUse, function)) return call();
  const locale_t before = uselocale(call_unhooked(newlocale, LC_ALL_MASK, "C", nullptr));
  const auto result = call();
  uselocale(before);
  return result;
}

}  // namespace

void apply_locale_and_zone() {
  if (settings.foreign_locale) setenv("LC_NUMERIC", kForeignLocale, 1);
  if (settings.foreign_locale && can_borrow_locale()) setenv("LANG", kForeignLocale, 1);
  if (settings.time_zone == 0) return;
  setenv("TZ", kZones[settings.time_zone].rule, 1);
  tzset();
}

SHIM_HOOK(char*, setlocale, int category, const char* name) {
  return find_locale("setlocale", name, [&](const char* own) { return SHIM_NEXT(setlocale)(category, own); });
}

SHIM_HOOK(locale_t, newlocale, int categories, const char* name, locale_t base) {
  return find_locale("newlocale", name,
                     [&](const char* own) { return SHIM_NEXT(newlocale)(categories, own, base); });
}
SHIM_ALIAS(__newlocale, newlocale);

SHIM_HOOK(double, strtod, const char* text, char** end) {
  return use_locale("strtod", [&] { return SHIM_NEXT(strtod)(text, end); });
}

SHIM_HOOK(float, strtof, const char* text, char** end) {
  return use_locale("strtof", [&] { return SHIM_NEXT(strtof)(text, end); });
}

SHIM_HOOK(double, atof, const char* text) {
  return use_locale("atof", [&] { return SHIM_NEXT(atof)(text); });
}

// The name that sscanf has in a program.
SHIM_HOOK(int, __isoc99_sscanf, const char* text, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int count = use_locale("sscanf", [&] { return std::vsscanf(text, format, arguments); });
  va_end(arguments);
  return count;
}

SHIM_HOOK(int, strcoll, const char* a, const char* b) {
  return use_locale("strcoll", [&] {
    return is_foreign(nl_langinfo(_NL_LOCALE_NAME(LC_COLLATE))) ? compare_as_words(a, b)
                                                                : SHIM_NEXT(strcoll)(a, b);
  });
}

SHIM_HOOK(int, strcoll_l, const char* a, const char* b, locale_t locale) {
  return is_foreign(nl_langinfo_l(_NL_LOCALE_NAME(LC_COLLATE), locale)) ? compare_as_words(a, b)
                                                                        : SHIM_NEXT(strcoll_l)(a, b, locale);
}
SHIM_ALIAS(__strcoll_l, strcoll_l);

SHIM_HOOK(int, alphasort, const dirent** a, const dirent** b) {
  return hook_strcoll((*a)->d_name, (*b)->d_name);
}
SHIM_ALIAS(alphasort64, alphasort);

}  // namespace sametick::harness::shim
