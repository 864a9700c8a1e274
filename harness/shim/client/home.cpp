// A temporary home folder for one run. It has a folder for each variable that names one of the user's.
//
// Whoever makes it holds a lock on it: the parent, or a child that loads the shim itself. The lock ends with
// that process, so the folder of a run that crashed can be told from one that is in use.
#include "shim/client/link.hpp"
#include "shim/client/parts.hpp"

#if SAMETICK_HAS_SHIM

#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "base/text.hpp"
#include "shim/environment.hpp"

namespace sametick::harness::shim {
namespace {

namespace fs = std::filesystem;

constexpr const char* kHomePrefix = "sametick-home-";
constexpr const char* kFolderVariable = "SAMETICK_OTHER_HOME";
// Before the name of a variable that was changed, for the variable that keeps its real value.
constexpr const char* kRealPrefix = "SAMETICK_REAL_";
constexpr std::uintmax_t kAlteredBytesMax = 1 << 20;

std::string value_of(const std::string& variable) {
  const char* value = std::getenv(variable.c_str());
  return value != nullptr ? value : "";
}

std::string home_of_account() {
  passwd entry{};
  passwd* account = nullptr;
  std::string room(1 << 16, '\0');
  getpwuid_r(getuid(), &entry, room.data(), room.size(), &account);
  return account != nullptr ? account->pw_dir : value_of("HOME");
}

fs::path temporary_folder() {
  std::error_code error;
  const fs::path folder = fs::temp_directory_path(error);
  return error ? "/tmp" : fs::absolute(folder, error);
}

// It gets its name only once it is locked. Empty if it cannot be made.
fs::path make_locked_folder(int& lock) {
  std::string first_name = temporary_folder() / "sametick-new-XXXXXX";
  if (mkdtemp(first_name.data()) == nullptr) return {};
  lock = open(first_name.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  flock(lock, LOCK_EX);
  const fs::path folder = temporary_folder() / (kHomePrefix + first_name.substr(first_name.size() - 6));
  return std::rename(first_name.c_str(), folder.c_str()) == 0 ? folder : fs::path();
}

// Changes the last digit of each number that is no part of a name. A file that is not text stays as it is.
void alter_numbers(const fs::path& path) {
  std::error_code error;
  if (fs::file_size(path, error) > kAlteredBytesMax) return;
  std::ifstream file(path, std::ios::binary);
  std::string text(std::istreambuf_iterator<char>(file), {});
  if (text.find('\0') != std::string::npos) return;
  constexpr const char* kDigits = "0123456789";
  for (std::size_t at = text.find_first_of(kDigits); at < text.size(); at = text.find_first_of(kDigits, at)) {
    const bool is_in_name =
        at > 0 && (std::isalpha(static_cast<unsigned char>(text[at - 1])) != 0 || text[at - 1] == '_');
    at = std::min(text.find_first_not_of(kDigits, at), text.size());
    if (!is_in_name) text[at - 1] ^= 1;
  }
  std::ofstream(path, std::ios::binary) << text;
}

// A folder is copied without what it holds.
void copy_if_inside(const fs::path& file, const fs::path& real_folder, const fs::path& other_folder,
                    bool alters) {
  const fs::path inside = file.lexically_normal().lexically_relative(real_folder.lexically_normal());
  if (inside.empty() || *inside.begin() == "..") return;
  const fs::path copy = other_folder / inside;
  std::error_code error;
  fs::create_directories(fs::is_directory(file, error) ? copy : copy.parent_path(), error);
  if (fs::is_regular_file(file, error) && fs::copy_file(file, copy, error) && alters) {
    fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add, error);
    alter_numbers(copy);
  }
}

// `variables` is the environment that OtherHome made.
void copy_home_files(const fs::path& folder, const std::vector<std::string>& variables,
                     const Surroundings& surroundings) {
  const auto given = [&](const std::string& name) {
    const auto found =
        std::ranges::find_if(variables, [&](auto& each) { return each.starts_with(name + "="); });
    return found == variables.end() ? "" : found->substr(name.size() + 1);
  };
  std::vector<std::string> names(std::begin(kHomeVariables), std::end(kHomeVariables));
  names.emplace_back(kAccountHomeVariable);
  for (const std::string& name : names) {
    for (const std::string& real_folder : split(given(kRealPrefix + name), ':')) {
      for (const std::string& file : surroundings.copied_home_files)
        copy_if_inside(file, real_folder, folder / fs::path(given(name)).filename(),
                       surroundings.alter_home_files);
    }
  }
}

// A forked copy of the run leaves the folder to the process that made it.
void remove_at_exit(const fs::path& folder) {
  static const fs::path own_folder = folder;
  static const pid_t owner = getpid();
  std::atexit([] {
    std::error_code error;
    if (getpid() == owner) fs::remove_all(own_folder, error);
  });
}

}  // namespace

OtherHome::OtherHome(std::vector<std::string>& variables) {
  const fs::path folder = make_locked_folder(lock_);
  if (folder.empty()) return;
  folder_ = folder;
  std::error_code error;
  const auto redirect = [&](const std::string& name, const std::string& real, const fs::path& other) {
    std::erase_if(variables, [&](const std::string& each) { return each.starts_with(name + "="); });
    variables.push_back(name + "=" + other.string());
    variables.push_back(kRealPrefix + name + "=" + real);
    fs::create_directories(other, error);
  };
  for (const char* name : kHomeVariables) {
    if (!value_of(name).empty()) redirect(name, value_of(name), folder / name);
  }
  const std::string account_home = home_of_account();
  redirect(kAccountHomeVariable, account_home,
           folder / (account_home == value_of("HOME") ? "HOME" : "account"));
  // Every desktop has these, so games rely on them.
  for (const char* usual : {".config", ".cache", ".local/share", ".local/state"})
    fs::create_directories(folder / "HOME" / usual, error);
  variables.push_back(std::string(kFolderVariable) + "=" + folder.string());
}

OtherHome::~OtherHome() {
  std::error_code error;
  if (!folder_.empty()) fs::remove_all(folder_, error);
  if (lock_ >= 0) close(lock_);
}

void OtherHome::keep_through_exec() const { fcntl(lock_, F_SETFD, 0); }

bool OtherHome::furnish(const std::vector<std::string>& variables, const Surroundings& surroundings) const {
  if (!folder_.empty()) copy_home_files(folder_, variables, surroundings);
  return !folder_.empty();
}

bool furnish_other_home(const Surroundings& surroundings) {
  const fs::path folder = value_of(kFolderVariable);
  if (!folder.filename().string().starts_with(kHomePrefix)) return false;
  unsetenv(kFolderVariable);
  remove_at_exit(folder);
  copy_home_files(folder, environment_plus({}), surroundings);
  return true;
}

void remove_abandoned_homes() {
  std::error_code error;
  for (fs::directory_iterator entry(temporary_folder(), error), end; entry != end; entry.increment(error)) {
    if (!entry->path().filename().string().starts_with(kHomePrefix)) continue;
    const int folder = open(entry->path().c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0) continue;
    struct stat status{};
    if (fstat(folder, &status) == 0 && status.st_uid == getuid() && flock(folder, LOCK_EX | LOCK_NB) == 0)
      fs::remove_all(entry->path(), error);
    close(folder);
  }
}

}  // namespace sametick::harness::shim

#else

namespace sametick::harness::shim {

bool furnish_other_home(const Surroundings&) { return false; }
void remove_abandoned_homes() {}

}  // namespace sametick::harness::shim

#endif
