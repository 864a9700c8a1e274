#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.hpp"

namespace sametick::harness {

// A trace, or a log in UTF-8, that can be read many times and from any place. A pipe or a UTF-16 file is
// copied to make it so.
class LogFile {
 public:
  explicit LogFile(const std::string& name);
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool is_trace() const { return is_trace_; }
  [[nodiscard]] char line_end() const { return line_end_; }
  // Throws an InputError. Line 0 stands for the whole file.
  [[noreturn]] void refuse(std::uint64_t line, const std::string& cause) const;

 private:
  std::string scratch_path(const char* name);
  std::string name_;
  std::string path_;
  bool is_trace_ = false;
  char line_end_ = '\n';
  std::shared_ptr<TempFolder> scratch_;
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
