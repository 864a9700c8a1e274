#include "base/files.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <random>
#include <set>
#include <system_error>

#include "base/error.hpp"
#include "base/signals.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace sametick::harness {
namespace {

namespace fs = std::filesystem;

fs::path native_path(const std::string& path) { return {std::u8string(path.begin(), path.end())}; }

std::string utf8_path(const fs::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

[[noreturn]] void refuse(const std::string& path, const char* action,
                         std::error_code error = {errno, std::generic_category()}) {
  // Ctrl-C makes a call that waits for a pipe fail. Report that as an interruption, and not as an I/O error.
  if (error == std::errc::interrupted) throw_if_interrupted();
  throw IoError(path, fmt::format("cannot {}: {}", action, error.message()));
}

std::FILE* open_stream(const std::string& path, bool writing) {
#ifdef _WIN32
  return _wfopen(native_path(path).c_str(), writing ? L"wbN" : L"rbN");
#else
  return std::fopen(path.c_str(), writing ? "wbe" : "rbe");
#endif
}

std::string unique_suffix() {
  static std::atomic<unsigned> counter;
  std::random_device device;
  return fmt::format("{:08x}{:08x}-{}", device(), device(), counter++);
}

std::string with_its_folder_made(const std::string& path) {
  const fs::path target = native_path(path);
  if (target.has_parent_path()) make_folders(utf8_path(target.parent_path()));
  return path;
}

std::string draft_path_for(const std::string& path) {
  if (is_device_or_pipe(path)) return {};
  return utf8_path(native_path(path).parent_path() / (".sametick-" + unique_suffix() + ".draft"));
}

// Replacing a link would cut it; the file behind it is what the user means.
std::string behind_links(const std::string& path) {
  std::error_code error;
  if (!fs::is_symlink(native_path(path), error) || !is_plain_file(path)) return path;
  const fs::path target = fs::canonical(native_path(path), error);
  return error ? path : utf8_path(target);
}

}  // namespace

InputFile::InputFile(std::string path) : path_(std::move(path)), file_(open_stream(path_, false)) {
  if (file_ == nullptr) refuse(path_, "open");
}

InputFile::~InputFile() { std::fclose(file_); }

std::size_t InputFile::read(char* into, std::size_t size) {
  const std::size_t count = std::fread(into, 1, size, file_);
  if (std::ferror(file_) != 0) refuse(path_, "read");
  return count;
}

void InputFile::seek(std::uint64_t offset) {
#ifdef _WIN32
  const int result = _fseeki64(file_, static_cast<std::int64_t>(offset), SEEK_SET);
#else
  const int result = fseeko(file_, static_cast<off_t>(offset), SEEK_SET);
#endif
  if (result != 0) refuse(path_, "seek");
}

OutputFile::OutputFile(const std::string& path) : OutputFile(path, path) {}

OutputFile::OutputFile(const std::string& path, std::string name_in_errors)
    : name_(std::move(name_in_errors)), file_(open_stream(path, true)) {
  if (file_ == nullptr) refuse(name_, "create");
  std::setvbuf(file_, nullptr, _IONBF, 0);
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
}

void OutputFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) refuse(name_, "write");
}

void OutputFile::sync() {
#ifdef _WIN32
  const int result = _commit(_fileno(file_));
#else
  const int result = fsync(fileno(file_));
#endif
  if (result != 0 && errno != EINVAL) refuse(name_, "write");
}

void OutputFile::close() {
  if (file_ != nullptr && std::fclose(std::exchange(file_, nullptr)) != 0) refuse(name_, "write");
}

AtomicFile::AtomicFile(const std::string& path)
    : path_(behind_links(with_its_folder_made(path))),
      draft_path_(draft_path_for(path_)),
      file_(draft_path_.empty() ? path_ : draft_path_, path) {}

AtomicFile::~AtomicFile() {
  if (draft_path_.empty()) return;
  // Windows cannot remove an open file.
  if (file_.file_ != nullptr) std::fclose(std::exchange(file_.file_, nullptr));
  std::error_code ignored;
  fs::remove(native_path(draft_path_), ignored);
}

void AtomicFile::commit() {
  if (draft_path_.empty()) return file_.close();
  file_.sync();
  file_.close();
  std::error_code error;
  fs::rename(native_path(draft_path_), native_path(path_), error);
  if (error) refuse(path_, "replace", error);
  draft_path_.clear();
}

