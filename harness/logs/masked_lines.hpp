// A text as --lines reads it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "logs/rows.hpp"

namespace sametick::harness {

// Without what the masks match, and without spaces at its end.
struct MaskedLine {
  std::string text;  // Empty once the file has ended.
  std::uint64_t number = 0;
  std::optional<Moment> tick;  // The last that a pattern has found.
  bool begins_tick = false;
};

// The lines of one file, from the first that a pattern matches, if there is a pattern. Blank ones are left
// out.
class MaskedLines : public MaskedLine {
 public:
  // Stands at the first line. Throws an InputError for a wrong expression, and for a trace.
  MaskedLines(const LogFile& file, const LogOptions& options);
  ~MaskedLines();
  [[nodiscard]] bool has_line() const { return !text.empty(); }
  void advance();

 private:
  void find_tick();

  LineReader lines_;
  std::vector<std::unique_ptr<re2::RE2>> ticks_;
  std::vector<std::unique_ptr<re2::RE2>> masks_;
};

}  // namespace sametick::harness
