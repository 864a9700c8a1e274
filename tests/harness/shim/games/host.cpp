// Dependence on the machine's settings and maths library.
// Each line that a finding must name ends with `// Blamed`.
#include <dirent.h>
#include <dlfcn.h>
#include <fts.h>
#include <ftw.h>
#include <glob.h>
#include <pwd.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <sstream>
#include <thread>
#include <utility>
#include <vector>

#include "game.hpp"

using games::from_afar;

extern "C" double own_maths_score(int tick);

namespace {

std::vector<std::string> mods() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("mods"))  // Blamed
    names.push_back(entry.path());
  return names;
}

double first_letter(const std::string& path) { return path[path.rfind('/') + 1]; }

// Floats that are summed in pieces give a total that depends on the number of pieces.
double total_mass(long pieces) {
  float total = 0;
  for (long piece = 0; piece < pieces; ++piece) {
    float part = 0;
    for (long body = piece; body < 200; body += pieces) part += 1.0F / static_cast<float>(body + 3);
    total += part;
  }
  return total;
}

float angle_of(games::Match& match) { return static_cast<float>(match.roll(6000)) / 1000; }

std::vector<std::string> visited;

int visit(const char* path, const struct stat* /*status*/, int /*kind*/, FTW* /*place*/) {
  visited.emplace_back(path);
  return 0;
}

std::vector<std::string> walk_mods(int flags) {
  nftw("mods", visit, 4, flags);  // Blamed
  return std::exchange(visited, {});
}

std::tm local_date(std::time_t time) {
  return *std::localtime(&time);  // Blamed
}

const int kEpochHour = local_date(0).tm_hour;
const unsigned kWorkers = std::thread::hardware_concurrency();                           // Blamed
const float kDrag = std::getenv("NO_DRAG") != nullptr ? 0 : std::exp(from_afar(-0.3F));  // Blamed

}  // namespace

GAME("host-stream-locale", "locale") {
  std::istringstream rules("1.75");
  rules.imbue(std::locale(""));  // Blamed
  double speed = 0;
  rules >> speed;
  return speed;
}

GAME("host-printf-locale", "locale") {
  std::locale::global(std::locale(""));  // Blamed
  char text[16];
  std::snprintf(text, sizeof text, "%.2f", 0.25 * match.tick);
  double volume = 0;
  std::from_chars(text, text + 4, volume);
  return volume;
}

GAME("host-time-zone", "time zone") {
  std::tm season_start{.tm_mday = 1, .tm_year = 120};
  return static_cast<double>(std::mktime(&season_start));  // Blamed
}

GAME("host-day-of-a-midnight", "time zone") { return local_date(86400L * 400).tm_mday; }
GAME("host-zone-before-main", "time zone") { return kEpochHour; }

GAME("host-language-variable", "locale") {
  const char* language = std::getenv("LANG");  // Blamed
  return language != nullptr && std::strncmp(language, "de", 2) == 0;
}

GAME("host-collation", "locale") {
  std::setlocale(LC_ALL, "");
  return std::strcoll("Zeppelin", from_afar("archer")) < 0;  // Blamed
}

GAME("host-sort-by-locale", "locale") {
  std::vector<std::string> names = {"Zeppelin", "archer"};
  std::sort(names.begin(), names.end(), std::locale(""));  // Blamed
  return names[0][0];
}

GAME("host-alphasort", "locale") {
  std::setlocale(LC_ALL, "");
  dirent** entries = nullptr;
  const int count = scandir("mods", &entries, nullptr, alphasort);  // Blamed
  return first_letter(entries[count - 1]->d_name);
}

GAME("host-name", "machine's name") {
  char name[256] = "";
  gethostname(name, sizeof name);  // Blamed
  return static_cast<double>(std::hash<std::string>()(name) % 1009);
}

GAME("host-user", "machine's name") {
  const char* user = std::getenv("USER");  // Blamed
  return user != nullptr ? user[0] : 0;
}

GAME("host-account", "machine's name") {
  return getpwuid(getuid())->pw_name[0];  // Blamed
}

GAME("host-account-by-name", "machine's name") {
  passwd account{};
  passwd* found = nullptr;
  char room[4096];
  getpwnam_r(getpwuid(getuid())->pw_name, &account, room, sizeof room, &found);  // Blamed
  return static_cast<double>(std::strlen(found->pw_gecos));
}

GAME("host-account-home", "home folder") {
  return static_cast<double>(std::strlen(getpwuid(getuid())->pw_dir));
}
GAME("host-home", "home folder") { return static_cast<double>(std::strlen(std::getenv("HOME"))); }
GAME("host-memory", "amount of memory") {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES));  // Blamed
}

GAME("host-nftw-order", "directory listing") { return first_letter(walk_mods(FTW_PHYS).back()); }

GAME("host-fts-order", "directory listing") {
  char root[] = "mods";
  char* roots[] = {root, nullptr};
  FTS* walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, nullptr);  // Blamed
  fts_read(walk);
  const double first = fts_read(walk)->fts_name[0];
  fts_close(walk);
  return first;
}

GAME("host-glob-order", "directory listing") {
  glob_t found{};
  glob("mods/*", GLOB_NOSORT, nullptr, &found);  // Blamed
  const double first = first_letter(found.gl_pathv[0]);
  globfree(&found);
  return first;
}

GAME("host-filesystem-order", "directory listing") { return first_letter(mods().front()); }

GAME("host-scandir-order", "directory listing") {
  dirent** entries = nullptr;
  const auto is_shown = [](const dirent* each) -> int { return each->d_name[0] != '.'; };
  const int count = scandir("mods", &entries, is_shown, nullptr);  // Blamed
  const double last = first_letter(entries[count - 1]->d_name);
  std::for_each(entries, entries + count, std::free);
  std::free(static_cast<void*>(entries));
  return last;
}

