// What a program wrote, cut into the pieces that stand for its ticks.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "logs/masked_lines.hpp"

namespace sametick::harness {

enum class OutputForm : std::uint8_t {
  kRecords,  // A log in a known layout. A piece is all that `diff` would compare of one of its ticks.
  kLines,
  kBytes  // Not text. A piece is kOutputBlockBytes long.
};
constexpr std::size_t kOutputBlockBytes = 4096;

struct OutputOptions {
  LogOptions logs;
  std::vector<std::string> ignore;  // The globs of --ignore.
};

// A piece of the form kRecords, taken apart.
struct OutputRecord {
  struct Value {
    std::string entity;  // Empty for a global.
    std::string component;
    std::string field;
    std::string text;
  };
  std::uint64_t match = 0;  // From 1.
  Moment tick;
  std::string time;           // If the log has times for ticks.
  std::vector<Value> values;  // By entity.

  [[nodiscard]] static OutputRecord from_piece(std::string_view text);
  // False if it only lists entities.
  [[nodiscard]] bool has_column() const;
};

class OutputReader {
 public:
  virtual ~OutputReader() = default;
  // Two runs agree if their pieces have the same texts. After the last piece, the text is empty.
  virtual MaskedLine next() = 0;
  // What a report should say of --ignore.
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }
};

// Both this and reading throw an InputError if the file is not of that form. `options` must outlive the
// result.
[[nodiscard]] std::unique_ptr<OutputReader> open_output(const std::string& path, OutputForm form,
                                                        const OutputOptions& options);

// The form that the flags ask for; or else the one that the file has. It must not be empty.
[[nodiscard]] OutputForm form_of_output(const std::string& path, const OutputOptions& options);

}  // namespace sametick::harness