TempFolder::TempFolder() {
  std::error_code error;
  const fs::path parent = fs::temp_directory_path(error);
  if (error) refuse("the temporary folder (TMPDIR)", "use", error);
  const fs::path folder = parent / ("sametick-" + unique_suffix());
  path_ = utf8_path(folder);
  if (!fs::create_directory(folder, error)) refuse(path_, "create", error);
  fs::permissions(folder, fs::perms::owner_all, error);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(native_path(path_), ignored);
}

std::string read_file(const std::string& path, std::uint64_t bytes_max) {
  InputFile file(path);
  std::string bytes;
  std::string block(1 << 16, '\0');
  while (const std::size_t count = file.read(block.data(), block.size())) {
    if (bytes.size() + count > bytes_max) {
      throw InputError(path, fmt::format("the file is larger than the limit of {} MiB", bytes_max >> 20));
    }
    bytes.append(block, 0, count);
  }
  return bytes;
}

void replace_file(const std::string& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

void copy_file_atomically(const std::string& from, const std::string& to) {
  InputFile source(from);
  AtomicFile target(to);
  std::string block(1 << 16, '\0');
  while (const std::size_t count = source.read(block.data(), block.size()))
    target.write({block.data(), count});
  target.commit();
}

void remove_file(const std::string& path) {
  std::error_code error;
  fs::remove(native_path(path), error);
  if (error) refuse(path, "remove", error);
}

void make_folders(const std::string& path) {
  std::error_code error;
  fs::create_directories(native_path(path), error);
  if (error && !is_folder(path)) refuse(path, "create the folder", error);
}

std::string working_folder() {
  std::error_code ignored;
  const std::u8string path = fs::current_path(ignored).generic_u8string();
  return {path.begin(), path.end()};
}

void change_working_folder(const std::string& path) {
  std::error_code error;
  fs::current_path(native_path(path), error);
  if (error) refuse(path, "enter", error);
}

bool path_exists(const std::string& path) {
  std::error_code ignored;
  return fs::exists(native_path(path), ignored);
}

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(native_path(path), ignored);
}

bool is_plain_file(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(native_path(path), ignored);
}

bool is_device_or_pipe(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(native_path(path), ignored);
}

std::string path_once_created(const std::string& path) {
  if (path_exists(path) || path.find("..") == std::string::npos) return path;
  fs::path walked = native_path(absolute_path("."));
  for (const fs::path& part : native_path(path)) {
    std::error_code error;
    walked = fs::weakly_canonical(walked / part, error);
    if (error) return path;
  }
  return utf8_path(walked);
}

std::string file_identity(const std::string& path) {
  const std::string target = path_once_created(path);
#ifndef _WIN32
  struct stat facts{};
  if (stat(target.c_str(), &facts) == 0) return fmt::format("{}:{}", facts.st_dev, facts.st_ino);
#endif
  std::error_code error;
  const fs::path whole = fs::weakly_canonical(fs::absolute(native_path(target), error), error);
  return error ? path : utf8_path(whole);
}

std::uint64_t size_of_file(const std::string& path) {
  std::error_code error;
  const std::uint64_t size = fs::file_size(native_path(path), error);
  if (error) refuse(path, "measure", error);
  return size;
}

std::string absolute_path(const std::string& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(native_path(path), error);
  if (error) refuse(path, "locate", error);
  return utf8_path(absolute.lexically_normal());
}

std::vector<std::string> find_files(const std::string& folder, std::string_view ending) {
  std::vector<std::string> paths;
  std::error_code error;
  std::error_code ignored;
  // A linked folder is entered too, but none twice, as a link may lead back up.
  std::set<fs::path> entered = {fs::canonical(native_path(folder), ignored)};
  constexpr auto kOptions = fs::directory_options::follow_directory_symlink;
  for (fs::recursive_directory_iterator entry(native_path(folder), kOptions, error), end;
       !error && entry != end; entry.increment(error)) {
    if (entry->is_symlink(ignored) && !entered.insert(fs::canonical(entry->path(), ignored)).second)
      entry.disable_recursion_pending();
    std::string path = utf8_path(entry->path().lexically_normal());
    if (path.ends_with(ending) && !is_folder(path)) paths.push_back(std::move(path));
  }
  if (error) refuse(folder, "list", error);
  std::sort(paths.begin(), paths.end());
  return paths;
}

}  // namespace sametick::harness
