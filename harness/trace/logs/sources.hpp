#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "trace/trace.hpp"

namespace sametick::harness {

// Opens traces and text logs, telling the form from the content. They are opened together so that a column
// has one type in all of them: a trace's, if there is one.
[[nodiscard]] std::vector<std::unique_ptr<TickSource>> open_sources(const std::vector<std::string>& paths);

// Writes each stored state, or only that of `tick`, as JSON Lines that read back bit for bit.
// Having no such state is an InputError; so is damage, after all that precedes it has been written.
void export_jsonl(TickSource& source, std::optional<Tick> tick, ByteSink& out);

}  // namespace sametick::harness
