#include "logs/log_file.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/signals.hpp"
#include "base/text.hpp"
#include "logs/limits.hpp"
#include "scenario_file/utf8_source.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kLogBlockBytes = 16 << 10;

bool append_block(InputFile& input, std::string& bytes) {
  const std::size_t kept = bytes.size();
  bytes.resize(kept + kLogBlockBytes);
  bytes.resize(kept + input.read(bytes.data() + kept, kLogBlockBytes));
  return bytes.size() > kept;
}

}  // namespace

LogFile::LogFile(const std::string& name) : name_(name), path_(name) {
  if (is_folder(name)) refuse(0, "is a folder, and not a trace or a log");
  InputFile input(name);
  std::string start;
  append_block(input, start);
  if (!start.empty() && start.find_first_not_of('\0') == std::string::npos)
    refuse(0, "holds only zero bytes");
  if (start.starts_with("\x1F\x8B") || start.starts_with("PK\3\4") || start.starts_with("\x28\xB5\x2F\xFD"))
    refuse(0, "is a compressed file or a workbook; unpack it, or save it as CSV");
  if (!is_plain_file(name)) {
    OutputFile copy(path_ = scratch_path("bytes"));
    copy.write(start);
    for (std::string block; append_block(input, block); block.clear()) copy.write(block);
    copy.close();
  }
  is_trace_ = looks_like_trace(start);
  if (!is_trace_ && is_wide_text(start)) {
    InputFile wide(path_);
    OutputFile copy(path_ = scratch_path("text"));
    // A zero byte is no part of any row, so the last line then reads as cut off.
    if (!copy_as_utf8(wide, copy)) copy.write(std::string(1, '\0'));
    copy.close();
  }
  if (contains(start, '\r') && !contains(start, '\n')) line_end_ = '\r';
}

std::string LogFile::scratch_path(const char* name) {
  if (!scratch_) scratch_ = std::make_shared<TempFolder>();
  return scratch_->path() + '/' + name;
}

void LogFile::refuse(std::uint64_t line, const std::string& cause) const {
  throw InputError(line == 0 ? name_ : fmt::format("{}:{}", name_, line), printable(cause));
}

std::optional<std::string_view> LineReader::next() {
  std::size_t end = buffer_.find(file_.line_end(), at_);
  while (end == std::string::npos) {
    throw_if_interrupted();
    buffer_.erase(0, at_);
    buffer_offset_ += std::exchange(at_, 0);
    const std::size_t searched = buffer_.size();
    if (searched > kLogLineBytesMax)
      file_.refuse(line_, fmt::format("the line is longer than {} MiB", kLogLineBytesMax >> 20));
    if (!append_block(input_, buffer_)) break;
    end = buffer_.find(file_.line_end(), searched);
  }
  if (at_ == buffer_.size()) return std::nullopt;
  std::string_view line = std::string_view(buffer_).substr(at_, end - at_);
  was_open_ = end == std::string::npos && !line.ends_with('\r');
  at_ = end == std::string::npos ? buffer_.size() : end + 1;
  ++line_;
  while (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
  // Ctrl-Z ends a file that DOS tools have written.
  while (line.ends_with('\r') || line.ends_with('\x1A')) line.remove_suffix(1);
  return line;
}

void LineReader::seek(LogPlace place) {
  if (place.offset < buffer_offset_ || place.offset > buffer_offset_ + buffer_.size()) {
    input_.seek(place.offset);
    buffer_.clear();
    buffer_offset_ = place.offset;
  }
  at_ = static_cast<std::size_t>(place.offset - buffer_offset_);
  line_ = place.line;
}

}  // namespace sametick::harness
