#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.hpp"

namespace sametick::harness {

// The limits of a text log, each far above real use.
constexpr std::size_t kLogLineBytesMax = 64 << 20;
constexpr std::size_t kLogLineValuesMax = 1'000'000;
constexpr std::size_t kLogColumnsMax = 16'384;
constexpr std::size_t kLogNameBytesMax = 1024;
constexpr std::size_t kLogNestingMax = 32;
constexpr std::size_t kLogTitleLinesMax = 1000;
constexpr std::size_t kLogTickCellsMax = 16'000'000;
constexpr std::size_t kLogTickBytesMax = 512 << 20;
constexpr std::size_t kLogExtentsMax = 4'000'000;  // One for each rollback, and for each 4 KiB.

// A file that can be read many times and from any place. A pipe is copied to make it so.
class LogFile {
 public:
  explicit LogFile(const std::string& name);
  // Makes it UTF-8 with a line feed at the end of each line, by copying if need be.
  void decode();
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::string& first_bytes() const { return first_bytes_; }
  [[noreturn]] void refuse(std::uint64_t line, const std::string& cause) const;

 private:
  std::string scratch_path(const char* name);
  std::string name_;
  std::string path_;
  std::string first_bytes_;
  std::unique_ptr<TempFolder> scratch_;
};

struct LogPlace {
  std::uint64_t offset = 0;
  std::uint64_t line = 1;
};

class LineReader {
 public:
  explicit LineReader(const LogFile& file) : file_(file), input_(file.path()) {}
  // Without its line end; valid until the next call.
  std::optional<std::string_view> next();
  // Whether the last line had no line end.
  [[nodiscard]] bool was_open() const { return was_open_; }
  [[nodiscard]] LogPlace place() const { return {buffer_offset_ + at_, line_}; }
  void seek(LogPlace place);

 private:
  const LogFile& file_;
  InputFile input_;
  std::string buffer_;
  std::uint64_t buffer_offset_ = 0;
  std::size_t at_ = 0;
  std::uint64_t line_ = 1;
  bool was_open_ = false;
};

}  // namespace sametick::harness
