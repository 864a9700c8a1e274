// What `inspect` needs of one trace or log. The form is told from the content.
#pragma once

#include <memory>
#include <string>

#include "base/bytes.hpp"
#include "logs/options.hpp"
#include "trace/trace.hpp"

namespace sametick::harness {

// A log's matches follow each other, so its ticks may go back.
[[nodiscard]] std::unique_ptr<TickSource> open_source(const std::string& path,
                                                      const LogOptions& options = {});

// Writes each stored state, or only that of `tick`, as JSON Lines that read back bit for bit.
// Having no such state is an InputError; so is damage, after all that precedes it has been written.
void export_jsonl(const std::string& path, const LogOptions& options, std::optional<Tick> tick,
                  ByteSink& out);

}  // namespace sametick::harness
