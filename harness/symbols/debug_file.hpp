// The symbols and debug information of a user's program or library, read with libdw. Only local files are
// read: the module itself, and a separate file that it names or that /usr/lib/debug has for its build id.
#pragma once

#include <vector>

#include "base/source_location.hpp"
#include "process/call_stack.hpp"

namespace sametick::harness {

// False in a tool that was built without libdw.
[[nodiscard]] bool can_read_symbols();

// The line of this instruction, and then that of each call which was inlined around it. There is always one
// location. It has only the module and the offset if the file is stripped, is missing, or is another build.
// Thread-safe; each file is opened once.
[[nodiscard]] std::vector<SourceLocation> look_up(const CodeAddress& address);

}  // namespace sametick::harness