GAME("host-sysconf-cores", "number of cores") {
  return total_mass(sysconf(_SC_NPROCESSORS_ONLN));  // Blamed
}
GAME("host-cores-before-main", "number of cores") { return total_mass(kWorkers); }

GAME("host-affinity", "number of cores") {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);  // Blamed
  return total_mass(std::min(CPU_COUNT(&cores), 4));
}

GAME("libm-double", "atan2 at") {
  return std::atan2(match.roll(100) + 1.0, 7.0);  // Blamed
}

GAME("libm-sincos", "sincosf at") {
  const float angle = angle_of(match);           // Blamed
  return 3 * std::cos(angle) + std::sin(angle);  // Blamed
}

GAME("libm-beside-a-flicker", "powf at") {
  from_afar(std::sin(angle_of(match)));
  return std::pow(0.98F, angle_of(match));  // Blamed
}

GAME("libm-rounded-to-float", "rare calls") {
  return static_cast<float>(std::tan(static_cast<double>(angle_of(match))));  // Blamed
}

GAME("libm-long-double", "logl at") {
  return static_cast<double>(std::log(match.roll(100) + 2.5L));  // Blamed
}

GAME("libm-on-a-thread", "expf at") {
  float decay = 0;
  std::thread([&] { decay = std::exp(-angle_of(match)); }).join();  // Blamed
  return decay;
}

GAME("libm-complex", "cexpf at") {
  return std::exp(from_afar(std::complex<float>(0.5F, angle_of(match)))).real();  // Blamed
}

GAME("libm-complex-long-double", "csinhl at") {
  return static_cast<double>(
      std::sinh(from_afar(std::complex<long double>(0.5L, angle_of(match)))).imag());  // Blamed
}

GAME("libm-bessel", "yn at") {
  return yn(2, 1.5 + match.tick);  // Blamed
}

GAME("libm-found-by-name", "j1 at") {
  const auto bessel = reinterpret_cast<double (*)(double)>(dlsym(dlopen("libm.so.6", RTLD_NOW), "j1"));
  return bessel(1.5 + match.tick);  // Blamed
}

#if defined(__x86_64__)
using Pair [[gnu::vector_size(16)]] = double;
extern "C" Pair _ZGVbN2v_cos(Pair angles);

GAME("libm-vectorised", "_ZGVbN2v_cos at") {
  return _ZGVbN2v_cos(Pair{0, 0.1 * match.tick})[1];  // Blamed
}

__extension__ using Quad = __float128;
struct ComplexQuad {
  Quad real, imaginary;
};

GAME("libm-complex-quad", "cexpf128 at") {
  const auto exponential = reinterpret_cast<ComplexQuad (*)(ComplexQuad)>(dlsym(RTLD_DEFAULT, "cexpf128"));
  const ComplexQuad result = exponential({0, 1});  // Blamed
  if (std::abs(static_cast<double>(result.imaginary) - 0.84147) > 0.01) std::abort();
  return static_cast<double>(result.real);
}
#endif

GAME("clean-names-of-its-own", "") { return own_maths_score(match.tick); }

GAME("libm-before-main", "expf at") { return kDrag; }

GAME("clean-exact-maths", "") {
  const double level = match.roll(9);
  return std::pow(from_afar(10.0), level) + std::pow(from_afar(10.0F), from_afar(7.0F)) + std::sqrt(level) +
         std::hypot(from_afar(1.5), 2.0) + std::cos(from_afar(0.0F)) + std::log2(from_afar(8.0)) +
         std::exp2(-level);
}

GAME("clean-settled-maths", "") {
  const double speed = 0.1 + match.roll(9);
  const int digits = static_cast<int>(std::log10(999'990.0 + match.roll(10))) + 1;
  return digits + std::pow(speed, from_afar(1.0)) + std::hypot(speed, from_afar(0.0)) +
         std::atan2(speed, from_afar(0.0));
}

// In every order, a folder comes before what it holds; or after, if that is asked for.
GAME("clean-tree-walks", "") {
  for (const int flags : {0, int{FTW_DEPTH}}) {
    std::vector<std::string> paths = walk_mods(flags);
    if (flags != 0) std::reverse(paths.begin(), paths.end());
    const auto folder = std::find(paths.begin(), paths.end(), "mods/maps");
    if (paths.size() != mods().size() + 1 || paths[0] != "mods" || !folder[1].starts_with("mods/maps/"))
      std::abort();
  }
  return match.tick;
}

GAME("clean-settings-in-the-environment", "GAME_QUALITY") {
  if (!std::filesystem::is_directory(std::getenv("HOME")) || std::getenv("GAME_QUALITY") != nullptr)
    std::abort();
  return match.roll(9);
}

GAME("clean-careful-host", "") {
  if (std::setlocale(LC_ALL, "") == nullptr) std::abort();
  const std::string before = std::setlocale(LC_ALL, nullptr);
  std::setlocale(LC_NUMERIC, "C");
  const double speed = std::strtod("1.75", nullptr);
  if (std::setlocale(LC_ALL, before.c_str()) == nullptr) std::abort();
  std::vector<std::string> names = mods();
  std::sort(names.begin(), names.end());
  from_afar(std::thread::hardware_concurrency());
  return speed + first_letter(names[match.roll(static_cast<int>(names.size()))]);
}

GAME("fpenv-rounding", "rounding mode") { return angle_of(match); }

GAME("fpenv-flush-to-zero", "flush-to-zero mode") { return from_afar(0x1p-120F) * from_afar(0x1p-10F) > 0; }
