// Every file operation of the harness. Paths are UTF-8. Failures are IoErrors that name the path.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

namespace sametick::harness {

class InputFile final : public ByteSource {
 public:
  explicit InputFile(std::string path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile() override;
  std::size_t read(char* into, std::size_t size) override;
  void seek(std::uint64_t offset);

 private:
  std::string path_;
  std::FILE* file_;
};

// Writes reach the operating system at once, so a killed process leaves what it wrote.
class OutputFile final : public ByteSink {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() override;
  void write(std::string_view bytes) override;
  void sync();
  void close();

 private:
  friend class AtomicFile;
  OutputFile(const std::string& path, std::string name_in_errors);
  std::string name_;
  std::FILE* file_;
};

// A file that is written under a temporary name and renamed by commit, so it appears whole or not at all.
// Missing folders are made.
class AtomicFile final : public ByteSink {
 public:
  explicit AtomicFile(const std::string& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile() override;
  void write(std::string_view bytes) override { file_.write(bytes); }
  void commit();

 private:
  std::string path_;
  std::string draft_path_;  // Empty for a device or pipe, which cannot be replaced and is written directly.
  OutputFile file_;
};

// A private folder for scratch files, removed with all that it holds.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

[[nodiscard]] std::string read_file(const std::string& path, std::uint64_t bytes_max);
void replace_file(const std::string& path, std::string_view bytes);
void copy_file_atomically(const std::string& from, const std::string& to);
void remove_file(const std::string& path);
void make_folders(const std::string& path);

// Empty if it has been removed.
[[nodiscard]] std::string working_folder();
void change_working_folder(const std::string& path);

[[nodiscard]] bool path_exists(const std::string& path);
[[nodiscard]] bool is_folder(const std::string& path);
[[nodiscard]] bool is_plain_file(const std::string& path);
[[nodiscard]] bool is_device_or_pipe(const std::string& path);
// Where a path leads once its missing folders are made: `new/../a.txt` does not exist, yet names a.txt.
[[nodiscard]] std::string path_once_created(const std::string& path);
// Equal for all paths and links that lead to one file, even one that is yet to be written. On Windows, hard
// links count as different files.
[[nodiscard]] std::string file_identity(const std::string& path);
[[nodiscard]] std::uint64_t size_of_file(const std::string& path);
// Absolute, without "." or "..", and with forward slashes. Links are not followed.
[[nodiscard]] std::string absolute_path(const std::string& path);
// The files in a folder and its subfolders whose names have this ending, sorted.
[[nodiscard]] std::vector<std::string> find_files(const std::string& folder, std::string_view ending);

}  // namespace sametick::harness
