// The shim in an unmodified program. Elsewhere these do nothing.
#pragma once

#include <cstdint>

#include "shim/program_report.hpp"

namespace sametick::harness::shim {

// Maps the report that the environment names, if it names one. The whole process is then the simulation.
void open_program_report();

void report_note(ProgramNote::Kind kind, const char* text, std::uint64_t number = 0);
// A note whose number is this process's real id.
void report_on_process(ProgramNote::Kind kind, const char* program);
void report_site(const Site& site);

// Whether this is a Python whose own stack can tell such calls apart.
bool has_python_stack(Source source);
// This thread's, as Python prints it; empty before the interpreter has started. It needs has_python_stack.
struct PythonStack {
  PythonStack();
  char text[4096] = "";
};

}  // namespace sametick::harness::shim
