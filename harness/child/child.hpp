#pragma once

namespace sametick::harness {

[[nodiscard]] bool is_child(int argc, char** argv);
// Answers one request. Returns the exit code.
int child_main(int argc, char** argv);

}  // namespace sametick::harness
