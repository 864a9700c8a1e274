#pragma once

#include <memory>
#include <string>
#include <vector>

#include "logs/log_file.hpp"
#include "logs/record.hpp"
#include "trace/trace.hpp"

namespace sametick::harness {

// A log, or a trace that is compared with one, as records of text.
class RecordSource {
 public:
  virtual ~RecordSource() = default;
  [[nodiscard]] virtual const std::string& name() const = 0;
  // Reads the next tick of the current match. Ticks ascend. False at the end of the match.
  virtual bool next(LogRecord& record) = 0;
  // Whether a value in that column could be in this file. `column` may have come from another file.
  [[nodiscard]] virtual bool has_column(std::uint32_t column) const = 0;
  // The components that are known to have had no row at all.
  [[nodiscard]] virtual std::vector<std::string> unused_components() const = 0;
  [[nodiscard]] virtual const Ending& ending() const = 0;
};

// Opens a file for which is_trace() holds.
[[nodiscard]] std::unique_ptr<TickSource> open_trace_file(LogFile file);

// The ticks that have state; or if there is a `digest_column`, every tick with its digest in that column.
[[nodiscard]] std::unique_ptr<RecordSource> trace_records(TickSource& trace, LogColumns& columns,
                                                          std::optional<std::uint32_t> digest_column = {});

}  // namespace sametick::harness
